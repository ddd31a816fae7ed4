/* The records that move a body, and the clip, manner and `more` files. */
#ifndef SINEW_MODEL_SPEC_MOTION_H
#define SINEW_MODEL_SPEC_MOTION_H

#include "compile/model/spec_records.h"

typedef struct gait_spec {
    origin from;
    float duty, stride, lift, sway, narrow, heading, behind;
    float side_delay, front_side_delay, pair_delay;
    float heel_strike, toe_off, fold;
} gait_spec;

typedef struct event_spec {
    origin from;
    float frame;
    const char *on;
    vec2 danger;
} event_spec;

typedef struct ripple_spec {
    origin from;
    uint32_t cycles;
    float push;
    bool backward;
} ripple_spec;

typedef struct leap_spec {
    origin from;
    float length, height;
    vec2 launch, landing;
} leap_spec;

/* A clip file of our own. */
typedef struct clip_spec {
    origin from;
    float frames;
    bool loop, upright, steps;
    uint32_t contact;
    const char *needs, *otherwise, *over, *comes_from, *goes_to;
    names between;
    vec2 change, air;
    ripple_spec ripple;
    gait_spec gait;
    leap_spec leap;
    track_specs hold, keys, waves;
    LIST(event_spec) events;
} clip_spec;

typedef struct manner_spec {
    origin from;
    float tempo, stride, lift, sway, strength, heft;
    track_specs hold, waves;
} manner_spec;

typedef struct follow_spec {
    origin from;
    const char *bone;
    float share, delay;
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
    const char *use, *file, *clip, *manner, *comes_from, *goes_to;
    float seconds, frames, strength, stride, start, end, target_radius;
    vec3 target;
    bool loop, mirror;
    uint32_t contact;
    LIST(word_spec) map;
    LIST(clip_layer_spec) layers;
    const clip_spec *source;   /* what `use` names; NULL when `file` is given */
    const clip_spec *fallback; /* what the source plays otherwise, or NULL */
    const char *kin;           /* the built-in that takes the source's place on this body, or NULL */
    const manner_spec *style;  /* never NULL */
    bool open;                 /* the set is to say what it plays, once the body is known */
    const struct json *entry;  /* as it is written, or NULL */
} clip_choice;

/* library/kin.jsonc */
typedef struct kin_member {
    origin from;
    names kinds;
} kin_member;

typedef struct kin_family {
    origin from;
    LIST(kin_member) suits;
    LIST(word_spec) plays;
    float haste;
} kin_family;

typedef struct kin_spec {
    origin from;
    LIST(kin_family) families;
} kin_spec;

/* library/faces.jsonc */
typedef struct face_act {
    origin from;
    names words;
    bool blow, fall, stares, blinks;
    track_specs keys;
} face_act;

typedef struct faces_spec {
    origin from;
    LIST(face_act) acts;
} faces_spec;

/* A file of library/sets. */
typedef struct slot_spec {
    origin from;
    LIST(kin_member) plays;
    const char *like, *comes_from, *goes_to;
    bool mirror, opens, ends;
} slot_spec;

typedef struct set_spec {
    origin from;
    LIST(slot_spec) slots;
    names rests;
} set_spec;

typedef enum habitat { LIVES_ON_GROUND, LIVES_IN_AIR, LIVES_IN_WATER } habitat;
typedef enum jaw_kind { JAW_OWN, JAW_HEAD } jaw_kind;

typedef struct motion_spec {
    origin from;
    const char *manner, *more, *set;
    uint32_t jaw, lives;
    bool root_motion, floats;
    bool armed; /* the creature holds something */
    track_specs stance;
    LIST(clip_choice) clips;
    more_spec table;            /* what `more` names */
    LIST(clip_spec) more_clips; /* the library clips that the table names */
    kin_spec kin;
    faces_spec faces;
    set_spec slots; /* what `set` names, or the game's for a creature that only says where it lives */
} motion_spec;

#endif
