#include "film/staging.h"

#include "base/text.h"
#include "film/mannequin.h"

/* Seconds of standing before and after a clip that plays once, and of easing between the two. */
static const float LEAD = 0.4f, TAIL = 0.5f, EASE = 0.25f;
/* The part of the picture's height that creatures may fill, clear of labels and the caption. */
static const float SAFE_TOP = 0.105f, SAFE_BOTTOM = 0.85f, SAFE_SIDE = 0.05f;
/* Times its own size: a creature that goes further in a clip would be small in a picture that held all of its way. */
static const float CHASED = 1;

typedef LIST(vec3) point_list;

static float usual_seconds(const sinew_clip *clip)
{
    float seconds = clip_seconds(clip);
    if (seconds <= 0)
        return 2;
    return lesser(clip_loops(clip) ? greater(seconds, 3) : greater(LEAD + seconds + TAIL, 1.5f), 60);
}

/* The clip is played whole and unblended, between the clips that it joins or else the idle. If it ends as it began, it
 * is played again while there is time. It does not stand about before it rises from the ground, or after it has sunk
 * into it or died. */
static pose_request play_once(const staging *in, const shot_member *who, float time)
{
    const character *body = who->part->loaded;
    const sinew_clip *clip = who->clip, *from = character_clip_at(body, clip->from),
                     *to = character_clip_at(body, clip->to);
    float seconds = clip_seconds(clip), period = LEAD + seconds + TAIL;
    bool stays = clip->contact == SINEW_CONTACT_END || (from && !to);
    bool repeats = !stays && from == to && !(from && from->speed > 0);
    float plays = repeats ? floorf((float)in->frame_count / FRAMES_A_SECOND / period) : 1;
    float done = lesser(floorf(time / period), greater(plays - 1, 0));
    float within = time - done * period - lesser(LEAD, greater((float)in->frame_count / FRAMES_A_SECOND - seconds, 0));
    pose_request how = {.now = {clip, clamp(within, 0, seconds)}, .before = {character_standing(body).clip, time}};
    const sinew_clip *joined = within > 0 ? to : from;
    float outside = within - how.now.time;
    if (clip_loops(joined))
        how.before = (clip_time){joined, fraction(outside / joined->seconds) * joined->seconds};
    bool holds = (joined && !clip_loops(joined)) ||
                 (within > 0 ? stays || who->under.ends_buried : who->under.starts_buried || (to && !from));
    if (how.before.clip && !holds)
        how.lingering = smoothstep(0, EASE, fabsf(outside));
    course gone = course_after(clip_laps(clip, (uint32_t)done), clip_course(how.now));
    if (clip_loops(joined))
        gone = course_after(gone, (course){v3_scale(v3_load(joined->velocity), outside)});
    how.position = gone.travel;
    how.heading = gone.heading;
    return how;
}

pose_request staging_pose(const staging *in, const shot_member *who, float time)
{
    pose_request how = {.now =
                            in->plan->hold >= 0 ? clip_frame(who->clip, in->plan->hold) : (clip_time){who->clip, time}};
    course gone = clip_course(how.now);
    how.position = in->plan->hold >= 0 ? v3(0, gone.travel.y, 0) : gone.travel;
    how.heading = gone.heading;
    if (in->plan->hold < 0 && who->clip && who->clip->travel && !clip_loops(who->clip))
        how = play_once(in, who, time);
    how.recorded = who->recorded;
    how.position = v3_add(how.position, who->start);
    how.position.y += who->under.altitude;
    return how;
}

vec3 staging_followed(const staging *in, float time)
{
    if (in->chases)
        return v3_level(play_once(in, in->members, time).position);
    if (!in->plan->recorded)
        return v3_scale(in->drift, time);
    vec3 sum = v3(0, 0, 0);
    for (uint32_t i = 0; i < in->plan->roles.count; i++)
        sum = v3_add(sum, recording_followed(in->plan->recorded[i],
                                             in->plan->hold >= 0 ? in->plan->hold / FRAMES_A_SECOND : time));
    return v3_scale(sum, 1 / (float)in->plan->roles.count);
}

vec3 staging_label_anchor(const shot_member *who, const pose_request *how)
{
    const bounds *box = &who->part->loaded->standing;
    return v3(how->position.x + (box->low.x + box->high.x) / 2, who->top + 0.04f * v3_most(bounds_size(*box)),
              how->position.z + (box->low.z + box->high.z) / 2);
}

static image make_label(context *ctx, font *face, const char *name, float health)
{
    pen lettering = {face, 17, INK_WHITE};
    const char *text = pen_shorten(ctx, &lettering, name, 220);
    float text_width = pen_width(&lettering, text);
    int width = (int)greater(text_width + 20, 104);
    image label = canvas_new(ctx, (uint32_t)width, 36, INK_NIGHT);
    canvas_write(ctx, &label, &lettering, ((float)width - text_width) / 2, 4, text);
    canvas_fill(&label, (rectangle){5, 25, width - 10, 6}, (ink){62, 40, 42, 255});
    canvas_fill(&label, (rectangle){5, 25, (int)((float)(width - 10) * health), 6}, (ink){224, 56, 48, 255});
    return label;
}

static void choose_clips(context *ctx, font *face, staging *in)
{
    const shot *plan = in->plan;
    float seconds = 0;
    for (uint32_t i = 0; i < plan->roles.count; i++) {
        const role *part = plan->roles.items[i];
        const sinew_clip *clip = plan->clip ? character_clip(ctx, part->loaded, plan->clip, plan->clip_at)
                                            : character_standing(part->loaded).clip;
        if (plan->recorded) {
            recording_bind(ctx, plan->recorded[i], &part->loaded->body);
            clip = &plan->recorded[i]->clip;
        }
        float last = clip_last_frame(clip);
        if (plan->hold > last)
            fail(ctx, plan->at, "shots.range", "hold is past the end of this clip of %s; give a frame from 0 to %s",
                 part->name, text_number(ctx, last));
        in->members[i] = (shot_member){part, clip, plan->recorded ? plan->recorded[i] : NULL,
                                       .label = make_label(ctx, face, part->label, plan->health)};
        in->members[i].under = footing_of(ctx, part->loaded, clip);
        seconds = greater(seconds, plan->hold >= 0  ? 2
                                   : plan->recorded ? lesser(clip_seconds(clip), 600)
                                                    : usual_seconds(clip));
        in->chases = plan->roles.count == 1 && plan->hold < 0 && !plan->figure && !plan->blocks.count && clip &&
                     !clip_loops(clip) &&
                     v3_length(v3_level(clip_travel((clip_time){clip, clip->seconds}))) >
                         CHASED * v3_most(bounds_size(part->loaded->standing));
        if (clip_loops(clip) && plan->hold < 0 && clip_course((clip_time){clip, clip->seconds}).heading == 0)
            in->drift = v3_step(in->drift, clip_travel((clip_time){clip, clip_seconds(clip)}),
                                1 / (clip_seconds(clip) * (float)plan->roles.count));
    }
    seconds = plan->seconds > 0 ? plan->seconds : seconds;
    in->frame_count = greater_count((uint32_t)(seconds * FRAMES_A_SECOND + 0.5f), 1);
    if (plan->still_at > seconds)
        fail(ctx, plan->at, "shots.range", "still_at is past the end of the shot; give a second from 0 to %s",
             text_number(ctx, seconds));
}

/* The member's outermost points over the whole shot, in the axes of `view` and as the following camera sees them.
 * They stand in for its every vertex in every frame. */
static point_list outline_of(context *ctx, const staging *in, const shot_member *who, const affine *view)
{
    enum { TURNS = 8, LEANS = 5, DIRECTIONS = TURNS * LEANS, MOST_SAMPLES = 90 };
    static const float leans[LEANS] = {-3, -0.3f, 0.15f, 0.5f, 3};
    vec3 directions[DIRECTIONS];
    float reaches[DIRECTIONS];
    point_list points = {NEW(ctx, vec3, DIRECTIONS), DIRECTIONS, DIRECTIONS};
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        float turn = 2 * PI * (float)(i % TURNS) / TURNS;
        directions[i] = v3(cosine(turn), sine(turn), leans[i / TURNS]);
        reaches[i] = -FAR;
    }
    uint32_t samples = in->plan->hold >= 0 ? 1 : lesser_count(in->frame_count, MOST_SAMPLES);
    for (uint32_t sample = 0; sample < samples; sample++) {
        float time = (float)(sample * (in->frame_count - 1)) / (float)greater_count(samples - 1, 1) / FRAMES_A_SECOND;
        pose_request how = staging_pose(in, who, time);
        how.position = v3_sub(how.position, staging_followed(in, time));
        character_pose(ctx, who->part->loaded, &how);
        const figure *shape = &who->part->loaded->shape;
        for (uint32_t i = 0; i < shape->vertices.count; i++) {
            vec3 p = affine_local(view, footing_seen(who->under, shape->vertices.items[i].position));
            for (uint32_t j = 0; j < DIRECTIONS; j++)
                if (v3_dot(p, directions[j]) > reaches[j]) {
                    reaches[j] = v3_dot(p, directions[j]);
                    points.items[j] = p;
                }
        }
    }
    return points;
}

/* Stands the members in a row across the view, the figure last, and gives the points that must be seen. */
static point_list line_up(context *ctx, staging *in, const affine *view, float unit)
{
    point_list all = {0};
    float gap = 0.32f * unit, edge = -gap, first_edge = 0;
    for (uint32_t i = 0; i < in->plan->roles.count; i++) {
        shot_member *who = &in->members[i];
        point_list own = outline_of(ctx, in, who, view);
        bounds box = bounds_of(own.items, own.count);
        float shift = in->plan->compares || in->plan->recorded || !i ? 0 : edge + gap - box.low.x;
        first_edge = i ? lesser(first_edge, box.low.x + shift) : box.low.x;
        edge = i ? greater(edge, box.high.x + shift) : box.high.x;
        who->start = v3_scale(view->x, shift);
        who->top = box.high.y;
        for (uint32_t j = 0; j < own.count; j++)
            *PUSH(ctx, all) = v3_step(own.items[j], AXIS_X, shift);
    }
    float beside = edge + gap + MANNEQUIN_WIDTH / 2;
    for (uint32_t i = 0; in->plan->figure && i < 2; i++)
        *PUSH(ctx, all) = v3(beside + MANNEQUIN_WIDTH / 2, (float)i * MANNEQUIN_HEIGHT, 0.15f);
    /* A line is centred on the origin; a creature alone stays there, so that blocks can be placed round it. */
    float middle =
        in->plan->roles.count > 1 && !in->plan->compares && !in->plan->recorded ? (first_edge + edge) / 2 : 0;
    for (uint32_t i = 0; i < in->plan->roles.count; i++)
        in->members[i].start = v3_step(in->members[i].start, view->x, -middle);
    for (uint32_t i = 0; i < all.count; i++)
        all.items[i] = affine_point(view, v3_step(all.items[i], AXIS_X, -middle));
    vec3 halfway = v3_scale(v3(in->drift.x, 0, in->drift.z), (float)in->frame_count / FRAMES_A_SECOND / 2);
    if (in->plan->figure)
        in->mannequin = mannequin_make(ctx, v3_step(halfway, view->x, beside - middle), in->plan->angle / 2);
    return all;
}

static bounds seen_bounds(const camera *lens, const point_list *points)
{
    bounds box = NO_BOUNDS;
    for (uint32_t i = 0; i < points->count; i++)
        box = bounds_with(box, camera_project(lens, points->items[i]));
    return box;
}

/* A camera at `eye`, tilted until the points are in the middle of the safe part of the picture. */
static camera tilt_to(const shot *plan, vec3 eye, float degrees, const point_list *points)
{
    camera lens = {0};
    float low = -80, high = 80, aspect = (plan->compares ? 0.5f : 1) * FILM_WIDTH / FILM_HEIGHT;
    for (uint32_t step = 0; step < 16; step++) {
        float pitch = (low + high) / 2;
        lens = camera_facing(plan->angle, pitch, degrees, aspect);
        lens.frame.origin = eye;
        bounds seen = seen_bounds(&lens, points);
        *(seen.low.y + seen.high.y > SAFE_TOP + SAFE_BOTTOM ? &low : &high) = pitch;
    }
    return lens;
}

/* Searches for the least distance that shows everything or, if the shot fixes the distance, for the narrowest lens. */
static camera frame_points(const shot *plan, const affine *view, const point_list *points, float unit)
{
    bounds across = NO_BOUNDS;
    for (uint32_t i = 0; i < points->count; i++)
        across = bounds_with(across, affine_local(view, points->items[i]));
    float size = v3_length(bounds_size(across));
    float usual_eye = greater(lesser(1.6f * unit, 0.85f * across.high.y), 0.36f * size * (size < 3 * unit ? 1 : 0.5f));
    float eye_height = plan->eye_height > 0 ? plan->eye_height : usual_eye;
    float low = 0, high = 1;
    camera lens = {0};
    for (uint32_t step = 0; step <= 18; step++) {
        float share = step < 18 ? (low + high) / 2 : high;
        float distance = plan->distance > 0 ? plan->distance : across.high.z + share * (30 * size + eye_height);
        float fitted = plan->distance > 0 ? mix(12, 80, share) : 34;
        vec3 eye = affine_point(view, v3((across.low.x + across.high.x) / 2, eye_height, distance));
        lens = tilt_to(plan, eye, plan->lens > 0 ? plan->lens : fitted, points);
        bounds seen = seen_bounds(&lens, points);
        bool fits = seen.low.z > 0 && seen.low.y >= SAFE_TOP && seen.high.y <= SAFE_BOTTOM && seen.low.x >= SAFE_SIDE &&
                    seen.high.x <= 1 - SAFE_SIDE;
        *(fits ? &high : &low) = share;
    }
    return lens;
}

/* The room grows or shrinks only for creatures far from a person's size. */
static float unit_for(const shot *plan)
{
    float largest = 0;
    for (uint32_t i = 0; i < plan->roles.count; i++)
        largest = greater(largest, v3_most(bounds_size(plan->roles.items[i]->loaded->standing)));
    return plan->figure ? 1 : largest / clamp(largest, 0.7f, 6);
}

staging staging_make(context *ctx, font *face, const shot *plan)
{
    staging made = {.plan = plan, .members = NEW(ctx, shot_member, plan->roles.count)};
    choose_clips(ctx, face, &made);
    affine view = camera_facing(plan->angle, 0, 1, 1).frame;
    float unit = unit_for(plan);
    point_list points = line_up(ctx, &made, &view, unit);
    made.lens = frame_points(plan, &view, &points, unit);
    made.subject = bounds_of(points.items, points.count);
    const terrain *land = plan->recorded && plan->recorded[0]->land.heights ? &plan->recorded[0]->land : NULL;
    for (uint32_t round = 0; land && plan->eye_height == 0 && round < 2; round++) {
        shot raised = *plan;
        vec3 eye = made.lens.frame.origin;
        raised.eye_height =
            eye.y + recording_needed_rise(plan->recorded[0], eye, 0.45f * v3_most(bounds_size(made.subject)));
        made.lens = frame_points(&raised, &view, &points, unit);
    }
    bounds open = bounds_with(made.subject, made.lens.frame.origin);
    const bounds around = open;
    for (uint32_t frame = 0; frame <= made.frame_count; frame++) {
        vec3 way = staging_followed(&made, (float)frame / FRAMES_A_SECOND);
        open = bounds_with(bounds_with(open, v3_add(around.low, way)), v3_add(around.high, way));
    }
    /* A swimmer may dip below y = 0 and has the floor lowered for it. Any other creature that does is seen to. */
    bool swims = false;
    for (uint32_t i = 0; i < plan->roles.count; i++)
        swims |= made.members[i].under.afloat;
    open.low.y = swims ? open.low.y - 0.05f * unit : 0;
    made.set = set_build(ctx, plan, open, unit);
    made.set.land = land;
    return made;
}
