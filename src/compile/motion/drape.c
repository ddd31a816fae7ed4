#include "compile/motion/drape.h"

#include "compile/motion/ground.h"

static const float STEEPEST = 0.85f;       /* the sine of a draped bone's slope */
static const float LIFTED_LENGTH = 3;      /* of the limb leaves the floor, for each length that its root rises */
static const float PASSING_MARGIN = 1.25f; /* for the skin's creases and lumps */

static bool lies(const limb *of)
{
    return of->hanging_length > 0;
}

bool drape_any_lies(const body *of)
{
    for (uint32_t l = 0; l < of->limb_count; l++)
        if (lies(&of->limbs[l]))
            return true;
    return false;
}

const float *drape_find_rises(context *ctx, const body *of, const take *in)
{
    float *rises = NULL;
    for (const limb *each = of->limbs; each < of->limbs + of->limb_count; each++) {
        if (!lies(each) || in->contact == SINEW_CONTACT_NONE)
            continue;
        rises = rises ? rises : TEMP(ctx, float, (size_t)in->frame_count * of->bone_count);
        for (uint32_t f = 0; f < in->frame_count; f++) {
            quat whole = NO_TURN;
            float rise = 0;
            for (uint32_t b = each->first; b <= limb_last(each); b++) {
                vec3 span = v3_sub(of->bones[b].end, of->bones[b].start);
                whole = quat_mul(whole, in->frames[f].turns[b]);
                rise += quat_rotate(whole, span).y - span.y;
                rises[(size_t)f * of->bone_count + b] = greater(rise, 0);
            }
        }
    }
    return rises;
}

static bool is_in_table(const body *of, const more_rules *rules, uint32_t l)
{
    for (uint32_t i = 0; i < rules->count; i++)
        if (rules->items[i].written && of->bones[rules->items[i].bone].limb == l)
            return true;
    return false;
}

static void drape_frame(const body *of, uint32_t l, const float *rises, float alive, pose *to)
{
    const limb *own = &of->limbs[l];
    rigid at[MOST_BONES];
    pose_place(of, to, at);
    float root_rise = at[own->first].at.y - of->bones[own->first].start.y, passed = 0;
    float lifted = own->hanging_length + LIFTED_LENGTH * fabsf(root_rise), rise_before = 0;
    for (uint32_t b = own->first; b <= limb_last(own); b++) {
        const bone *each = &of->bones[b];
        passed += bone_length(each);
        float least = alive * PASSING_MARGIN * ground_passing_height(of, own) +
                      lesser(each->end.y, greater(each->end_radius.x, each->end_radius.y));
        float height = greater(each->end.y + root_rise * smoothstep(lifted, 0, passed), least) + alive * rises[b];
        float steepest = greater(STEEPEST, fabsf(each->frame.y.y));
        float slope = clamp((height - at[b].at.y) / bone_length(each), -steepest, steepest);
        vec3 pointing = quat_rotate(at[b].turn, each->frame.y), level = v3_level(pointing);
        /* A bone that points straight up or down has no heading to keep, and a clip that throws the limb up has its
         * way. */
        float share = smoothstep(0.05f, 0.4f, v3_length(level)) * smoothstep(0.5f * passed, 0.1f * passed, rise_before);
        vec3 aim = v3_step(v3_scale(v3_unit(level), sqrtf(greater(1 - square(slope), 0))), AXIS_Y, slope);
        pose_aim(of, to, at, b, quat_mul(quat_share(quat_between(pointing, aim), share), at[b].turn));
        pose_place_limb(of, to, l, at);
        rise_before = alive * rises[b];
    }
}

void drape_limbs(const body *of, const more_rules *rules, const float *rises, take *to)
{
    for (uint32_t l = 0; rises && l < of->limb_count; l++) {
        if (!lies(&of->limbs[l]) || is_in_table(of, rules, l))
            continue;
        for (uint32_t f = 0; f < to->frame_count; f++)
            drape_frame(of, l, rises + (size_t)f * of->bone_count,
                        to->contact == SINEW_CONTACT_END ? 1 - to->frames[f].lie : 1, &to->frames[f]);
    }
}
