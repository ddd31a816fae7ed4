/* A cartoon may do the splits and fold its knees flat. Legs with flesh on them cannot, so those extremes are eased. */
#include "compile/retarget/fit.h"

static const float FREE_SPLIT = 80 * DEGREE, WIDEST_SPLIT = 108 * DEGREE; /* between the thighs */
static const float FREE_FOLD = 0.62f, TIGHTEST_FOLD = 0.42f;              /* from hip to ankle, in legs */

float fit_eased(float value, float unchanged, float most)
{
    float over = (fabsf(value) - unchanged) / (most - unchanged);
    return over <= 0 ? value : copysignf(mix(most, unchanged, exponential(-over)), value);
}

static vec3 thigh_of(const source_frame *of, uint32_t side)
{
    return v3_unit(v3_sub(of->points[POINT_KNEE + side], of->points[POINT_THIGH + side]));
}

/* A foot near the floor keeps its height and its tilt. */
static void ease_leg(source_frame *of, uint32_t side, quat turn, float *height)
{
    vec3 *ankle = &of->points[POINT_ANKLE + side];
    vec3 reach = v3_sub(*ankle, of->points[POINT_THIGH + side]);
    float freedom = smoothstep(0.03f, 0.2f, *height), length = v3_length(reach);
    float unfolded = mix(length, 1 - fit_eased(greater(1 - length, 0), 1 - FREE_FOLD, 1 - TIGHTEST_FOLD), freedom);
    vec3 moved = v3_sub(v3_scale(quat_rotate(turn, v3_unit(reach)), greater(unfolded, length)), reach);
    moved.y = freedom * greater(moved.y, -*height / 2);
    *ankle = v3_add(*ankle, moved);
    *height += moved.y;
    of->turns[TURN_LEG + side] = quat_mul(turn, of->turns[TURN_LEG + side]);
    of->turns[TURN_FOOT + side] = quat_mul(quat_share(turn, freedom), of->turns[TURN_FOOT + side]);
}

void fit_range(gesture *motion, footfalls *ground)
{
    for (uint32_t f = 0; f < motion->frame_count; f++) {
        source_frame *each = &motion->frames[f];
        vec3 left = thigh_of(each, LEFT), right = thigh_of(each, RIGHT), axis = v3_unit(v3_cross(left, right));
        float split = v3_angle(left, right), excess = split - fit_eased(split, FREE_SPLIT, WIDEST_SPLIT);
        ease_leg(each, LEFT, quat_about(axis, excess / 2), &ground->heights[LEFT][f]);
        ease_leg(each, RIGHT, quat_about(axis, -excess / 2), &ground->heights[RIGHT][f]);
    }
}
