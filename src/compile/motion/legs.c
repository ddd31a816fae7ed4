#include "compile/motion/legs.h"

static const float STEEPEST_TRUNK = 30 * DEGREE;

float leg_uprightness(const body *of, const limb *leg)
{
    vec3 along = of->bones[leg->end].frame.y;
    return leg->toes == NONE ? 0 : smoothstep(0.55f, 0.85f, -along.y) * smoothstep(0.5f, 0.2f, fabsf(along.x));
}

float leg_sole_height(const body *of, const limb *leg)
{
    const bone *foot = &of->bones[leg->end];
    return foot->end.y - SOLE_DEPTH * lesser(foot->end_radius.x, foot->end_radius.y);
}

/* The pitch that lays the line of best fit through the soles, as modelled, on the floor. */
static float slope_of_soles(const character *who, vec3 middle)
{
    const body *of = who->body;
    float rise = 0, spread = 0;
    for (const limb *leg = of->limbs; leg < of->limbs + of->limb_count; leg++) {
        if (!is_leg(leg))
            continue;
        float ahead = of->bones[leg->end].end.z - middle.z;
        rise += ahead * (leg_sole_height(of, leg) - middle.y);
        spread += square(ahead);
    }
    /* Feet that stand nearly abreast say nothing of the slope. */
    return clamp(arc_tangent(rise, greater(spread, square(0.5f * who->leg_length))), -STEEPEST_TRUNK, STEEPEST_TRUNK);
}

void legs_level(const character *who, float share, vec3 *controls, pose *to)
{
    const body *of = who->body;
    vec3 middle = {0}, hips = of->bones[HIPS_BONE].start;
    float lowest = FAR;
    /* A trunk that is laid level is not balanced over its feet. */
    float lean = share * (1 - clamp(controls[LEVEL].x, 0, 1)) * who->lean / DEGREE;
    controls[HIPS_TURN].x += lean;
    controls[HEAD_TURN].x -= 0.8f * lean;
    /* A tail that hangs would be tipped through the floor. */
    for (const limb *tail = of->limbs; tail < of->limbs + of->limb_count; tail++)
        if (tail->role == SINEW_TAIL && lean < 0 && of->bones[tail->first].parent == HIPS_BONE &&
            of->bones[tail->first].frame.y.y < 0)
            controls[bone_control(of, tail->first)].x -= lean;
    for (const limb *leg = of->limbs; leg < of->limbs + of->limb_count; leg++) {
        if (!is_leg(leg))
            continue;
        to->goals[leg - of->limbs].ankle = v3_add(to->goals[leg - of->limbs].ankle, who->lead);
        middle = v3_step(middle, v3(0, leg_sole_height(of, leg), of->bones[leg->end].end.z), 1 / (float)who->leg_count);
        lowest = lesser(lowest, leg_sole_height(of, leg));
    }
    if (!who->leg_count || middle.y - lowest < 1e-4f * who->leg_length)
        return;
    float pitch = slope_of_soles(who, middle), sink = 0;
    quat tip = quat_about(AXIS_X, pitch);
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *leg = &of->limbs[l];
        if (!is_leg(leg))
            continue;
        /* Each foot comes down to the floor, and stays under its own hip as that moves. */
        vec3 root = v3_sub(of->bones[leg->first].start, hips), moved = v3_sub(quat_rotate(tip, root), root);
        float height = leg_sole_height(of, leg) - lowest;
        to->goals[l].ankle = v3_step(to->goals[l].ankle, v3(0, -height, moved.z), share);
        sink += (height + moved.y) / (float)who->leg_count;
    }
    controls[HIPS_TURN].x += share * pitch / DEGREE;
    controls[HEAD_TURN].x -= share * 0.7f * pitch / DEGREE;
    controls[HIPS_SHIFT].y -= share * sink / who->hip_height;
}

uint32_t legs_beyond(const body *of, const limb *leg, float way)
{
    uint32_t count = 0;
    for (const limb *other = of->limbs; other < of->limbs + of->limb_count; other++) {
        if (!is_leg(other) || other == leg || (leg->side == 0 ? other->side < 0 : other->side != leg->side))
            continue;
        float lead = way * (of->bones[other->end].start.z - of->bones[leg->end].start.z);
        count += lead > 0 || (lead == 0 && (other > leg) == (way > 0));
    }
    return count;
}
