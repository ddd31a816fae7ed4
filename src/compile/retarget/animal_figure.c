/* An animal as a figure, which is how a clip is searched for its loops and turns. */
#include "compile/retarget/gesture.h"

static const float STAGGER = 0.85f; /* so that a legless body's two sides sample other places along it */

/* A limb's root, middle and end; or without one, three points of the body's own length. */
static void read_limb(const animal *who, const rigid *shot, const animal_limb *limb, float share, vec3 *const points[3])
{
    const animal_limb *tail = animal_nth(who, TAILS, NO_SIDE, 0);
    animal_chain chain = limb ? limb->chain : share < 0 && tail ? tail->chain : who->spine;
    for (uint32_t i = 0; i < 3; i++)
        *points[i] = animal_point_along(who, shot, chain, limb ? (float)i / 2 : fabsf(share) * (float)(i + 1) / 3);
}

source_frame figure_of_animal(const animal *who, const joint_pose *joints)
{
    rigid *shot = who->scratch;
    source_frame made = {0};
    animal_place(who, joints, shot);
    for (uint32_t t = 0; t < TURN_COUNT; t++)
        made.turns[t] = quat_about(AXIS_Y, animal_heading(who, shot));
    made.points[POINT_HIPS] = animal_centre(who, shot);
    made.points[POINT_CHEST] = shot[chain_tip(who->skull.bones ? who->skull : who->spine)].at;
    for (joint_side side = LEFT; side <= RIGHT; side++) {
        uint32_t legs = animal_count(who, LEGS, side);
        const animal_limb *fore = animal_nth(who, WINGS, side, 0);
        fore = fore ? fore : legs > 1 ? animal_nth(who, LEGS, side, legs - 1) : animal_nth(who, ARMS, side, 0);
        vec3 *at = made.points + side;
        read_limb(who, shot, animal_nth(who, LEGS, side, 0), side == LEFT ? -1.0f : -STAGGER,
                  (vec3 *[]){at + POINT_THIGH, at + POINT_KNEE, at + POINT_ANKLE});
        read_limb(who, shot, fore, side == LEFT ? 1 : STAGGER,
                  (vec3 *[]){at + POINT_SHOULDER, at + POINT_ELBOW, at + POINT_WRIST});
    }
    return made;
}
