/* The creature against the floor: sinking, floating, planted soles and sliding. */
#include "check/study.h"

/* The lowest of some runs in one frame. */
typedef struct low_run {
    float height;
    uint32_t run;
} low_run;

#define NO_RUN ((low_run){FAR, NONE})

static bool lies_along_trunk(const struct skeleton *of, const struct bone *own)
{
    return own->limb == NONE || (of->limbs[own->limb].role == SINEW_TAIL && of->limbs[own->limb].side == 0);
}

void footing_prepare(context *ctx, study *of)
{
    static const char *const may_drag[] = {"root", "hips", "spine", "chest", "belly", "body",
                                           "neck", "head", "jaw",   "tail",  NULL};
    const struct skeleton *rig = &of->subject.asset->rig;
    uint32_t *ends = TEMP(ctx, uint32_t, rig->bone_count);
    of->limbs = NEW(ctx, uint32_t, rig->bone_count);
    for (uint32_t n = 0; n < rig->bone_count; n++) {
        const struct bone *each = &rig->bones[n];
        ends[n] = each->parent == NONE ? NONE : ends[each->parent];
        bool by_kind = of->subject.asset->is_own_mesh;
        if (by_kind ? each->kind == BONE_END : text_ends_with(each->name, "Hand") || text_ends_with(each->name, "Foot"))
            ends[n] = n;
        /* Some rigs have no foot, and stand on the shin. */
        if (by_kind && each->kind == BONE_SEGMENT && rig->limbs[each->limb].role == SINEW_LEG &&
            rig->bones[rig->limbs[each->limb].end].parent == n)
            ends[n] = rig->limbs[each->limb].end;
        bool drags = by_kind ? lies_along_trunk(rig, each) : subject_is_named(&of->subject, n, may_drag);
        of->limbs[n] = ends[n] != NONE || drags ? ends[n] : n;
    }
}

static low_run lower(low_run a, low_run b)
{
    return b.height < a.height ? b : a;
}

/* Finds the very vertex only when the value is the worst so far. */
static void raise_at_lowest(const study *of, const shot *seen, uint32_t lane, low_run low, float sign, peak *worst)
{
    float value = sign * low.height;
    if (low.run == NONE || (worst->bone != NONE && value <= worst->value))
        return;
    const vertex_run *run = &of->subject.runs[low.run];
    const trail *points = seen->reel.points;
    uint32_t lowest = run->first;
    for (uint32_t v = run->first; v < run->first + run->count; v++)
        if (points[v].y.at[lane] < points[lowest].y.at[lane])
            lowest = v;
    *worst = (peak){value, seen->frames[lane], run->bone, lowest, trail_at(&points[lowest], lane)};
}

static low_run run_height(const shot *seen, uint32_t run, uint32_t lane)
{
    return (low_run){seen->reel.run_boxes[run].low.y.at[lane] + seen->travel[lane].y, run};
}

/* Hooves and claws may bear the weight and dig in; flesh of any kind must stay out of the floor. */
static void find_lowest(const study *of, const shot *seen, uint32_t lane, low_run *flesh, low_run *support)
{
    *flesh = *support = NO_RUN;
    for (uint32_t r = 0; r < of->subject.run_count; r++) {
        layer which = of->subject.runs[r].layer;
        if (which != LAYER_PIECES)
            *flesh = lower(*flesh, run_height(seen, r, lane));
        if (which <= LAYER_PIECES)
            *support = lower(*support, run_height(seen, r, lane));
    }
}

void footing_measure_between(const study *of, const shot *seen, tally *into)
{
    for (uint32_t lane = 0; lane < REEL_FRAMES && seen->frames[lane] < seen->clip->last_frame; lane++) {
        low_run flesh, support;
        find_lowest(of, seen, lane, &flesh, &support);
        raise_at_lowest(of, seen, lane, flesh, -1, &into->peaks[MEASURE_SINK_BETWEEN]);
        raise_at_lowest(of, seen, lane, support, 1, &into->peaks[MEASURE_FLOAT_BETWEEN]);
    }
}

static void measure_heights(const study *of, const shot *seen, uint32_t lane, tally *into)
{
    low_run flesh, support;
    find_lowest(of, seen, lane, &flesh, &support);
    float top = -FAR;
    for (uint32_t r = 0; r < of->subject.run_count; r++) {
        layer which = of->subject.runs[r].layer;
        const trail_box *box = &seen->reel.run_boxes[r];
        into->box = bounds_with(bounds_with(into->box, trail_at(&box->low, lane)), trail_at(&box->high, lane));
        if (which == LAYER_SKIN)
            top = greater(top, box->high.y.at[lane]);
    }
    raise_at_lowest(of, seen, lane, flesh, -1, &into->peaks[MEASURE_SINK]);
    raise_at_lowest(of, seen, lane, support, 1, &into->peaks[MEASURE_FLOAT]);
    raise_at_lowest(of, seen, lane, support, -1, &into->peaks[MEASURE_NEAREST]);
    if (seen->frames[lane] == seen->clip->last_frame)
        raise_at_lowest(of, seen, lane, support, 1, &into->peaks[MEASURE_END_FLOAT]);
    into->end_height = top;
}

static void measure_soles(const study *of, const shot *seen, uint32_t lane, tally *into)
{
    const expected_clip *meant = seen->clip->expected;
    if (!meant || !meant->planted || meant->frame_count != seen->clip->last_frame + 1)
        return;
    const bool *planted = meant->planted + (size_t)seen->frames[lane] * of->expected->bone_count;
    for (uint32_t b = 0; b < of->expected->bone_count; b++) {
        if (!planted[b] || of->found_bones[b] == NONE)
            continue;
        low_run sole = NO_RUN;
        for (uint32_t r = 0; r < of->subject.run_count; r++)
            if (of->subject.runs[r].layer <= LAYER_PIECES && of->limbs[of->subject.runs[r].bone] == of->found_bones[b])
                sole = lower(sole, run_height(seen, r, lane));
        raise_at_lowest(of, seen, lane, sole, 1, &into->peaks[MEASURE_SOLE]);
    }
}

static footfall *footfall_of(context *ctx, tally *in, uint32_t frame, uint32_t limb)
{
    for (uint32_t i = in->footfalls.count; i-- > 0 && in->footfalls.items[i].frame == frame;)
        if (in->footfalls.items[i].limb == limb)
            return &in->footfalls.items[i];
    footfall *added = PUSH(ctx, in->footfalls);
    *added = (footfall){frame, limb, FAR};
    return added;
}

/* A rolling foot always has one still point, so a limb is charged only with its stillest touching vertex. */
static void measure_footfalls(context *ctx, const study *of, const shot *seen, uint32_t lane, tally *into)
{
    float touch = study_length(of, TOUCH_MILLIMETRES);
    vec3 carried = v3_sub(seen->travel[lane], seen->travel[lane - 1]);
    for (uint32_t r = 0; r < of->subject.run_count; r++) {
        const vertex_run *run = &of->subject.runs[r];
        if (run->layer > LAYER_PIECES || of->limbs[run->bone] == NONE || run_height(seen, r, lane).height > touch)
            continue;
        footfall *down = footfall_of(ctx, into, seen->frames[lane], of->limbs[run->bone]);
        for (uint32_t v = run->first; v < run->first + run->count; v++) {
            const trail *point = &seen->reel.points[v];
            if (point->y.at[lane] + seen->travel[lane].y > touch ||
                point->y.at[lane - 1] + seen->travel[lane - 1].y > touch)
                continue;
            vec3 way = v3_add(v3_sub(quat_rotate(seen->turns[lane], trail_at(point, lane)),
                                     quat_rotate(seen->turns[lane - 1], trail_at(point, lane - 1))),
                              carried);
            float moved = v3_length(v3(way.x, 0, way.z));
            if (moved < down->moved) {
                down->moved = moved;
                down->position = trail_at(point, lane);
            }
        }
    }
}

void footing_measure(context *ctx, const study *of, const shot *seen, tally *into)
{
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
        if (lane && seen->frames[lane] == seen->frames[lane - 1])
            break;
        context_heed_cancel(ctx);
        measure_heights(of, seen, lane, into);
        measure_soles(of, seen, lane, into);
        if (lane)
            measure_footfalls(ctx, of, seen, lane, into);
    }
}

void footing_conclude(context *ctx, const study *of, const played_clip *clip, tally *whole)
{
    uint32_t bone_count = of->subject.asset->rig.bone_count;
    float *slid = TEMP(ctx, float, bone_count);
    uint32_t *held_until = TEMP(ctx, uint32_t, bone_count);
    uint32_t planted_frames = 0;
    whole->landed = NEW(ctx, bool, bone_count);
    for (uint32_t i = 0; i < whole->footfalls.count; i++) {
        const footfall *down = &whole->footfalls.items[i];
        planted_frames += !i || down[-1].frame != down->frame;
        whole->landed[down->limb] = true;
        if (down->moved >= FAR)
            continue;
        slid[down->limb] = down->moved + (held_until[down->limb] + 1 == down->frame ? slid[down->limb] : 0);
        held_until[down->limb] = down->frame;
        peak_raise(&whole->peaks[MEASURE_SLIDE],
                   (peak){slid[down->limb], down->frame, down->limb, NONE, down->position});
    }
    whole->planted_percent = 100 * (float)planted_frames / (float)clip->last_frame;
}
