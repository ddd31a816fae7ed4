#include "compile/motion/fall.h"

#include "anim/ragdoll.h"
#include "base/text.h"
#include "compile/motion/balance.h"
#include "compile/motion/gear_goals.h"
#include "compile/motion/joints.h"
#include "compile/motion/legs.h"

#include <string.h>

/* Times are in beats: the square root of the body's size over gravity, which is 0.42 s for a person. */
static const float FLESH_GIVE = 0.008f; /* of its size, by which a body sinks in as it lands */
static const float LONGEST_STEP = 0.035f;
static const float FADING = 0.8f;       /* after the landing, until the muscles are limp */
static const float SETTLING = 2;        /* the same, until what still rolls or rocks is brought to rest */
static const float GUIDE_RATE = 11;     /* radians a beat, at which the hips are drawn to the way that the clip falls */
static const float LAST_GUIDE = 0.1f;   /* of that pull, after the landing, so that a round body does not roll on */
static const float DRAG = 25;           /* for each beat, on a body that is being brought to rest */
static const float THUD = 0.2f;         /* of that, from the landing on: flesh does not bounce or tumble */
static const float LAST_DRAG = 12;      /* times that, as the clip ends, since a game holds its last frame */
static const float GUIDE_LEVER = 0.15f; /* of the body's size, at which both of those turn a bone */
static const float SNAP = 1.4f;         /* of gravity: makes up for what the implicit steps and the dampers take */
static const float TOPPLING = 1.15f;    /* of gravity, at which the clip comes down, to keep ahead of the body */
static const float MOST_HASTE = 3.2f;   /* times its own pace, at which the clip is played to keep up with that */
static const float LIMP_SLIPPERINESS = 0.75f;             /* so that no dead leg stands on its friction */
static const float LANDED = 0.06f;                        /* of the whole drop, over where it ends */
static const float LINGERING = 0.12f;                     /* of its fastest: a descent that is slower has not begun */
static const float SUNKEN_CLAW = 0.008f, AT_REST = 1e-5f; /* of the body's size */
/* Against a held thing: for each unit of the body's mass; and of its size, the most that one step pushes it out. */
static const float FLESH_HARDNESS = 2, EASING_OUT = 0.01f;
static const float TOPPLING_GEAR = 0.004f; /* of the body's weight at the lever of its size, once it has landed */
static const float LADEN_TONE = 8;         /* of an arm that holds something, which must not end under the body */
static const float LIVING_TONE = 12, CURLED_TONE = 10, BRACED_TONE = 22;
static const float DAZED = 0.6f;          /* how alive a body stays that is to get up again */
static const float BUCKLING = 0.3f;       /* of the living tone, in legs that have given way */
static const float FOLLOW_THROUGH = 0.6f; /* of what a blow does to muscles of that tone */

typedef struct falling {
    const character *who;
    solver solver;
    ragdoll doll;
    pose now, clip; /* the ragdoll, and the clip at this moment */
    affine *matrices;
    floor_levels levels;
    float beat, guide, drag;
    float stirring;           /* 0 to 1: how far a body that is only knocked down has its head again */
    uint32_t steps;           /* in a frame */
    rigid guides[MOST_BONES]; /* the clip, placed */
} falling;

/* What holds a dead joint. A back stays nearly as it is, and the rest drops until it lies on something. */
static float limp_tone(const body *of, const bone *each)
{
    if (each->limb == NONE)
        return each->kind == BONE_SPINE                                                ? 2.5f
               : of->bones[each->parent].kind == BONE_SPINE && each->kind == BONE_HEAD ? 6
                                                                                       : 0.45f;
    const limb *own = &of->limbs[each->limb];
    if (each->kind == BONE_GIRDLE || of->bones[of->bones[limb_root(own)].parent].kind == BONE_HEAD)
        return 5;
    /* A membrane or feathers brace a wing. */
    if (limb_has_mode(own, "flight"))
        return each == &of->bones[own->first] ? 0.8f : 4;
    return own->role == SINEW_TAIL ? 0.2f : each->kind == BONE_SEGMENT ? 0.3f : 1.2f;
}

static bool is_neck_or_head(const bone *each)
{
    return each->kind == BONE_NECK || each->kind == BONE_HEAD;
}

static bool is_laden(const character *who, uint32_t l)
{
    bool laden = false;
    for (const gear_held *thing = who->gear.held.items; thing < LIST_END(who->gear.held); thing++)
        laden |= l == thing->first.limb;
    return laden;
}

static void meet_floor(void *data, uint32_t b, vec3 point, float depth)
{
    ragdoll_contact(data, b, point, AXIS_Y, depth);
}

static void meet_flesh(void *data, solver_contact contact)
{
    ragdoll *doll = data;
    contact.depth = lesser(contact.depth, EASING_OUT * doll->solver->rig->size);
    contact.weight = FLESH_HARDNESS * doll->mass / square(doll->step);
    solver_push(doll->solver, contact);
}

static void touch(ragdoll *doll, void *data)
{
    falling *work = data;
    solver *in = &work->solver;
    character_skin(work->who, in->pose, in->placed, work->matrices);
    (void)character_touch(work->who, work->matrices, &work->levels, in->margin, meet_floor, doll);
    gear_goals_touch(work->who, in, meet_flesh, doll);
    gear_goals_topple(work->who, in,
                      lesser(work->drag / THUD, 1) * TOPPLING_GEAR * doll->mass * square(in->rig->size / work->beat));
    float guiding = work->guide * square(GUIDE_RATE / work->beat), drag = work->drag * DRAG / (work->beat * doll->step);
    /* These act on each bone by its own mass, and so strain no joint. How fast it comes down is left to gravity. */
    for (uint32_t b = HIPS_BONE; b < in->rig->bone_count; b++) {
        const solid *flesh = &doll->flesh.solids[b];
        float guide = in->rig->bones[b].limb == NONE ? guiding : 0;
        if (flesh->mass <= 0 || guide + drag <= 0 || (work->stirring > 0 && is_neck_or_head(&in->rig->bones[b])))
            continue;
        vec3 at = posed_point(in->rig, in->placed, b, flesh->centre);
        float share = guide / (guide + drag), weight = (guide + drag) * flesh->mass;
        vec3 wanted = v3_mix(rigid_point(doll->bones[b].last, v3_sub(flesh->centre, in->rig->bones[b].start)),
                             posed_point(in->rig, work->guides, b, flesh->centre), share);
        solver_pull_level(in, b, at, v3_sub(wanted, at), weight);
        solver_aim(in, b, quat_blend(doll->bones[b].last.turn, work->guides[b].turn, share),
                   weight * square(GUIDE_LEVER * in->rig->size));
    }
}

/* The ragdoll starts in a frame of the take, moving as the take does into it. */
static falling *begin(context *ctx, const character *who, uint32_t which, const take *from, uint32_t first,
                      float gravity)
{
    const body *of = who->body;
    falling *work = TEMP(ctx, falling, 1);
    *work = (falling){who,
                      joints_make_solver(ctx, who, which),
                      .now = pose_clone(ctx, of, &from->frames[first]),
                      pose_make(ctx, of),
                      TEMP(ctx, affine, of->bone_count),
                      {TEMP(ctx, float, of->bone_count), TEMP(ctx, float, of->bone_count)},
                      sqrtf(of->size / gravity)};
    work->steps = (uint32_t)clamp(ceilf(take_time(from, 1) / (LONGEST_STEP * work->beat)), 1, 12);
    work->solver.pose = &work->now;
    work->doll = (ragdoll){&work->solver,
                           who->flesh,
                           TEMP(ctx, clearance_pair, who->flesh.pair_count),
                           TEMP(ctx, ragdoll_bone, of->bone_count),
                           gravity,
                           .step = take_time(from, 1) / (float)work->steps,
                           .data = work};
    work->doll.flesh.due = TEMP(ctx, float, who->flesh.pair_count);
    rigid earlier[MOST_BONES];
    pose_blend(of, &from->frames[first], &from->frames[first - (first > 0)], 1 / (float)work->steps, &work->clip);
    if (work->solver.floating == NONE) {
        work->clip.shift = v3_add(work->clip.shift, work->clip.travel);
        work->now.shift = v3_add(work->now.shift, work->now.travel);
    }
    pose_place(of, &work->clip, earlier);
    pose_place(of, &work->now, work->solver.placed);
    ragdoll_begin(&work->doll, &work->clip, earlier);
    return work;
}

/* One step toward the clip at a frame that may be a fraction. `alive` runs from 1 to 0. */
static float step_to(falling *work, const pose *frames, uint32_t count, float frame, float tone, float alive)
{
    const body *of = work->who->body;
    uint32_t whole = lesser_count((uint32_t)frame, count - 2);
    pose_blend(of, &frames[whole], &frames[whole + 1], lesser(frame - (float)whole, 1), &work->clip);
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const bone *each = &of->bones[b];
        const limb_goal *goal = each->limb == NONE ? &(limb_goal){0} : &work->clip.goals[each->limb];
        work->doll.bones[b].muscle = work->clip.turns[b];
        bool leg = is_in_leg(of, b);
        work->doll.bones[b].tone = limp_tone(of, each) + (leg ? BUCKLING : 1) * tone * square(alive) +
                                   CURLED_TONE * goal->carried * (leg ? 1 - goal->slack : 1) +
                                   (is_neck_or_head(each) ? work->stirring * LIVING_TONE : 0);
        work->doll.bones[b].tone += is_laden(work->who, each->limb) ? LADEN_TONE : 0;
        work->doll.bones[b].slipperiness =
            leg || (each->limb != NONE && limb_has_mode(&of->limbs[each->limb], "flight")) ? LIMP_SLIPPERINESS : 0;
        /* A butt that stuck in the floor would prop the body up. */
        work->doll.bones[b].slipperiness = each->kind == BONE_SOCKET ? 1 : work->doll.bones[b].slipperiness;
        if (!work->solver.joints[b].free)
            work->now.turns[b] = work->clip.turns[b];
    }
    if (work->guide > 0)
        pose_place(of, &work->clip, work->guides);
    if (work->solver.floating == NONE)
        work->now.shift = v3_add(work->clip.shift, work->clip.travel);
    return ragdoll_step(&work->doll);
}

static pose *copy_frames(context *ctx, const body *of, const take *from)
{
    pose *frames = take_make_in(ctx, &ctx->scratch, of, from->name, from->seconds).frames;
    for (uint32_t f = 0; f < from->frame_count; f++)
        pose_blend(of, &from->frames[f], &from->frames[f], 0, &frames[f]);
    return frames;
}

typedef struct descent {
    uint32_t release, landing; /* frames of the clip */
    float gravity;
    float *arrivals; /* for each of its frames, the frame at which a body that really falls gets there */
} descent;

static descent time_last_descent(context *ctx, const character *who, const take *in)
{
    uint32_t last = in->frame_count - 1, landing = last, release;
    float *heights = TEMP(ctx, float, in->frame_count), top = -FAR, fastest = 0, frame = take_time(in, 1);
    for (uint32_t f = 0; f <= last; f++) {
        heights[f] = balance_centre(who, &in->frames[f]).y;
        top = greater(top, heights[f]);
    }
    while (landing > 1 && heights[landing - 1] < mix(heights[last], top, LANDED) &&
           in->frames[landing - 1].lie >= in->frames[last].lie)
        landing--;
    for (release = landing - 1; release > 0; release--) {
        float speed = heights[release - 1] - heights[release];
        fastest = greater(fastest, speed);
        if (speed <= LINGERING * fastest && (in->frames[release].lie <= 0 || release + 1 < landing / 2))
            break;
    }
    /* A clip that is too short for a real fall gets a stronger gravity. One with little to fall keeps its own time. */
    float drop = greater(heights[release] - heights[landing], 0), left = in->seconds - take_time(in, release);
    descent made = {release, landing,
                    greater(who->gravity, 8 * greater(drop, 0.1f * who->body->size) / (TOPPLING * square(left))),
                    TEMP(ctx, float, in->frame_count)};
    float pull = TOPPLING * made.gravity * square(frame), timed = smoothstep(0.02f, 0.08f, drop / who->body->size);
    float speed = release ? greater(heights[release - 1] - heights[release], 0) : 0;
    for (uint32_t f = 1; f <= last; f++) {
        float faster = sqrtf(square(speed) + 2 * pull * greater(heights[f - 1] - heights[f], 0));
        bool falls = f > release && f <= landing;
        made.arrivals[f] =
            made.arrivals[f - 1] + (falls ? mix(1, greater((faster - speed) / pull, 1 / MOST_HASTE), timed) : 1);
        speed = falls ? faster : speed;
    }
    return made;
}

/* A game brings a flier down as it really falls, and leaves the last of the way to the clip. */
static void travel_with_fall(uint32_t release, take *to)
{
    pose *first = &to->frames[release], *last = &to->frames[to->frame_count - 1];
    float height = first->travel.y - last->travel.y, drop = first->shift.y - last->shift.y;
    float share = height < drop ? (1 + height / drop) / 2 : 1;
    for (pose *frame = first + 1; height > 0 && frame < last; frame++)
        frame->travel.y =
            greater(frame[-1].travel.y + share * lesser(frame->shift.y - frame[-1].shift.y, 0), last->travel.y);
}

/* A long lever, such as a wing's tip, can pass through the floor within one step, before it has been felt. */
static float depth_past_give(const character *who, const pose *frame)
{
    affine matrices[MOST_BONES];
    pose_skin(who->body, frame, matrices);
    return greater(-character_lowest(who, matrices, ~0U, NONE).height - FLESH_GIVE * who->body->size, 0);
}

void fall_to_floor(context *ctx, const character *who, take *to)
{
    scratch_mark mark = scratch_begin(ctx);
    const body *of = who->body;
    const descent last = time_last_descent(ctx, who, to);
    const pose *clip = copy_frames(ctx, of, to);
    falling *work = begin(ctx, who, JOINTS_ALL, to, last.release, last.gravity);
    uint32_t passed = last.release;
    work->doll.falling = SNAP;
    work->doll.touch = touch;
    /* A body that is to move again lies as the next clip will need it. */
    work->levels.roots = FAR;
    for (uint32_t b = 0; b < of->bone_count; b++) {
        bool lifted = to->goes_to && (of->bones[b].limb == NONE ? who->leg_count > 0 : character_lifts(of, b));
        work->levels.skin[b] = lifted ? PASSING_HEIGHT * of->size : 0;
        work->levels.claws[b] = (lifted ? PASSING_HEIGHT : -SUNKEN_CLAW) * of->size;
    }
    for (uint32_t f = last.release + 1; f < to->frame_count; f++) {
        for (uint32_t step = work->steps; step-- > 0;) {
            context_heed_cancel(ctx);
            float frame = (float)f - (float)step / (float)work->steps;
            float since = (frame - last.arrivals[last.landing]) * take_time(to, 1) / work->beat;
            work->guide = greater(square(smoothstep(FADING / 2, -FADING / 8, since)),
                                  LAST_GUIDE * smoothstep(SETTLING, FADING, since));
            float left = ((float)(to->frame_count - 1) - frame) * take_time(to, 1) / work->beat;
            work->drag = THUD * smoothstep(-FADING / 4, 0, since) + smoothstep(SETTLING / 2, SETTLING, since) +
                         LAST_DRAG * smoothstep(0, FADING, since) * square(smoothstep(FADING, 0, left));
            while (passed + 2 < to->frame_count && last.arrivals[passed + 1] < frame)
                passed++;
            frame =
                (float)passed + (frame - last.arrivals[passed]) / (last.arrivals[passed + 1] - last.arrivals[passed]);
            work->stirring = to->goes_to ? smoothstep(FADING / 2, FADING, since) : 0;
            float alive = greater(smoothstep(FADING, -FADING / 2, since), to->goes_to ? DAZED : 0);
            /* A body that has all but stopped can take a frame in one step. */
            if (step_to(work, clip, to->frame_count, frame, LIVING_TONE, alive) < AT_REST * of->size &&
                since > SETTLING && !to->goes_to)
                break;
        }
        pose *frame = &to->frames[f];
        const pose keyed = *frame;
        pose_blend(of, &work->clip, &work->clip, 0, frame);
        memcpy(frame->turns, work->now.turns, of->bone_count * sizeof *frame->turns);
        frame->shift = work->now.shift;
        frame->shift.y += depth_past_give(who, frame);
        frame->travel = keyed.travel;
        frame->heading = keyed.heading;
        for (uint32_t l = 0; l < of->limb_count; l++)
            frame->goals[l] = (limb_goal){.foot = NO_TURN, .toes = NO_TURN, .free = 1, .carried = 1};
    }
    travel_with_fall(last.release, to);
    for (sinew_event *event = to->events.items; event < LIST_END(to->events); event++) {
        float frame = roundf(last.arrivals[(uint32_t)roundf(event->time / take_time(to, 1))]);
        float sooner = event->time - take_time(to, lesser_count((uint32_t)frame, to->frame_count - 1));
        event->time = take_time(to, lesser_count((uint32_t)frame, to->frame_count - 1));
        event->start = event->end > 0 ? greater(event->start - sooner, 0) : 0;
        event->end = event->end > 0 ? lesser(event->end - sooner, to->seconds) : 0;
    }
    scratch_rewind(ctx, mark);
}

void fall_through_blow(context *ctx, const character *who, take *to)
{
    const body *of = who->body;
    uint32_t first = to->struck ? 0 : NONE, last = to->frame_count - 1;
    for (const sinew_event *event = to->events.items; event < LIST_END(to->events); event++)
        if (text_equal(event->name, "blow"))
            first = lesser_count(first, (uint32_t)roundf(event->time / take_time(to, 1)));
    if (to->loop || to->contact == SINEW_CONTACT_END || first >= last)
        return;
    scratch_mark mark = scratch_begin(ctx);
    const pose *clip = copy_frames(ctx, of, to);
    /* Wings and fins keep their stroke, and a back that lies on the floor is held by it. */
    bool aloft = to->contact == SINEW_CONTACT_NONE;
    uint32_t shaken =
        JOINTS_NECKS | (aloft ? 0 : JOINTS_ARMS) | (aloft || who->leg_count || of->soft ? JOINTS_BACK : 0);
    falling *work = begin(ctx, who, shaken, to, first, who->gravity);
    work->doll.flesh.pair_count = 0;
    /* It ends before the muscles ring. */
    last = lesser_count(last, first + 2 + (uint32_t)(work->beat / take_time(to, 1)));
    for (uint32_t f = first + 1; f < last; f++) {
        context_heed_cancel(ctx);
        for (uint32_t step = work->steps; step-- > 0;)
            (void)step_to(work, clip, to->frame_count, (float)f - (float)step / (float)work->steps, BRACED_TONE, 1);
        float share = FOLLOW_THROUGH * smoothstep((float)last, mix((float)first, (float)last, 0.2f), (float)f);
        for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
            if (!is_laden(who, of->bones[b].limb)) /* whose keys have the weight of what it holds */
                to->frames[f].turns[b] = quat_blend(clip[f].turns[b], work->now.turns[b], share);
    }
    scratch_rewind(ctx, mark);
}
