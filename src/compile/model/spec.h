/* A creature file after `extends`, overrides and defaults: the user's words as plain structs.
 * The tables in stages/read give each field's unit, range and meaning. Angles here are still in degrees. */
#ifndef SINEW_MODEL_SPEC_H
#define SINEW_MODEL_SPEC_H

#include "compile/model/spec_body.h"
#include "compile/model/spec_gear.h"
#include "compile/model/spec_mesh.h"
#include "compile/model/spec_motion.h"
#include "compile/model/spec_style.h"
#include "compile/model/spec_usage.h"
#include "compile/model/spec_wear.h"

enum { MOST_TRIANGLES = 500000 };

enum { DRAFT_TRIANGLES = 3000 };

typedef struct budget_spec {
    origin from;
    uint32_t triangles, texture, bones;
} budget_spec;

typedef struct rig_spec {
    origin from;
    bool helpers, flesh, face, hard;
} rig_spec;

typedef struct waiver_spec {
    origin from;
    const char *check, *clip, *reason;
} waiver_spec;

typedef struct walls_spec {
    origin from;
    rows colours;
    const char *picture;
    float roughness;
} walls_spec;

typedef struct checks_spec {
    origin from;
    LIST(waiver_spec) waive;
    walls_spec walls;
    names heads;
} checks_spec;

typedef enum datum { DATUM_FLOOR, DATUM_MOUTH } datum;

/* A built-in file, and where it was asked for. */
typedef struct borrowing {
    const char *file;
    place asked_at;
} borrowing;

typedef LIST(borrowing) borrowings;

typedef struct spec {
    origin from;
    uint32_t seed, heights_from;
    float height, length;
    uint32_t style; /* an art_style */
    style_spec styling;
    budget_spec budget;
    anatomy_spec anatomy;
    mesh_spec mesh;
    line_specs skeleton;
    bone_specs spine;
    head_spec head;
    LIST(head_spec) heads;
    LIST(limb_spec) limbs;
    flesh_specs flesh;
    piece_specs pieces;
    LIST(profile_spec) profiles;
    skin_spec skin;
    fur_specs fur; /* once it is read, the heads' and the limbs' too */
    LIST(material_spec) materials;
    LIST(socket_spec) sockets;
    holds_spec holds;
    worn_specs wears;
    rig_spec rig;
    motion_spec motion;
    checks_spec checks;
    const char *name; /* the file's, without folder or extension */
    const char *path;
    borrowings borrowed;
    borrowing chosen_head; /* one that a user's `extends` names apart from a plan; its file is NULL if none */
    usage *usage;          /* of this file's keys, and of the clip, manner and `more` files' */
    bool draft;
    uint32_t most_milliseconds; /* of estimated work; 0 or NONE for any */
} spec;

/* Warns of the keys that stages have found no use for so far. */
static inline void spec_report_usage(context *ctx, const spec *creature)
{
    usage_report(ctx, creature->usage, creature->from.usage, creature->path);
}

#endif
