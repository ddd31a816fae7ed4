#include "compile/retarget/cut.h"

#include "base/sort.h"
#include "base/text.h"
#include "compile/model/take.h"

enum { SHORTEST_CYCLE = 11, LONGEST_STRIDE = 75, SHORTEST_IDLE = 45, LONGEST_IDLE = 180, LOOK_AROUND = 2 }; /* frames */
static const float LONGEST_TAKE = 3600, LONGEST_MADE_LOOP = 6, LATE_FIRST_KEY = 0.1f; /* seconds */
static const float SLOWEST_GAIT = 0.25f;                                              /* legs a second */

static const float UNLIKE = 0.22f; /* legs: standing is nearer than this to some frame of a stride, and a leap is not */

static const char cycle_words[] = "loop cycle";
static const char looping_words[] =
    "loop cycle idle walk run jog sprint trot gallop strafe swim fly flap glide crawl sneak";
static const char aloft_words[] = "fly flight flap glide hover swim";
static const char single_words[] =
    "attack punch kick slash hit death die dead start stop land enter exit turn pivot throw dodge dash getup";

typedef struct loop_span {
    uint32_t from, to;
    float cost;
} loop_span;

static float usual_step(const gesture *of)
{
    float sum = 0;
    for (uint32_t f = 1; f < of->frame_count; f++)
        sum += figure_difference(&of->frames[f - 1], &of->frames[f]);
    return sum / (float)(of->frame_count - 1);
}

static float seam_of(const gesture *of)
{
    source_frame last = of->frames[of->frame_count - 1];
    figure_move(&last, NO_TURN, v3(0, -figure_rise(of->frames, &last), 0));
    return figure_difference(of->frames, &last);
}

static bool changes_course(const gesture *of)
{
    const source_frame *last = &of->frames[of->frame_count - 1];
    return figure_turn(of->frames, last) != 0 || figure_rise(of->frames, last) != 0;
}

/* Whether the take does nothing that the cycle leaves out, such as a roll between two strides. */
static bool stands_for_whole(const gesture *of, loop_span cycle)
{
    for (uint32_t f = 0; f < of->frame_count; f++) {
        uint32_t like = cycle.from;
        while (like <= cycle.to && figure_difference(&of->frames[f], &of->frames[like]) > UNLIKE)
            like++;
        if (like > cycle.to)
            return false;
    }
    return true;
}

/* Loops are often saved without their closing frame, so the ends may lie a step apart. */
static bool is_closed(const gesture *of)
{
    return seam_of(of) <= 0.01f + 2 * usual_step(of);
}

static vec3 ground_covered(const gesture *of, uint32_t from, uint32_t to)
{
    return v3_level(v3_sub(of->frames[to].points[POINT_HIPS], of->frames[from].points[POINT_HIPS]));
}

/* The speed that the take keeps up for a good part of its length. */
static float cruising_speed(context *ctx, const gesture *of)
{
    uint32_t span = lesser_count(FRAMES_A_SECOND, of->frame_count - 1), count = of->frame_count - span;
    float *speeds = TEMP(ctx, float, count);
    for (uint32_t f = 0; f < count; f++)
        speeds[f] = v3_length(ground_covered(of, f, f + span)) / ((float)span * of->step);
    return speeds[sort_order(ctx, speeds, count)[3 * count / 4]];
}

/* Neighbouring frames count too, so that the motion and not just the pose is the same at both ends. */
static float seam_between(const gesture *of, uint32_t from, uint32_t to)
{
    uint32_t before = lesser_count(LOOK_AROUND, from), after = lesser_count(LOOK_AROUND, of->frame_count - 1 - to);
    const source_frame *a = &of->frames[from], *b = &of->frames[to];
    return (figure_difference(a, b) + figure_difference(a - before, b - before) +
            figure_difference(a + after, b + after)) /
           3;
}

static float angle_apart(float a, float b)
{
    return fabsf(angle_wrapped(a - b));
}

static float left_foot_lead(const source_frame *of, vec3 way)
{
    return v3_dot(v3_sub(of->points[POINT_ANKLE + LEFT], of->points[POINT_ANKLE + RIGHT]), way);
}

/* 0 when the second half of a stride undoes the first, as one foot's step does the other's, and up to 1. */
static float limp_of(const gesture *of, uint32_t from, uint32_t to, vec3 way)
{
    float uneven = 0, size = 0.05f;
    for (uint32_t eighth = 0; eighth < 4; eighth++) {
        float first = left_foot_lead(&of->frames[from + (to - from) * eighth / 8], way);
        float second = left_foot_lead(&of->frames[from + (to - from) * (eighth + 4) / 8], way);
        uneven += fabsf(first + second);
        size += fabsf(first) + fabsf(second);
    }
    return uneven / size;
}

/* `pace` is the speed wanted, or 0 for a cycle that stays where it is. */
static float cycle_cost(const gesture *of, const float *headings, uint32_t from, uint32_t to, float pace, bool lively)
{
    vec3 covered = ground_covered(of, from, to);
    float seconds = (float)(to - from) * of->step, speed = v3_length(covered) / seconds;
    float cost = seam_between(of, from, to) + 0.15f * angle_apart(headings[from], headings[to]);
    if (!lively)
        return (cost + 0.2f * v3_length(covered)) / sqrtf(seconds);
    /* Against how far the pose gets from its start, so that standing still is not the perfect stride. */
    cost /= 0.005f + figure_difference(&of->frames[from], &of->frames[(from + to) / 2]) +
            figure_difference(&of->frames[(3 * from + to) / 4], &of->frames[(from + 3 * to) / 4]);
    if (pace > 0)
        cost += 0.5f * limp_of(of, from, to, v3_unit(covered)) + 0.3f * fabsf(speed / pace - 1) +
                0.1f * angle_apart(arc_tangent(covered.x, covered.z), headings[from]);
    return cost + 0.03f * seconds;
}

static loop_span best_cycle(context *ctx, const gesture *of, float pace, bool lively)
{
    uint32_t last = of->frame_count - 1, longest = lively ? LONGEST_STRIDE : LONGEST_IDLE;
    uint32_t shortest = lively ? SHORTEST_CYCLE : lesser_count(SHORTEST_IDLE, greater_count(last / 2, 1));
    uint32_t stride = 1 + last / 1000; /* a long take has cycles to spare */
    float *headings = TEMP(ctx, float, of->frame_count);
    for (uint32_t f = 0; f <= last; f++)
        headings[f] = figure_heading(&of->frames[f]);
    loop_span best = {0, last, FAR};
    for (uint32_t from = 0; from + shortest <= last; from += lively ? stride : 3 * stride) {
        for (uint32_t to = from + shortest; to <= lesser_count(from + longest, last); to++) {
            if (figure_difference(&of->frames[from], &of->frames[to]) > best.cost)
                continue;
            float cost = cycle_cost(of, headings, from, to, pace, lively);
            best = cost < best.cost ? (loop_span){from, to, cost} : best;
        }
    }
    return best;
}

/* A cycle seldom lasts a whole number of frames. */
static float refine_end(context *ctx, const clip_source *who, const scene_animation *clip, cut found, float step)
{
    enum { TRIES = 9 };
    float early = found.to - step / 2, late = lesser(found.to + step / 2, clip->end), least = FAR, best = found.to;
    gesture start = gesture_sample(ctx, who, clip, found.from, found.from, 2);
    gesture ends = gesture_sample(ctx, who, clip, early, late, TRIES);
    for (uint32_t t = 0; t < TRIES; t++) {
        float gap = figure_difference(start.frames, &ends.frames[t]);
        best = gap < least ? mix(early, late, gesture_share(&ends, t)) : best;
        least = lesser(least, gap);
    }
    return best;
}

/* 1 or 0 if the request or the names say whether it loops, and else NONE. */
static uint32_t loop_as_told(const scene_animation *clip, const clip_request *request)
{
    if (request->loop != NONE)
        return request->loop;
    if (request->contact == SINEW_CONTACT_END)
        return 0;
    const char *const names[] = {request->name, clip->name};
    for (uint32_t n = 0; n < COUNT_OF(names); n++) {
        if (names_mention(names[n], cycle_words))
            return 1;
        if (names_mention(names[n], single_words))
            return 0;
        if (names_mention(names[n], looping_words))
            return 1;
    }
    return NONE;
}

/* A blow also ends as it began, but it comes to rest there. */
static bool moves_through_seam(const gesture *of)
{
    const source_frame *first = of->frames, *last = first + of->frame_count - 1;
    return lesser(figure_difference(first, first + 1), figure_difference(last, last - 1)) >= 0.5f * usual_step(of);
}

/* Whether each foot gets about as far ahead of the other as it gets behind. */
static bool strides(const gesture *of)
{
    float ahead = 0, behind = 0, heading = figure_heading(of->frames);
    vec3 front = v3(sine(heading), 0, cosine(heading));
    for (const source_frame *each = of->frames; each < of->frames + of->frame_count; each++) {
        float lead = left_foot_lead(each, front);
        ahead = greater(ahead, lead);
        behind = greater(behind, -lead);
    }
    return lesser(ahead, behind) > greater(0.3f, 0.75f * greater(ahead, behind));
}

static cut find_loop(context *ctx, const clip_source *who, const scene_animation *clip, const clip_request *request,
                     cut whole)
{
    uint32_t told = loop_as_told(clip, request);
    if (told == 0)
        return whole;
    float length = whole.to - whole.from;
    gesture all = gesture_sample(ctx, who, clip, whole.from, whole.to, 1 + clip_steps(length));
    float pace = cruising_speed(ctx, &all);
    bool still = names_mention(request->name, "idle"), travels = !still && pace > SLOWEST_GAIT;
    bool lively = travels || (!still && usual_step(&all) > 0.01f);
    /* A long capture may begin and end in the same stance without being one cycle. */
    bool long_take = travels ? all.frame_count > LONGEST_STRIDE : length > LONGEST_MADE_LOOP && seam_of(&all) > 0.002f;
    /* A turn or a climb ends in the pose that it began in, and is no loop for that. */
    bool once = changes_course(&all);
    if (is_closed(&all) && !long_take) {
        bool called_loop =
            request->loop == 1 || names_mention(request->name, cycle_words) || names_mention(clip->name, cycle_words);
        whole.loop = once ? called_loop : told == 1 || moves_through_seam(&all) || strides(&all);
        return whole;
    }
    /* A word in the file's own name for a clip, as in "idle_to_fight", is no reason to cut a loop out of it. */
    bool must_loop = request->loop == 1 || names_mention(request->name, looping_words);
    if ((!travels || once) && !must_loop)
        return whole;
    loop_span best = best_cycle(ctx, &all, travels ? pace : 0, lively);
    if (!must_loop && (best.cost > (told == 1 ? 0.5f : 0.25f) || !stands_for_whole(&all, best)))
        return whole;
    cut found = {whole.from + (float)best.from * all.step, whole.from + (float)best.to * all.step, .loop = true};
    found.to = lesser(refine_end(ctx, who, clip, found, all.step), whole.to);
    found.seconds = found.to - found.from;
    return found;
}

static void refuse_length(context *ctx, const clip_request *request, float seconds, float most)
{
    if (!(seconds <= most))
        fail(ctx, request->at, "limit.clip_length",
             "the clip from \"%s\" lasts %s seconds, and the limit is %s; cut it with \"start\" and \"end\"",
             request->path, text_number(ctx, seconds), text_number(ctx, most));
}

/* An animator's clip may snap out of its first frame too, but not from a rest pose. */
static float motion_start(context *ctx, const clip_source *who, const scene_animation *clip)
{
    float start = sampler_motion_start(who->file, clip);
    if (start == clip->start || who->file->format == FORMAT_BVH)
        return start;
    if (who->is_animal)
        return clip->start;
    pose_sampler with = sampler_make(ctx, who->file);
    joint_pose *first = TEMP(ctx, joint_pose, who->tree.joint_count);
    sampler_place(ctx, &with, clip, clip->start, first);
    return stance_stands(&who->rig, first) ? start : clip->start;
}

cut cut_choose(context *ctx, const clip_source *who, const scene_animation *clip, const clip_request *request)
{
    float start = motion_start(ctx, who, clip);
    cut chosen = {request->from > 0 ? greater(start, request->from) : start,
                  request->to > 0 ? lesser(clip->end, request->to) : clip->end};
    bool trimmed = request->from > 0 || request->to > 0;
    if (trimmed && (chosen.from >= chosen.to || request->to > clip->end + LATE_FIRST_KEY))
        fail(ctx, request->at, "clip.times",
             "the clip in \"%s\" runs from %s to %s seconds; keep \"start\" before \"end\", and both within that",
             request->path, text_number(ctx, start), text_number(ctx, clip->end));
    chosen.seconds = chosen.to - chosen.from;
    refuse_length(ctx, request, chosen.seconds, LONGEST_TAKE);
    /* Many exporters put the first key at frame 1. The clip keeps its length: a loop is stretched, not held. */
    bool starts_late = request->from <= 0 && start == clip->start && start > 0 && start < LATE_FIRST_KEY;
    chosen.seconds = starts_late ? chosen.to : chosen.seconds;
    scratch_mark mark = scratch_begin(ctx);
    chosen = find_loop(ctx, who, clip, request, chosen);
    scratch_rewind(ctx, mark);
    if (chosen.to <= chosen.from)
        chosen.seconds = 1; /* a single pose */
    else if (starts_late && !chosen.loop)
        chosen.from = 0;
    chosen.seconds = request->seconds > 0 ? request->seconds : greater(chosen.seconds, 1.0f / FRAMES_A_SECOND);
    refuse_length(ctx, request, chosen.seconds, (float)MOST_FRAMES / FRAMES_A_SECOND);
    bool aloft = chosen.loop && (names_mention(request->name, aloft_words) || names_mention(clip->name, aloft_words));
    chosen.contact = request->contact == NONE && aloft ? SINEW_CONTACT_NONE : request->contact;
    return chosen;
}
