/* The figures that best tell mechanical motion from an animator's: how a hind leg strides, and how the body's mass
 * flies and falls. They go in the report, and no limit holds them. */
#include "check/study.h"

static const float GRAVITY = 9.81f;
/* Of the skin's size: higher than the first, it is in the air; lower than the second, it drags on the floor. */
static const float AIRBORNE = 0.004f, DRAGGING = 0.005f;
static const float LEAST_DROP = 0.03f; /* of the same; a body that was lying already has no fall to measure */
enum { LEAST_AIRBORNE_FRAMES = 4 };    /* fewer show more of the take-off and the landing than of the flight */

static affine world_of(const float *worlds, uint32_t bone)
{
    return matrix_load(worlds + 16 * (size_t)bone);
}

static float rest_distance(const study *of, uint32_t a, uint32_t b)
{
    return v3_distance(world_of(of->rest_worlds, a).origin, world_of(of->rest_worlds, b).origin);
}

static bool is_further_back(const study *of, uint32_t thigh, uint32_t other)
{
    return other == NONE || world_of(of->rest_worlds, thigh).origin.z < world_of(of->rest_worlds, other).origin.z;
}

static hind_leg leg_of_chains(const study *of)
{
    const struct skeleton *rig = &of->subject.asset->rig;
    hind_leg found = {.thigh = NONE};
    uint32_t legs = 0;
    for (const struct limb *leg = rig->limbs; leg < rig->limbs + rig->limb_count; leg++)
        legs += leg->role == SINEW_LEG;
    for (const struct limb *leg = rig->limbs; leg < rig->limbs + rig->limb_count; leg++) {
        if (leg->role != SINEW_LEG || leg->side < 0 || leg->end == NONE || leg->segment_count < 2 ||
            !is_further_back(of, leg->first, found.thigh))
            continue;
        found = (hind_leg){leg->first, leg->segments[1], leg->end};
        for (uint32_t n = 0; n < leg->segment_count; n++)
            found.length +=
                rest_distance(of, leg->segments[n], n + 1 < leg->segment_count ? leg->segments[n + 1] : leg->end);
        /* On four legs the foot stands on its toes, and is part of the leg's length. */
        if (legs > 2 && leg->toes != NONE)
            found.length += rest_distance(of, leg->end, leg->toes);
    }
    while (found.thigh != NONE && found.hips < found.thigh && rig->bones[found.hips].kind != BONE_SPINE)
        found.hips++;
    return found;
}

/* The child that reaches furthest, which passes over twist bones; the bone itself if it has none. */
static uint32_t next_in_leg(const study *of, uint32_t bone)
{
    const struct skeleton *rig = &of->subject.asset->rig;
    uint32_t next = bone;
    for (uint32_t b = bone + 1; b < rig->bone_count; b++)
        if (rig->bones[b].parent == bone && rest_distance(of, bone, b) > rest_distance(of, bone, next))
            next = b;
    return next;
}

static hind_leg leg_of_names(const study *of)
{
    static const char *const thighs[] = {"upperleg", "upleg", "thigh", "leg_upper", NULL};
    const struct skeleton *rig = &of->subject.asset->rig;
    hind_leg found = {.thigh = NONE};
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        uint32_t parent = rig->bones[b].parent;
        if (parent != NONE && subject_is_named(&of->subject, b, thighs) &&
            !subject_is_named(&of->subject, parent, thighs) && world_of(of->rest_worlds, b).origin.x > 0 &&
            is_further_back(of, b, found.thigh))
            found = (hind_leg){b, .hips = parent};
    }
    if (found.thigh == NONE)
        return found;
    found.knee = next_in_leg(of, found.thigh);
    found.foot = next_in_leg(of, found.knee);
    found.length = rest_distance(of, found.thigh, found.knee) + rest_distance(of, found.knee, found.foot);
    return found;
}

void craft_prepare(study *of)
{
    of->hind = of->subject.asset->rig.limb_count ? leg_of_chains(of) : leg_of_names(of);
}

static bool is_gait(const study *of, const played_clip *clip)
{
    static const char *const names[] = {"walk", "run", "trot", "jog", "sprint", "gallop"};
    bool is_named = false;
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        is_named |= text_mentions(clip->name, names[i]);
    bool travels = clip->own->speed != 0 || clip->own->travel.count || clip->own->root_motion;
    return of->hind.length > 0 &&
           (clip->contact == NONE ? is_named : clip->loops && travels && clip->contact != SINEW_CONTACT_NONE);
}

static bool is_fall(const played_clip *clip)
{
    return clip->contact == NONE ? text_mentions(clip->name, "death") : clip->contact == SINEW_CONTACT_END;
}

static bool may_fly(const played_clip *clip)
{
    return clip->contact == NONE ? !is_fall(clip) : clip->contact == SINEW_CONTACT_STEPS;
}

/* Of the skin that hangs from a bone, or with NONE of all of it. */
static strip lowest_skin(const study *of, const shot *seen, uint32_t under)
{
    strip lowest;
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++)
        lowest.at[lane] = FAR;
    for (uint32_t r = 0; r < of->subject.run_count; r++) {
        const vertex_run *run = &of->subject.runs[r];
        if (run->layer != LAYER_SKIN ||
            (under != NONE && !skeleton_descends(&of->subject.asset->rig, run->bone, under)))
            continue;
        for (uint32_t lane = 0; lane < REEL_FRAMES; lane++)
            lowest.at[lane] = lesser(lowest.at[lane], seen->reel.run_boxes[r].low.y.at[lane] + seen->travel[lane].y);
    }
    return lowest;
}

static void measure_drags(context *ctx, const study *of, const shot *seen, tally *into)
{
    float floor_level = DRAGGING * of->skin_size;
    for (uint32_t v = 0; v < of->subject.vertex_count && of->subject.vertices[v].layer == LAYER_SKIN; v++) {
        context_heed_cancel_at(ctx, v);
        const trail *point = &seen->reel.points[v];
        float dragged = 0;
        for (uint32_t lane = 1; lane < REEL_FRAMES; lane++) {
            if (point->y.at[lane] + seen->travel[lane].y >= floor_level ||
                point->y.at[lane - 1] + seen->travel[lane - 1].y >= floor_level)
                continue;
            dragged +=
                v3_length(v3_level(v3_sub(shot_carried(seen, point, lane), shot_carried(seen, point, lane - 1))));
        }
        if (dragged > 0)
            *PUSH(ctx, into->drags) = (drag){v, dragged};
    }
}

static void note_leg(const study *of, const float *worlds, craft_frame *to)
{
    vec3 thigh = v3_sub(world_of(worlds, of->hind.knee).origin, world_of(worlds, of->hind.thigh).origin);
    affine foot = world_of(worlds, of->hind.foot);
    to->thigh_behind = arc_tangent(-thigh.z, -thigh.y);
    to->foot = transform_from_matrix(&foot).rotation;
    to->hips = world_of(worlds, of->hind.hips).origin.y;
}

void craft_measure(context *ctx, const study *of, const shot *seen, tally *into)
{
    const played_clip *clip = seen->clip;
    bool strides = is_gait(of, clip), falls = is_fall(clip), weighed = falls;
    if (!strides && !falls && !may_fly(clip))
        return;
    strip lowest = lowest_skin(of, seen, NONE), soles = strides ? lowest_skin(of, seen, of->hind.foot) : lowest,
          centres = {0};
    /* Reels overlap by a frame, so each frame next to an airborne one is in some reel with it. */
    for (uint32_t lane = 0; lane < REEL_FRAMES; lane++)
        weighed |= lowest.at[lane] > AIRBORNE * of->skin_size;
    if (weighed)
        seen->reel.kernels->centre_height(seen->reel.points, of->tree.facets, of->tree.facet_count, &centres);
    if (falls)
        measure_drags(ctx, of, seen, into);
    for (uint32_t lane = 0; lane < REEL_FRAMES && !(lane && seen->frames[lane] == seen->frames[lane - 1]); lane++) {
        craft_frame *noted = PUSH(ctx, into->craft_frames);
        *noted = (craft_frame){seen->frames[lane], weighed, .centre = centres.at[lane] + seen->travel[lane].y,
                               .lowest = lowest.at[lane], .sole = soles.at[lane]};
        if (strides)
            note_leg(of, seen->poses[lane].worlds, noted);
    }
}

static void conclude_gait(const study *of, const craft_frame *frames, uint32_t count, float *figures)
{
    bounds range = NO_BOUNDS;
    float behind = -FAR;
    for (const craft_frame *each = frames; each < frames + count; each++) {
        float pitch = quat_to_vector(quat_mul(each->foot, quat_inverse(frames->foot))).x;
        range = bounds_with(range, v3(pitch, each->sole, each->hips));
        behind = greater(behind, each->thigh_behind);
    }
    figures[CRAFT_THIGH_BEHIND] = behind / DEGREE;
    figures[CRAFT_FOOT_PITCH] = bounds_size(range).x / DEGREE;
    figures[CRAFT_SOLE_LIFT] = range.high.y < FAR ? (range.high.y - greater(range.low.y, 0)) / of->hind.length : NAN;
    figures[CRAFT_HIP_BOB] = bounds_size(range).z / of->hind.length;
}

/* What starts or ends in the air is held up by wings or water, and not thrown. */
static float gravity_in_air(const study *of, const played_clip *clip, const craft_frame *frames, float step)
{
    uint32_t last = clip->last_frame, count = 0;
    float level = AIRBORNE * of->skin_size, sum = 0;
    bool loops = clip->own->loop;
    if (!loops && greater(frames[0].lowest, frames[last].lowest) > level)
        return NAN;
    for (uint32_t f = 0; f < last; f++) {
        if (frames[f].lowest <= level)
            continue;
        float rise_before = f ? frames[f].centre - frames[f - 1].centre : frames[last].centre - frames[last - 1].centre;
        sum += rise_before - (frames[f + 1].centre - frames[f].centre);
        count++;
    }
    return count < LEAST_AIRBORNE_FRAMES || count == last ? NAN : sum / ((float)count * square(step) * GRAVITY);
}

static float descent_of_fall(const study *of, const craft_frame *frames, uint32_t last, float step)
{
    float highest = frames[0].centre, fastest = 0;
    for (uint32_t f = 1; f <= last; f++) {
        highest = greater(highest, frames[f].centre);
        fastest = greater(fastest, frames[f - 1].centre - frames[f].centre);
    }
    if (!(frames[0].centre - frames[last].centre >= LEAST_DROP * of->skin_size))
        return NAN;
    return fastest / step / sqrtf(2 * GRAVITY * (highest - frames[last].centre));
}

static float longest_drag(context *ctx, const study *of, const tally *whole)
{
    float *dragged = TEMP(ctx, float, of->subject.vertex_count), longest = 0;
    for (const drag *each = whole->drags.items; each < LIST_END(whole->drags); each++) {
        dragged[each->vertex] += each->distance;
        longest = greater(longest, dragged[each->vertex]);
    }
    return longest;
}

void craft_conclude(context *ctx, const study *of, const played_clip *clip, tally *whole)
{
    float *figures = whole->craft, step = clip->own->seconds / (float)clip->last_frame;
    for (uint32_t i = 0; i < CRAFT_COUNT; i++)
        figures[i] = NAN;
    if (of->limb_skin.count)
        figures[CRAFT_CLASH] = whole->peaks[MEASURE_CLASH].value / of->skin_size;
    if (!whole->craft_frames.count || !(step > 0))
        return;
    craft_frame *frames = TEMP(ctx, craft_frame, clip->last_frame + 1);
    for (const craft_frame *each = whole->craft_frames.items; each < LIST_END(whole->craft_frames); each++)
        if (!frames[each->frame].is_weighed)
            frames[each->frame] = *each;
    if (is_gait(of, clip))
        conclude_gait(of, frames, clip->last_frame + 1, figures);
    if (may_fly(clip))
        figures[CRAFT_GRAVITY] = gravity_in_air(of, clip, frames, step);
    if (is_fall(clip)) {
        figures[CRAFT_DESCENT] = descent_of_fall(of, frames, clip->last_frame, step);
        figures[CRAFT_SKID] = longest_drag(ctx, of, whole) / of->skin_size;
    }
}
