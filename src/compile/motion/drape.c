#include "compile/motion/drape.h"

static const float LIFTED_LENGTH = 3; /* of the limb leaves the floor, for each length that its root rises */
static const float GRIP_ALONG = 0.6f; /* of a tentacle: where it holds the floor */
static const float GRIP_DUTY = 0.6f;  /* of a cycle */
static const float LONGEST_PULL = 0.3f, REACHING_LIFT = 0.08f; /* of its length */

static bool is_in_table(const body *of, const more_rules *rules, uint32_t l)
{
    for (uint32_t i = 0; i < rules->count; i++)
        if (rules->items[i].written && of->bones[rules->items[i].bone].limb == l)
            return true;
    return false;
}

static vec3 travel_at(const take *of, float progress)
{
    float frame = fraction(progress) * (float)(of->frame_count - 1);
    const pose *before = &of->frames[lesser_count((uint32_t)frame, of->frame_count - 2)];
    return v3_step(v3_mix(before->travel, before[1].travel, fraction(frame)), of->frames[of->frame_count - 1].travel,
                   floorf(progress));
}

/* Each tentacle in turn reaches out, takes hold, and stays there as the body goes by. Gives how high it is. */
static float crawl(const body *of, const limb *own, const take *in, uint32_t f, limb_goal *goal)
{
    float cycles = ceilf(GRIP_DUTY * v3_length(in->frames[in->frame_count - 1].travel) / (LONGEST_PULL * own->length));
    float progress = take_time(in, f) / in->seconds;
    float phase = fraction(cycles * progress + 0.37f * (float)own->rank + 0.25f * own->side);
    float swung = clamp((phase - GRIP_DUTY) / (1 - GRIP_DUTY), 0, 1),
          held = progress + (GRIP_DUTY / 2 - phase) / cycles;
    vec3 hold = v3_mix(travel_at(in, held), travel_at(in, held + 1 / cycles), smoothstep(0, 1, swung));
    goal->gripping = own->first + (uint32_t)(GRIP_ALONG * (float)own->segment_count);
    /* From a little nearer than it lies, so that it has the slack to stay. */
    vec3 lying = v3_mix(of->bones[own->first].start, of->bones[goal->gripping].end, 0.88f);
    goal->ankle = v3_add(lying, v3_sub(hold, in->frames[f].travel));
    return REACHING_LIFT * own->length * sine(PI * swung);
}

static void drape_frame(context *ctx, const character *who, uint32_t l, take *to, uint32_t f)
{
    const body *of = who->body;
    const limb *own = &of->limbs[l];
    pose *frame = &to->frames[f];
    rigid at[MOST_BONES];
    pose_place(of, frame, at);
    bool crawls =
        !who->leg_count && own->side != 0 && to->loop && v3_length(to->frames[to->frame_count - 1].travel) > 0;
    float lift = crawls ? crawl(of, own, to, f, &frame->goals[l]) : 0;
    float *heights = NEW(ctx, float, limb_last(own) + 1 - own->first);
    float root_rise = at[own->first].at.y - of->bones[own->first].start.y - frame->hop, passed = 0, rise = 0;
    quat whole = NO_TURN;
    for (uint32_t b = own->first; b <= limb_last(own); b++) {
        const bone *each = &of->bones[b];
        vec3 span = v3_sub(each->end, each->start);
        whole = quat_mul(whole, frame->turns[b]);
        rise += quat_rotate(whole, span).y - span.y;
        passed += bone_length(each);
        heights[b - own->first] =
            each->end.y + frame->hop + greater(rise, 0) + lift * smoothstep(0, own->length, passed) +
            root_rise * smoothstep(own->hanging_length + LIFTED_LENGTH * fabsf(root_rise), 0, passed);
    }
    frame->goals[l].heights = heights;
}

void drape_limbs(context *ctx, const character *who, const more_rules *rules, take *to)
{
    const body *of = who->body;
    for (uint32_t l = 0; l < of->limb_count && to->contact != SINEW_CONTACT_NONE; l++) {
        const limb *own = &of->limbs[l];
        /* An ear or a fang is stiff, and would fall through the face. */
        bool flops = limb_is_extra(own) && of->bones[of->bones[own->first].parent].kind != BONE_HEAD;
        bool limp = own->role == SINEW_TAIL || (to->contact == SINEW_CONTACT_END && !to->goes_to);
        for (uint32_t f = 0; flops && f < to->frame_count; f++) {
            context_heed_cancel(ctx);
            to->frames[f].goals[l].slack = greater(to->frames[f].goals[l].slack, limp ? square(to->frames[f].lie) : 0);
            /* In a ragdoll, a limb that has keys of its own keeps the strength to follow them. */
            to->frames[f].goals[l].carried = is_in_table(of, rules, l);
            if (own->hanging_length > 0 && !is_in_table(of, rules, l))
                drape_frame(ctx, who, l, to, f);
        }
    }
}
