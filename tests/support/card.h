/* A glTF of one square that faces +Z, from (0, 0) to (1, 1), with the picture upright on it. */
#ifndef SINEW_TESTS_CARD_H
#define SINEW_TESTS_CARD_H

#include "support/testing.h"

/* Each text is JSON with ' for ", and may be NULL. */
typedef struct card {
    const char *nodes;      /* by default one that shows mesh 0 */
    const char *attributes; /* of that mesh; by default POSITION, NORMAL, TANGENT and TEXCOORD_0, as floats */
    const char *material;   /* its members. Image 0 is two texels wide: red, then green */
    const char *more;       /* members of the file */
    bytes picture;          /* a file to be image 0 instead */
} card;

/* The accessors, for `attributes` and `more`:
 *   0 positions  1 normals  2 tangents  3 UVs  4 indices  5 UVs turned half round  6 joints, all 0  7 weights
 *   8 positions as shorts, 1000 to the metre  9 normals as bytes, leaning up  10 an inverse bind matrix that undoes 8
 *   11 the times 0 and 1  12 two translations  13 normals along -Z */
bytes card_gltf(context *ctx, card of);

/* The same two texels, but the red one has an alpha of 64. */
#define CARD_FAINT_PICTURE SOURCE_DIR "/tests/data/fuzz/image/seed_faint.png"

#endif
