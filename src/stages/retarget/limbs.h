/* Finding a skeleton's arms and legs, by their names or by their shape. */
#ifndef SINEW_RETARGET_LIMBS_H
#define SINEW_RETARGET_LIMBS_H

#include "stages/retarget/survey.h"

typedef enum limb_kind { LEGS, ARMS, LIMB_KINDS } limb_kind;

/* The three joints that place a limb. Twist bones may lie between them, and `end` need not descend from `lower`. */
typedef struct chain {
    uint32_t upper, lower, end;
} chain;

#define NO_CHAIN ((chain){NONE, NONE, NONE})

typedef struct chain_pair {
    chain sides[2];
} chain_pair;

#define NO_PAIR ((chain_pair){{NO_CHAIN, NO_CHAIN}})

static inline bool pair_exists(const chain_pair *pair)
{
    return pair->sides[LEFT].upper != NONE;
}

/* As far as the names go; what they do not tell is NONE. */
chain_pair limbs_by_name(const survey *of, limb_kind kind);
/* The best-named joint of that word and side, or NONE. Controls and the like count only if `may_aid`. */
uint32_t limbs_named_joint(const survey *of, joint_word word, uint32_t side, bool may_aid);
/* Whether both chains are complete, rigid, and proportioned as a pair of limbs. */
bool limbs_are_sound(const survey *of, const chain_pair *pair);

/* Fills in whichever of the pairs is NO_PAIR, if the skeleton has such limbs. Their sides may be either way round. */
void limbs_by_shape(context *ctx, const survey *of, chain_pair pairs[LIMB_KINDS]);

typedef struct level_limbs {
    chain_pair hind, fore, wings; /* the last two may be NO_PAIR */
} level_limbs;

/* For a body whose trunk lies along the ground. `legs` is a first guess, and `to_front` stands the modelled pose up. */
level_limbs limbs_of_level_body(context *ctx, const survey *of, const chain_pair *legs, quat to_front);

float limbs_length(const survey *of, chain limb);

#endif
