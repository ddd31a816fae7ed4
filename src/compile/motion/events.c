#include "compile/motion/events.h"

#include "base/sort.h"
#include "base/text.h"
#include "compile/model/sockets.h"
#include "compile/motion/legs.h"

static const float DANGER_BEFORE = 2, DANGER_AFTER = 3; /* frames round a blow that does not state its own */

static uint32_t event_bone(context *ctx, const body *of, const event_spec *written)
{
    float side = text_equal(written->on, "left_arm") ? 1.0f : text_equal(written->on, "right_arm") ? -1.0f : 0.0f;
    for (uint32_t l = 0; side != 0 && l < of->limb_count; l++)
        if (of->limbs[l].role == SINEW_ARM && !limb_is_extra(&of->limbs[l]) && of->limbs[l].side * side >= 0)
            return of->limbs[l].end;
    if (side != 0 || text_equal(written->on, "head"))
        return !of->head_count ? HIPS_BONE : of->heads[0].jaw != NONE ? of->heads[0].jaw : of->heads[0].bone;
    uint32_t l = written->on ? controls_find_limb(of, written->on) : NONE;
    if (l != NONE)
        return of->limbs[l].end != NONE ? of->limbs[l].end : limb_last(&of->limbs[l]);
    bool found[MOST_BONES] = {0};
    if (written->on)
        controls_find_bones(ctx, of, written->on, 1, origin_place(&written->from, "on"), found);
    for (uint32_t b = 0; b < of->bone_count; b++)
        if (found[b])
            return b;
    return HIPS_BONE;
}

/* A retimed impact falls between two frames, and only the later one shows it. */
static float time_of(const take *in, const clip_spec *clip, float frame)
{
    return take_time(
        in, (uint32_t)greater(ceilf(lesser(frame / clip->frames, 1) * (float)(in->frame_count - 1) - 1e-3f), 0));
}

void events_add(context *ctx, const character *who, const clip_spec *clip, bool mirror, take *to)
{
    for (uint32_t i = 0; i < clip->events.count; i++) {
        const event_spec *written = &clip->events.items[i];
        bool timed = origin_has(&written->from, "danger");
        vec2 danger = timed ? written->danger : (vec2){written->frame - DANGER_BEFORE, written->frame + DANGER_AFTER};
        if (written->frame > clip->frames)
            fail(ctx, origin_place(&written->from, "frame"), "clip.key_range",
                 "the event \"%s\" is past the end of the clip; use frames 0 to %s", written->from.name,
                 text_number(ctx, clip->frames));
        if (timed && (danger.x > written->frame || danger.y < written->frame || danger.y > clip->frames))
            fail(ctx, origin_place(&written->from, "danger"), "clip.key_range",
                 "the danger of \"%s\" must hold its frame and lie within the clip; use frames such as [%s, %s]",
                 written->from.name, text_number(ctx, greater(written->frame - DANGER_BEFORE, 0)),
                 text_number(ctx, lesser(written->frame + DANGER_AFTER, clip->frames)));
        uint32_t on = event_bone(ctx, who->body, written);
        sinew_event made = {written->from.name, time_of(to, clip, written->frame),
                            mirror ? who->body->bones[on].mirror : on};
        if (timed || text_equal(made.name, "blow")) {
            made.start = time_of(to, clip, danger.x);
            made.end = lesser(greater(time_of(to, clip, danger.y), made.time + take_time(to, 1)), to->seconds);
        }
        *PUSH(ctx, to->events) = made;
    }
}

void events_add_steps(context *ctx, const body *of, take *to)
{
    for (uint32_t l = 0; l < of->limb_count; l++)
        for (uint32_t f = 1; is_leg(&of->limbs[l]) && f < to->frame_count; f++)
            if (to->frames[f].goals[l].clearance <= 0 && to->frames[f - 1].goals[l].clearance > 0)
                *PUSH(ctx, to->events) = (sinew_event){"step", take_time(to, f), of->limbs[l].end};
}

/* A hand reaches as far as its fingers, and a blow of the whole body as far as its trunk. */
static float reach_of(const body *of, const take *in, const sinew_event *blow)
{
    float most = 0;
    for (uint32_t f = 0; f < in->frame_count; f++) {
        if (take_time(in, f) < blow->start || take_time(in, f) > blow->end)
            continue;
        rigid at[MOST_BONES];
        pose_place(of, &in->frames[f], at);
        for (uint32_t b = blow->bone; b < of->bone_count; b++) {
            const bone *each = &of->bones[b];
            if ((each->kind == BONE_SOCKET && b != blow->bone) || each->kind == BONE_FACE ||
                each->limb != of->bones[blow->bone].limb || (b != blow->bone && !skeleton_descends(of, b, blow->bone)))
                continue;
            vec3 tip = pose_to_ground(&in->frames[f], posed_tip(of, at, b));
            most = greater(most, v3_length(v3_level(tip)) + greater(each->end_radius.x, each->end_radius.y));
        }
    }
    return most;
}

void events_finish(context *ctx, const body *of, take *to)
{
    float *times = TEMP(ctx, float, to->events.count);
    const sinew_event *unsorted = CLONE(ctx, sinew_event, to->events.items, to->events.count);
    for (uint32_t i = 0; i < to->events.count; i++)
        times[i] = unsorted[i].time;
    const uint32_t *order = sort_order(ctx, times, to->events.count);
    for (uint32_t i = 0; i < to->events.count; i++) {
        sinew_event *each = &to->events.items[i];
        *each = unsorted[order[i]];
        /* A blow of a hand that holds something is that thing's. */
        uint32_t socket = each->end > 0 ? sockets_find_held(of, of->bones[each->bone].limb) : NONE;
        each->bone = socket != NONE && of->bones[socket].parent == each->bone ? socket : each->bone;
        each->reach = each->end > 0 ? reach_of(of, to, each) : 0;
    }
}
