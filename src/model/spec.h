/* A creature file after `extends`, overrides and defaults: the user's words as plain structs.
 * The tables in stages/read give each field's unit, range and meaning. Angles here are still in degrees. */
#ifndef SINEW_MODEL_SPEC_H
#define SINEW_MODEL_SPEC_H

#include "base/context.h"
#include "base/maths.h"

enum { FORMAT_VERSION = 1, MOST_TEXT_MEBIBYTES = 16, ROW_WIDTH = 6 };

typedef struct written_key {
    const char *key;
    place at;
} written_key;

/* Every record starts with one, so that a message can point at it or at one of its keys. */
typedef struct origin {
    const char *name; /* its key; NULL if the file leaves the record out */
    place at;
    const written_key *keys;
    uint32_t key_count;
} origin;

bool origin_has(const origin *of, const char *key);
/* Where the key's value was written, or else where the record was. */
place origin_place(const origin *of, const char *key);
bool place_is_built_in(place at);
#define BUILT_IN "built-in/"

/* Finds a record by name in a LIST of them; NULL if there is none. */
#define FIND(list, name) records_find((list).items, (list).count, sizeof *(list).items, name)
/* The same, but fails at `at` with the nearest name. `what` is a noun for the message. */
#define REQUIRE(ctx, list, name, at, what) \
    records_require(ctx, (list).items, (list).count, sizeof *(list).items, name, at, what)
const void *records_find(const void *records, uint32_t count, size_t size, const char *name);
const void *records_require(context *ctx, const void *records, uint32_t count, size_t size, const char *name, place at,
                            const char *what);

typedef LIST(const char *) names;

typedef struct row {
    place at;
    float values[ROW_WIDTH];
    uint32_t width;
    bool hard; /* a key that is met at full speed, as in an impact */
} row;
typedef LIST(row) rows;

typedef struct track_spec {
    origin from;
    rows rows;
} track_spec;
typedef LIST(track_spec) track_specs;

typedef struct word_spec {
    origin from;
    const char *word;
} word_spec;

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
typedef enum tissue { TISSUE_PLAIN, TISSUE_MUSCLE, TISSUE_FAT, TISSUE_BONE } tissue;

typedef struct flesh_spec {
    origin from;
    const char *like, *on;
    float along;
    vec3 offset, at;
    spot_spec to;
    uint32_t shape, tissue, repeat;
    vec3 size, turn, step;
    float taper, rounding, blend, lift, detail;
    bool on_skin, carve, mirror;
} flesh_spec;
typedef LIST(flesh_spec) flesh_specs;

typedef struct profile_spec {
    origin from;
    const char *like, *material;
    rows outline;
    float length, width, flat, curve;
    bool shows;
} profile_spec;

typedef enum layout { LAYOUT_SCATTER, LAYOUT_ROW } layout;

typedef struct piece_spec {
    origin from;
    const char *like, *profile, *material, *bone;
    names on;
    vec2 along, length;
    vec3 toward, lean;
    uint32_t count, layout;
    float spread, width, curve, uneven, root;
    bool mirror;
} piece_spec;
typedef LIST(piece_spec) piece_specs;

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
    spot_spec to;
} membrane_spec;

typedef enum limb_sides { SIDES_BOTH, SIDES_LEFT, SIDES_RIGHT, SIDES_MIDDLE } limb_sides;
typedef enum foot_kind { FOOT_FLAT, FOOT_TOES, FOOT_HOOF } foot_kind;

typedef struct limb_spec {
    origin from;
    const char *like, *on, *name;
    uint32_t role, foot, side;
    names modes;
    membrane_spec membrane;
    float along, scale, girth, blend, digit_length, digit_girth;
    vec3 offset;
    bool mirror;
    bone_specs bones;
    LIST(digit_spec) digits;
    claw_spec claws;
    flesh_specs flesh;
    piece_specs pieces;
} limb_spec;

typedef struct teeth_spec {
    origin from;
    uint32_t count;
    names pattern;
    float size, lean, uneven, reach;
} teeth_spec;

typedef struct mouth_spec {
    origin from;
    float hinge_depth, opening_depth, height, tilt, droop, gape, lips, tongue;
    teeth_spec upper_teeth, lower_teeth;
} mouth_spec;

typedef struct eye_spec {
    origin from;
    const char *like, *material;
    vec3 toward;
    float size, open, slant, brow, sink, gaze;
    bool mirror;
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
    bool mirror;
    bone_specs neck;
    muzzle_spec muzzle;
    mouth_spec mouth;
    LIST(eye_spec) eyes;
    flesh_specs flesh;
    piece_specs pieces;
    LIST(struct layer_spec) layers;
} head_spec;

typedef enum pattern {
    PATTERN_PLAIN,
    PATTERN_MOTTLING,
    PATTERN_VEINS,
    PATTERN_STRIPES,
    PATTERN_SPOTS,
    PATTERN_SCALES,
    PATTERN_WRINKLES,
    PATTERN_GRAIN
} pattern;

typedef enum region {
    REGION_ALL,
    REGION_BELLY,
    REGION_BACK,
    REGION_HOLLOW,
    REGION_RIDGE,
    REGION_PIECES,
    REGION_LIPS,
    REGION_EYES,
    REGION_MEMBRANE
} region;

typedef struct layer_spec {
    origin from;
    const char *like;
    uint32_t pattern, where;
    names parts;
    vec3 colour, stretch;
    float size, cover, soft, strength, roughness, relief, patchy;
} layer_spec;

enum { MOST_LAYERS = 24 };

typedef struct skin_spec {
    origin from;
    vec3 colour, mouth;
    float roughness;
    LIST(layer_spec) layers;
} skin_spec;

typedef struct material_spec {
    origin from;
    const char *like;
    vec3 colour, base_colour;
    float roughness, iris;
    vec2 pupil;
} material_spec;

typedef struct gait_spec {
    origin from;
    float duty, stride, lift, sway, sides, pairs, heel, toe, narrow, heading, behind, front_sides, fold;
} gait_spec;

typedef struct event_spec {
    origin from;
    float frame;
    const char *on;
} event_spec;

typedef struct ripple_spec {
    origin from;
    uint32_t cycles;
    float push;
} ripple_spec;

/* A clip file of our own. */
typedef struct clip_spec {
    origin from;
    float frames;
    bool loop;
    uint32_t contact;
    const char *needs, *otherwise;
    names between;
    vec2 change;
    ripple_spec ripple;
    gait_spec gait;
    track_specs hold, keys, waves;
    LIST(event_spec) events;
} clip_spec;

typedef struct manner_spec {
    origin from;
    float tempo, stride, lift, sway, strength;
    track_specs hold, waves;
} manner_spec;

typedef struct follow_spec {
    origin from;
    const char *bone;
    float share, late;
} follow_spec;

typedef struct more_bone_spec {
    origin from;
    follow_spec follow;
    track_specs waves, keys, right_keys, right_delay;
} more_bone_spec;

typedef struct more_spec {
    origin from;
    LIST(more_bone_spec) bones;
} more_spec;

typedef struct clip_layer_spec {
    origin from;
    const char *use;
    names bones;
    float weight;
    const clip_spec *clip; /* what `use` names */
} clip_layer_spec;

typedef struct clip_choice {
    origin from;
    const char *use, *file, *clip, *manner;
    float seconds, frames, strength, stride, start, end, thing;
    vec3 target;
    bool loop;
    uint32_t contact;
    LIST(word_spec) map;
    LIST(clip_layer_spec) layers;
    const clip_spec *source;   /* what `use` names; NULL when `file` is given */
    const clip_spec *fallback; /* what the source plays otherwise, or NULL */
    const manner_spec *style;  /* never NULL */
} clip_choice;

typedef enum jaw_kind { JAW_OWN, JAW_HEAD } jaw_kind;

typedef struct motion_spec {
    origin from;
    const char *manner, *more;
    uint32_t jaw;
    bool root_motion, floats;
    track_specs stance;
    LIST(clip_choice) clips;
    more_spec table;            /* what `more` names */
    LIST(clip_spec) more_clips; /* the library clips that the table names */
} motion_spec;

typedef struct budget_spec {
    origin from;
    uint32_t triangles, texture, bones;
} budget_spec;

typedef struct anatomy_spec {
    origin from;
    float muscle, fat, gaunt;
} anatomy_spec;

typedef struct rig_spec {
    origin from;
    bool helpers;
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

typedef struct spec {
    origin from;
    uint32_t seed, heights_from;
    float height, length;
    budget_spec budget;
    anatomy_spec anatomy;
    bone_specs spine;
    head_spec head;
    LIST(head_spec) heads;
    LIST(limb_spec) limbs;
    flesh_specs flesh;
    piece_specs pieces;
    LIST(profile_spec) profiles;
    skin_spec skin;
    LIST(material_spec) materials;
    rig_spec rig;
    motion_spec motion;
    checks_spec checks;
    const char *name; /* the file's, without folder or extension */
    names files;      /* every file of the user's that was read */
    bool draft;
} spec;

#endif
