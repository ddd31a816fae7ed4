/* The records that shape a body. */
#ifndef SINEW_MODEL_SPEC_BODY_H
#define SINEW_MODEL_SPEC_BODY_H

#include "compile/model/spec_fur.h"
#include "compile/model/spec_look.h"
#include "compile/model/spec_mouth.h"
#include "compile/model/spec_pieces.h"

typedef enum side_choice { SIDES_BOTH, SIDES_LEFT, SIDES_RIGHT, SIDES_MIDDLE } side_choice;

/* `side` is below 0 for the right. */
static inline bool sides_include(uint32_t choice, float side)
{
    return choice == SIDES_BOTH || (choice == SIDES_RIGHT) == (side < 0);
}

typedef struct bone_spec {
    origin from;
    const char *after;
    float length;
    vec2 radius, end_radius;
    vec3 aim, curve;
    float roll, blend;
    uint32_t split;
} bone_spec;
typedef LIST(bone_spec) bone_specs;

typedef struct spot_spec {
    origin from;
    const char *on;
    float along;
    vec3 offset;
} spot_spec;

typedef enum flesh_shape { FLESH_ELLIPSOID, FLESH_BALL, FLESH_CAPSULE, FLESH_BOX } flesh_shape;
typedef enum tissue {
    TISSUE_PLAIN,
    TISSUE_MUSCLE,
    TISSUE_FAT,
    TISSUE_BONE,
    TISSUE_TENDON,
    TISSUE_HOLLOW,
    TISSUE_LOOSE
} tissue;

typedef struct flesh_spec {
    origin from;
    const char *like, *on, *rides;
    vec2 along;
    vec3 offset, at;
    spot_spec to;
    uint32_t shape, tissue, count, side;
    vec3 size, turn, step;
    float taper, rounding, blend, lift, relief, detail;
    bool on_skin, carve, hard;
} flesh_spec;
typedef LIST(flesh_spec) flesh_specs;

typedef struct digit_spec {
    origin from;
    const char *like;
    float along, across, drop, length, radius, taper, splay, curl, roll;
    uint32_t bones;
} digit_spec;

typedef struct claw_spec {
    origin from;
    const char *profile;
    float length, width;
} claw_spec;

typedef struct membrane_spec {
    origin from;
    float reach, scallop;
    uint32_t feathers;
    spot_spec to;
} membrane_spec;

#define SOLE_DEPTH 0.75f /* of a foot's radius at its end: the rest is cut flat */
typedef enum foot_kind { FOOT_FLAT, FOOT_TOES, FOOT_HOOF } foot_kind;

typedef struct seat_spec {
    origin from;
    float along, bulk;
} seat_spec;

typedef struct limb_spec {
    origin from;
    const char *like, *on, *name;
    uint32_t role, foot, side;
    names modes;
    membrane_spec membrane;
    seat_spec seat;
    float along, scale, girth, blend, digit_length, digit_girth;
    vec3 offset, turn;
    bone_specs bones;
    LIST(digit_spec) digits;
    claw_spec claws;
    flesh_specs flesh;
    piece_specs pieces;
    LIST(layer_spec) layers;
    fur_specs fur;
    track_specs stance;
} limb_spec;

typedef struct eye_spec {
    origin from;
    const char *like, *material;
    vec3 toward;
    float size, open, slant, brow, sink, gaze;
    bool turns;
    uint32_t side;
} eye_spec;

typedef struct muzzle_spec {
    origin from;
    vec3 offset, size;
    float taper, blend;
} muzzle_spec;

typedef struct head_spec {
    origin from;
    const char *like, *on;
    float along, ridge, blend, scale;
    vec3 offset, size, centre, turn;
    uint32_t side;
    bone_specs neck;
    muzzle_spec muzzle;
    mouth_spec mouth;
    LIST(eye_spec) eyes;
    flesh_specs flesh;
    piece_specs pieces;
    LIST(layer_spec) layers;
    fur_specs fur;
} head_spec;

typedef struct anatomy_spec {
    origin from;
    float muscle, fat, gaunt;
    float age;     /* -1 young, 0 adult, 1 old */
    float posture; /* -1 stooped, 1 proud */
    float asymmetry;
} anatomy_spec;

/* Counting from the hips; `neck` is the index of the neck's first bone. */
const char *spine_bone_name(context *ctx, uint32_t index, uint32_t neck);

#endif
