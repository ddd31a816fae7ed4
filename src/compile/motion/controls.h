/* Channels are how clips, manners and stances speak of a body without knowing its bones: "arm.raise", "spine.turn".
 * Their values add up in a set of controls, which then poses the body. */
#ifndef SINEW_MOTION_CONTROLS_H
#define SINEW_MOTION_CONTROLS_H

#include "compile/motion/character.h"

enum {
    HIPS_SHIFT,
    HIPS_TURN,
    SPINE_TURN,
    CHEST_TURN,
    HEAD_TURN,
    JAW_VALUE,
    LIE,
    TRAVEL,
    RIPPLE,
    LEVEL,
    SQUASH,
    HEADING,
    BODY_SHIFT,
    BODY_TRAVEL,
    HEAD_PRESS,
    SINK,
    STANCE,
    BODY_CONTROLS
};
enum {
    RAISE,
    BEND,
    WRIST,
    GRIP,
    SHRUG,
    PLACE,
    FOOT,
    TOES,
    KNEE,
    SLACK,
    TURN,
    FREE,
    STROKE,
    FAN,
    REACH,
    CLOSE,
    CARRY,
    TUCK,
    SPLAY,
    PRESS,
    CURL,
    HOCK,
    WIELD,
    HAND,
    AIM,
    RELEASE_HAFT,
    LIMB_CONTROLS
};

/* The body's controls come first, then each limb's, then a turn for each bone. */
static inline uint32_t limb_control(uint32_t limb_index, uint32_t which)
{
    return BODY_CONTROLS + limb_index * LIMB_CONTROLS + which;
}
static inline uint32_t bone_control(const body *of, uint32_t b)
{
    return limb_control(of->limb_count, b);
}
static inline uint32_t control_count(const body *of)
{
    return bone_control(of, of->bone_count);
}
/* The limb that a control moves, or NONE. */
static inline uint32_t limb_of_control(const body *of, uint32_t control)
{
    if (control < BODY_CONTROLS)
        return NONE;
    return control < bone_control(of, 0) ? (control - BODY_CONTROLS) / LIMB_CONTROLS
                                         : of->bones[control - bone_control(of, 0)].limb;
}
/* Which of a limb's controls it is, or NONE for one of the body's or a bone's. */
static inline uint32_t limb_control_kind(const body *of, uint32_t control)
{
    return control >= BODY_CONTROLS && control < bone_control(of, 0) ? (control - BODY_CONTROLS) % LIMB_CONTROLS : NONE;
}

/* True for those that add up from lap to lap of a loop. */
static inline bool control_goes_on(uint32_t control)
{
    return control == TRAVEL || control == BODY_TRAVEL || control == HEADING;
}

typedef enum timing { TIMING_HOLD, TIMING_KEYS, TIMING_WAVES } timing;

/* One track, bound to one control. */
typedef struct channel {
    const track_spec *track;
    timing timing;
    uint32_t control;
    uint32_t limb; /* set where one track serves both sides, so that a gait can stagger them; else NONE */
    vec3 signs;    /* on its values, which a mirror changes */
} channel;
typedef LIST(channel) channels;

/* Fails on an unknown channel, limb or bone, and on a wrong row. */
void controls_bind(context *ctx, const character *who, const track_specs *tracks, timing kind, float last_frame,
                   channels *to);

/* The control of the whole body that has this name, or NONE. */
uint32_t controls_of_body(const char *name);
/* Changes left for right in all of them. */
void controls_mirror(const body *of, channels *bound);
/* The limb that stands for this one on the other side; itself if there is none. */
uint32_t controls_twin(const body *of, uint32_t l);
/* The first limb that a channel's subject, such as "left_arm", stands for; NONE if there is none. */
uint32_t controls_find_limb(const body *of, const char *subject);

/* What a limb must be to answer to one of its controls, as "a leg"; NULL if it is that. */
const char *controls_limb_lacks(const body *of, uint32_t l, uint32_t which, bool freed);

/* The bones that a name without a side means, on one side (1 or -1) or both (0); a split bone's name means its run.
 * Fails at `at` if there is none on either side. */
void controls_find_bones(context *ctx, const body *of, const char *name, float side, place at, bool *found);

/* Lets every grasping arm hang, as a clip of the library expects to find it. */
void controls_hang(const character *who, pose *to, bool only_extra);
/* Where a torso rises over forelegs, hands it the trunk's motion in `controls`, which were written for two legs. */
void controls_give_to_torso(const character *who, vec3 *controls);
/* Adds the controls to what the pose has already. */
void controls_apply(const character *who, const vec3 *controls, pose *to);

#endif
