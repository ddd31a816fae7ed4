#include "compile/motion/floor.h"

enum { FOOT_ROUNDS = 6 };
static const float CLAW_DEPTH = 0.02f;

void floor_refresh(floor_work *on)
{
    pose_turn_helpers(on->who->body, on->pose, NONE);
    pose_place(on->who->body, on->pose, on->at);
    skin_matrices(on->who->body, on->at, NONE, on->matrices);
}

void floor_refresh_limb(floor_work *on, uint32_t limb_index)
{
    pose_turn_helpers(on->who->body, on->pose, limb_index);
    pose_place_limb(on->who->body, on->pose, limb_index, on->at);
    skin_matrices(on->who->body, on->at, limb_index, on->matrices);
}

void floor_reach_goal(floor_work *on, uint32_t l)
{
    const body *of = on->who->body;
    const limb *leg = &of->limbs[l];
    const limb_goal *goal = &on->pose->goals[l];
    quat freed[MOST_BONES];
    uint32_t last = leg->toes != NONE ? leg->toes : leg->end;
    for (uint32_t b = leg->first; goal->free > 0 && b <= last; b++) {
        freed[b] = on->pose->turns[b];
        on->pose->turns[b] = quat_share(freed[b], 1 - goal->free);
    }
    if (goal->free > 0)
        pose_place_limb(of, on->pose, l, on->at);
    ik_reach(of, on->pose, on->at, l, goal->ankle);
    pose_aim(of, on->pose, on->at, leg->end, goal->foot);
    if (leg->toes != NONE)
        pose_aim(of, on->pose, on->at, leg->toes, goal->toes);
    for (uint32_t b = leg->first; goal->free > 0 && b <= last; b++)
        on->pose->turns[b] = quat_slerp(on->pose->turns[b], freed[b], goal->free);
    floor_refresh_limb(on, l);
}

void floor_plant_foot(floor_work *on, uint32_t l)
{
    limb_goal *goal = &on->pose->goals[l];
    for (uint32_t round = 0; goal->free <= 0 && round < FOOT_ROUNDS; round++) {
        floor_reach_goal(on, l);
        low_point sole = performer_lowest(on->who, on->matrices, 1 << PATCH_FOOT, l, FAR);
        for (uint32_t i = 0; i < on->who->claws.count; i++) {
            const claw_tip *claw = &on->who->claws.items[i];
            /* A planted foot's claws may dig in; they must be out by the time that it swings. */
            float dug_in = greater(CLAW_DEPTH * on->who->body->size - 4 * goal->clearance, 0);
            if (on->who->body->bones[claw->bone].limb == l)
                sole.height = lesser(sole.height, affine_point(&on->matrices[claw->bone], claw->point).y + dug_in);
        }
        float error = goal->clearance - sole.height;
        bool out_of_reach =
            error < 0 && on->at[on->who->body->limbs[l].end].at.y > goal->ankle.y + floor_tolerance(on->who);
        if (sole.vertex == NONE || fabsf(error) < floor_tolerance(on->who) || out_of_reach)
            return;
        goal->ankle.y += error;
    }
}
