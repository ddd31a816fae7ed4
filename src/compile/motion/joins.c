#include "compile/motion/joins.h"

#include "base/text.h"
#include "compile/motion/footwork.h"
#include "compile/motion/joints.h"
#include "compile/motion/kin.h"
#include "compile/motion/legs.h"

#include <string.h>

static const float FADE = 0.3f, LONGEST_FADE = 14;             /* of the clip; and in frames, for a person */
static const float CLOSING_FRAMES = 4, CLOSING_SPEED = 0.012f; /* the fewest; and in sizes of the body a frame */
/* Between the hips of two poses that are not both standing, or both lying one way up; the second in leg lengths. */
static const float WIDEST_JOIN = 75 * DEGREE, DEEPEST_JOIN = 0.45f;
static const float SAME_PLACE = 0.002f; /* of the body's size: a foot that is no further off need not step */

static uint32_t index_of(const motion_spec *of, const char *name)
{
    const clip_choice *found = name ? FIND(of->clips, name) : NULL;
    return found ? (uint32_t)(found - of->clips.items) : NONE;
}

/* A clip that comes from this one does the matching, so that getting up starts however a fall has ended. */
static uint32_t find_depth(const motion_spec *of, uint32_t index, uint32_t *depths)
{
    if (depths[index] != NONE)
        return depths[index];
    const clip_choice *own = &of->clips.items[index];
    uint32_t before = index_of(of, own->comes_from), after = index_of(of, own->goes_to), depth = 0;
    depths[index] = 0; /* which breaks a circle */
    if (before != NONE)
        depth = find_depth(of, before, depths) + 1;
    if (after != NONE && index_of(of, of->clips.items[after].comes_from) != index)
        depth = greater_count(depth, find_depth(of, after, depths) + 1);
    return depths[index] = depth;
}

uint32_t *joins_depths(context *ctx, const motion_spec *of)
{
    uint32_t *depths = TEMP(ctx, uint32_t, of->clips.count);
    for (uint32_t i = 0; i < of->clips.count; i++)
        depths[i] = NONE;
    for (uint32_t i = 0; i < of->clips.count; i++)
        (void)find_depth(of, i, depths);
    return depths;
}

joins joins_of_clip(const character *who, const uint32_t *depths, const take *takes, uint32_t index)
{
    const clip_choice *own = &who->of.spec->clips.items[index];
    const clip_spec *clip = source_clip(who, own);
    uint32_t before = index_of(who->of.spec, own->comes_from), after = index_of(who->of.spec, own->goes_to);
    joins made = {before != NONE && depths[before] < depths[index] ? &takes[before] : NULL,
                  after != NONE && depths[after] < depths[index] ? &takes[after] : NULL};
    if (clip && !clip->between.count)
        made.change = (vec2){clip->change.x / clip->frames, clip->change.y / clip->frames};
    return made;
}

/* One end of the take, and the pose that it must have. */
typedef struct join {
    const take *other;
    const pose *theirs;
    uint32_t frame;
} join;

static join join_at(const joins *with, const take *own, bool is_start)
{
    const take *other = is_start ? with->before : with->after;
    return (join){other, !other ? NULL : &other->frames[is_start && !other->loop ? other->frame_count - 1 : 0],
                  is_start ? 0 : own->frame_count - 1};
}

static bool is_unlike(const character *who, const take *own, join end)
{
    const pose *ours = &own->frames[end.frame];
    return end.other && (quat_angle(ours->turns[HIPS_BONE], end.theirs->turns[HIPS_BONE]) > WIDEST_JOIN ||
                         fabsf(ours->shift.y - end.theirs->shift.y) > DEEPEST_JOIN * who->leg_length);
}

void joins_drop_unlike(const character *who, const clip_choice *choice, const joins *with, take *to)
{
    if (!origin_has(&choice->from, "from") && is_unlike(who, to, join_at(with, to, true)))
        to->comes_from = NULL;
    if (!origin_has(&choice->from, "to") && is_unlike(who, to, join_at(with, to, false)))
        to->goes_to = NULL;
}

static float share_near(join end, uint32_t f, float frames)
{
    return smoothstep(greater(frames, 1), 0, fabsf((float)f - (float)end.frame));
}

static float share_of(const character *who, const joins *with, const take *own, join end, uint32_t f)
{
    float last = (float)(own->frame_count - 1);
    if (with->change.y <= with->change.x)
        return share_near(end, f, lesser(FADE * last, LONGEST_FADE * who->pace));
    float changed = smoothstep(with->change.x, with->change.y, (float)f / last);
    return end.frame ? changed : 1 - changed;
}

static bool is_among(const body *of, uint32_t b, uint32_t which)
{
    uint32_t l = of->bones[b].limb;
    return which & (l != NONE && limb_is_extra(&of->limbs[l]) ? JOINTS_EXTRA : JOINTS_LEGS);
}

/* What a pose lacks of another, which can be added to any frame by a share. */
typedef struct shortfall {
    quat turns[MOST_BONES];
    vec3 shift;
    float jaw, lie, bow, hop, squash;
} shortfall;

static shortfall find_shortfall(const body *of, const take *own, join end)
{
    const pose *ours = &own->frames[end.frame], *theirs = end.theirs;
    /* Ours is being solved where a game will have lifted it to. */
    float raised = own->contact == SINEW_CONTACT_NONE ? 0 : ours->travel.y;
    shortfall made = {.shift = v3_step(v3_sub(theirs->shift, ours->shift), AXIS_Y, raised),
                      theirs->jaw - ours->jaw,
                      theirs->lie - ours->lie,
                      theirs->bow - ours->bow,
                      .squash = theirs->squash - ours->squash};
    made.hop = ours->hop > 0 && end.other->contact == SINEW_CONTACT_NONE ? made.shift.y : 0;
    for (uint32_t b = 0; b < of->bone_count; b++)
        made.turns[b] = quat_mul(theirs->turns[b], quat_inverse(ours->turns[b]));
    return made;
}

static void make_up(const body *of, const shortfall *lack, uint32_t which, float share, pose *to)
{
    for (uint32_t b = HIPS_BONE; share > 0 && b < of->bone_count; b++)
        if (is_among(of, b, which))
            to->turns[b] = quat_unit(quat_mul(quat_share(lack->turns[b], share), to->turns[b]));
    if (!(which & JOINTS_LEGS))
        return;
    to->shift = v3_step(to->shift, lack->shift, share);
    to->jaw = clamp(to->jaw + share * lack->jaw, 0, 1);
    to->lie = clamp(to->lie + share * lack->lie, 0, 1);
    to->bow = clamp(to->bow + share * lack->bow, 0, 1);
    to->hop += to->hop > 0 ? share * lack->hop : 0;
    to->squash += share * lack->squash;
}

static bool stands(const take *in, const limb_goal *goal)
{
    return in->contact != SINEW_CONTACT_NONE && goal_is_planted(goal) && goal->carried <= 0;
}

/* The same for a limb's goal, as differences. */
static limb_goal find_goal_shortfall(const body *of, const take *own, join end, const rigid *at, uint32_t l)
{
    if (!end.other)
        return (limb_goal){.foot = NO_TURN, .toes = NO_TURN};
    const limb *leg = &of->limbs[l];
    const pose *frame = &own->frames[end.frame];
    const limb_goal *ours = &frame->goals[l], *theirs = &end.theirs->goals[l];
    bool grounded = end.other->contact != SINEW_CONTACT_NONE && own->contact != SINEW_CONTACT_NONE;
    limb_goal made = {.foot = NO_TURN, .toes = NO_TURN, .slack = grounded ? theirs->slack - ours->slack : 0};
    if (!is_leg(leg))
        return made;
    made.ankle =
        v3_step(v3_sub(at[leg->end].at, ours->ankle), AXIS_Y, own->contact == SINEW_CONTACT_NONE ? 0 : frame->travel.y);
    made.foot = quat_mul(at[leg->end].turn, quat_inverse(ours->foot));
    made.toes = leg->toes == NONE ? NO_TURN : quat_mul(at[leg->toes].turn, quat_inverse(ours->toes));
    if (!grounded || (theirs->carried > 0 && ours->carried > 0)) {
        made.clearance = ours->clearance > 0 && ours->carried <= 0 ? made.ankle.y : 0;
        return made;
    }
    made.clearance = greater(theirs->clearance, theirs->carried * 4 * TOUCH * of->size) - ours->clearance;
    made.carried = theirs->carried - ours->carried;
    made.trailing = greater(theirs->trailing, theirs->carried) - ours->trailing;
    return made;
}

static void make_up_goal(const limb_goal *lack, float share, limb_goal *to)
{
    to->ankle = v3_step(to->ankle, lack->ankle, share);
    to->foot = quat_mul(quat_share(lack->foot, share), to->foot);
    to->toes = quat_mul(quat_share(lack->toes, share), to->toes);
    to->slack = clamp(to->slack + share * lack->slack, 0, 1);
}

static void make_up_state(const limb_goal *lack, float share, limb_goal *to)
{
    to->clearance = greater(to->clearance + share * lack->clearance, 0);
    to->carried = clamp(to->carried + share * lack->carried, 0, 1);
    to->trailing = clamp(to->trailing + share * lack->trailing, 0, 1);
}

static float time_aloft(const body *of, const limb_goal *goal)
{
    return smoothstep(TOUCH * of->size, 6 * TOUCH * of->size, goal->clearance);
}

/* A foot on the floor cannot fade from one place to another. It changes while it is in the air, or takes a step. */
static void aim_limb(const character *who, const joins *with, const join *ends, const limb_goal *lacks, uint32_t l,
                     take *to)
{
    const body *of = who->body;
    bool fades = !is_leg(&of->limbs[l]) || to->contact == SINEW_CONTACT_NONE;
    float aloft = 0, passed = 0;
    for (uint32_t f = 0; f < to->frame_count; f++) {
        for (uint32_t k = 0; k < 2; k++)
            make_up_state(&lacks[k], share_of(who, with, to, ends[k], f), &to->frames[f].goals[l]);
        aloft += time_aloft(of, &to->frames[f].goals[l]);
    }
    /* A body that lies on its legs has no room to lift them, so it steps while it stands. */
    float sinks = to->frames[to->frame_count - 1].lie - to->frames[0].lie;
    vec2 during = {0.27f - 0.23f * sinks, 0.73f - 0.23f * sinks};
    float way = v3_length(v3_level(v3_sub(lacks[1].ankle, lacks[0].ankle))), half = (during.y - during.x) / 2;
    bool steps = !fades && aloft < 1 && ends[0].other && ends[1].other && way > SAME_PLACE * of->size;
    for (uint32_t f = 0; f < to->frame_count; f++) {
        limb_goal *goal = &to->frames[f].goals[l];
        float own = time_aloft(of, goal), changed = !ends[0].other ? 1 : 0;
        if (aloft >= 1)
            changed = !f ? 0 : f + 1 == to->frame_count ? 1 : (passed + own / 2) / aloft;
        passed += own;
        if (steps)
            changed = footwork_lift(
                who, (take_time(to, f) / to->seconds - during.x) / half - (float)footwork_group(of, &of->limbs[l]), way,
                goal);
        for (uint32_t k = 0; k < 2; k++) {
            /* What an end in the air lacks is gone before the foot is down. */
            bool standing = stands(to, &to->frames[ends[k].frame].goals[l]);
            float share = fades ? share_of(who, with, to, ends[k], f) : k ? changed : 1 - changed;
            make_up_goal(&lacks[k],
                         standing || with->change.y > 0 ? share : lesser(share, share_of(who, with, to, ends[k], f)),
                         goal);
        }
    }
}

void joins_aim(const character *who, const joins *with, uint32_t which, take *to)
{
    const body *of = who->body;
    const join ends[] = {join_at(with, to, true), join_at(with, to, false)};
    rigid at[2][MOST_BONES];
    for (uint32_t k = 0; k < 2; k++) {
        if (!ends[k].other)
            continue;
        pose_place(of, ends[k].theirs, at[k]);
        const shortfall lack = find_shortfall(of, to, ends[k]);
        for (uint32_t f = 0; f < to->frame_count; f++) {
            make_up(of, &lack, which, share_of(who, with, to, ends[k], f), &to->frames[f]);
            to->frames[f].borrowed = greater(to->frames[f].borrowed, share_near(ends[k], f, 2 * CLOSING_FRAMES));
            to->frames[f].given = greater(to->frames[f].given, to->frames[f].borrowed);
        }
    }
    for (uint32_t l = 0; (with->before || with->after) && l < of->limb_count; l++) {
        const limb_goal lacks[] = {find_goal_shortfall(of, to, ends[0], at[0], l),
                                   find_goal_shortfall(of, to, ends[1], at[1], l)};
        if (is_among(of, of->limbs[l].first, which))
            aim_limb(who, with, ends, lacks, l, to);
    }
}

/* Roughly, the furthest that making it up would move any bone. */
static float size_of_shortfall(const body *of, const shortfall *lack, uint32_t which, const pose *ours)
{
    quat turns[MOST_BONES];
    rigid before[MOST_BONES], after[MOST_BONES];
    pose made = *ours;
    made.turns = memcpy(turns, ours->turns, of->bone_count * sizeof *turns);
    make_up(of, lack, which, 1, &made);
    pose_place(of, ours, before);
    pose_place(of, &made, after);
    float most = 0;
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
        most = greater(most, v3_distance(posed_tip(of, before, b), posed_tip(of, after, b)));
    return most / of->size;
}

float joins_close(const character *who, const joins *with, uint32_t which, take *to)
{
    float most = 0;
    for (uint32_t k = 0; k < 2; k++) {
        const join end = join_at(with, to, k == 0);
        if (!end.other)
            continue;
        const shortfall lack = find_shortfall(who->body, to, end);
        float size = size_of_shortfall(who->body, &lack, which, &to->frames[end.frame]);
        float frames = lesser(CLOSING_FRAMES + size / CLOSING_SPEED, (float)(to->frame_count - 1) / 2);
        for (uint32_t f = 0; f < to->frame_count; f++)
            make_up(who->body, &lack, which, share_near(end, f, frames), &to->frames[f]);
        most = greater(most, size);
    }
    return most;
}
