/* What a joint's name says about it, whichever maker's habits it follows. */
#ifndef SINEW_ANATOMY_NAMES_H
#define SINEW_ANATOMY_NAMES_H

#include "base/context.h"

/* Of two branches that mirror each other, one stands for both sides, and the other is its twin. */
typedef enum joint_side { LEFT, RIGHT, NO_SIDE, BOTH_SIDES, TWIN_SIDE } joint_side;

/* Several of these mean different joints in different rigs; the words around them in the skeleton decide. */
typedef enum joint_word {
    WORD_NONE,
    WORD_HIP,
    WORD_SPINE,
    WORD_NECK,
    WORD_HEAD,
    WORD_JAW,
    WORD_LEG,
    WORD_THIGH,
    WORD_KNEE,
    WORD_SHIN,
    WORD_FOOT,
    WORD_ANKLE,
    WORD_TOE,
    WORD_COLLAR,
    WORD_SHOULDER,
    WORD_ARM,
    WORD_UPPER_ARM,
    WORD_ELBOW,
    WORD_FOREARM,
    WORD_HAND,
    WORD_WRIST,
    WORD_FINGER,
    WORD_THUMB,
    WORD_OTHER /* hair, cloth, a tail, a prop: something that is surely no arm or leg */
} joint_word;

/* What a name says beyond the parts of a person. Trim is hair, cloth, ears, horns, teeth and the like. */
typedef enum joint_part { PART_NONE, PART_TAIL, PART_FIN, PART_WING, PART_PINCER, PART_TRIM } joint_part;

typedef struct joint_name {
    joint_word word;
    joint_part part;
    uint32_t side;
    bool is_aid;        /* a control, twist or end bone */
    bool is_control;    /* one that an animator moves in place of a bone */
    bool is_twist;      /* it only shares another bone's turn */
    bool is_given;      /* by a map, and so to be believed */
    bool deforms;       /* marked as one of a control rig's real bones */
    uint32_t leftovers; /* words and numbers that were not understood */
} joint_name;

joint_name names_read(const char *name);
/* Equal but for the case of ASCII letters. */
bool names_match(const char *a, const char *b);
/* Whether a word of `name` starts with one of the space-separated lower-case `stems`. */
bool names_mention(const char *name, const char *stems);

#endif
