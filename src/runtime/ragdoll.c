/* The live ragdoll: anim's, on the host's ground, in steps of one length however long the game's frames are. */
#include "runtime/pose.h"

#include <string.h>

/* Lengths are in the body's size and times in beats: the square root of that over gravity, 0.42 s for a person. So
 * bodies of every size fall alike. */
static const float STEP = 0.035f;
static const float LONGEST_CALL = 0.5f; /* seconds; the rest of a longer one is dropped, and no game stalls on it */
enum { MOST_STEPS = 128 };
/* Muscles gain most of their tone near 1, where they must follow a clip closely, so that the rest is left to flinch in.
 */
static const float EASY_TONE = 12, FULL_TONE = 400, TONE_POWER = 10;
static const float STANDS_FROM = 0.5f, STANDS_BY = 0.6f; /* muscles that bear the body's weight */
static const float LOOSE_RATE = 3, FIRM_RATE = 25; /* radians a beat, at which those draw the hips to the animation's */
static const float LONGEST_LEASH = 0.3f;           /* hips that are further from those pull no harder */
static const float TELEPORT = 1;         /* an animation that jumps further takes a body that is held up along */
static const float BUCKLE = 35 * DEGREE; /* a limp knee folds by this, or a straight leg would stand like a table's */
static const float RELAXING = 0.5f;      /* the time that a limp joint takes to forget the animation */
static const float STAYING = 0.03f;      /* hips that go no further are settling */
static const float STILL = 0.008f;       /* a speed that no bone passes once it has settled */
static const float DRAG = 25;            /* for each beat, on a body that has been slow for DRAG_TIME */
static const float PAUSE = 0.6f, DRAG_TIME = 3, STILL_TIME = 1, LONGEST_SETTLING = 8;
/* Joints at their stops can leave a body kneeling. One whose hips come to rest so high is tipped onto its side. */
static const float PROPPED = 0.07f, TIPPING_FORCE = 0.3f /* of its weight */, TIPPING_LEVER = 0.15f, TIPPING_TIME = 5;
static const float RESURVEY = 0.01f;    /* how far a bone goes before the ground under it is asked for again */
static const float SMOOTH = 0.002f;     /* ground that is no further from a plane is taken for one */
static const float BULGE = 0.3f;        /* of a hull's radius, by which other bones may draw its skin out */
static const float SURFACING = 0.003f;  /* in a step, for what began under the ground: more would throw it up */
static const float FASTEST_PUSH = 1.5f; /* of a bone against the one that it hangs from */
static const float FASTEST = 14;        /* of the whole body; a person's terminal speed */
static const float MOST_SPIN = 0.15f;   /* radians in a step, that one push gives a bone */

static float beat_of(const sinew_creature *of)
{
    return sqrtf(of->rig.size / GRAVITY);
}

static vec3 no_longer(vec3 of, float most)
{
    return v3_scale(of, lesser(most / greater(v3_length(of), 1e-20f), 1));
}

static void copy_pose(const sinew_creature *of, const struct pose *from, struct pose *to)
{
    memcpy(to->turns, from->turns, of->rig.bone_count * sizeof *to->turns);
    memcpy(to->offsets, from->offsets, of->rig.bone_count * sizeof *to->offsets);
    memcpy(to->scales, from->scales, of->rig.bone_count * sizeof *to->scales);
}

static bool is_jointed(const sinew_creature *of, uint32_t b)
{
    return of->bones[b].radius > 0 && of->rig.bones[b].kind != BONE_JAW && skeleton_descends(&of->rig, b, of->hips);
}

/* What holds a limp joint. A back stays nearly as it is, and the rest drops until it lies on something. */
static float limp_tone(const sinew_creature *of, uint32_t b)
{
    bone_kind kind = of->rig.bones[b].kind;
    if (kind == BONE_SPINE)
        return of->leg_count ? 0.6f : 0.1f;
    return kind == BONE_GIRDLE ? 3 : kind == BONE_END ? 0.8f : creature_bone_is_of(of, b, SINEW_TAIL) ? 0.1f : 0.2f;
}

static quat slack_turn(const sinew_creature *of, uint32_t b)
{
    const struct bone *own = &of->rig.bones[b];
    quat standing = creature_instant(of, of->idle, 0).before[b].rotation;
    bool knee =
        own->kind == BONE_SEGMENT && creature_bone_is_of(of, b, SINEW_LEG) && b != of->rig.limbs[own->limb].first;
    return knee ? quat_mul(quat_about(own->hinge, BUCKLE), standing) : standing;
}

static rigid in_doll(const sinew_pose *pose, rigid of_pose)
{
    return (rigid){of_pose.turn, v3_add(of_pose.at, v3_sub(pose->origin, pose->doll.origin))};
}

static patch patch_under(const sinew_pose *pose, vec3 origin, const hull *skin, vec3 middle)
{
    return ground_patch(pose, origin, middle, greater(skin->radius, RESURVEY * pose->of->rig.size));
}

static void survey(sinew_pose *pose, bool afresh)
{
    const sinew_creature *of = pose->of;
    live_ragdoll *doll = &pose->doll;
    for (uint32_t b = 0; b < of->rig.bone_count; b++) {
        const hull *skin = &of->hulls[b];
        vec3 middle = rigid_point(doll->body.bones[b].last, skin->middle);
        if (skin->count && (afresh || v3_distance(middle, doll->patches[b].asked) > RESURVEY * of->rig.size))
            doll->patches[b] = patch_under(pose, doll->origin, skin, middle);
    }
}

static vec3 land_normal(const land *of)
{
    return v3_unit(v3(-of->slope.x, 1, -of->slope.z));
}

static void meet_ground(sinew_pose *pose, uint32_t b)
{
    const hull *skin = &pose->of->hulls[b];
    const patch *ground = &pose->doll.patches[b];
    const land *under = &ground->plane;
    float size = pose->of->rig.size;
    vec3 normal = land_normal(under), now = quat_rotate(quat_inverse(pose->placed[b].turn), normal);
    float depth = v3_dot(v3_sub(under->point, pose->placed[b].at), normal);
    float room = pose->solver.margin + BULGE * lesser(skin->radius, 0.15f * size) + 2 * ground->roughness;
    if (depth - v3_dot(skin->middle, now) + skin->radius < -room)
        return;
    for (uint32_t i = 0; i < skin->count; i++) {
        if (depth - v3_dot(skin->points[i], now) < -room)
            continue;
        vec3 point = skin_vertex_place(&skin->skin[i], pose->placed);
        vec3 surface = under->point;
        if (ground->roughness > SMOOTH * size)
            surface = ground_point(pose, pose->doll.origin, point);
        float own = v3_dot(v3_sub(surface, point), normal);
        if (own < -pose->solver.margin)
            continue;
        vec3 last = rigid_point(pose->doll.body.bones[b].last, rigid_local(pose->placed[b], point));
        ragdoll_contact(&pose->doll.body, b, point, normal,
                        own - greater(v3_dot(v3_sub(surface, last), normal) - SURFACING * size, 0));
    }
}

/* The way to tip it, or none. */
static vec3 way_to_topple(const sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    const hull *skin = &of->hulls[of->hips];
    const land *under = &pose->doll.patches[of->hips].plane;
    rigid hips = pose->doll.body.bones[of->hips].last;
    vec3 side = quat_rotate(hips.turn, AXIS_X);
    float height = skin->count && of->leg_count ? FAR : 0;
    for (uint32_t i = 0; i < skin->count; i++) {
        vec3 point = rigid_point(hips, skin->points[i]);
        /* A thigh's helper hangs from the hips too, and its skin is no part of them. */
        if (skin->skin[i].bones[0] == of->hips)
            height = lesser(height, point.y - land_height(under, point));
    }
    bool begun = v3_length(pose->doll.tipping) > 0;
    if (height < (begun ? PROPPED / 2 : PROPPED) * of->rig.size || height == FAR || fabsf(side.y) > 0.8f)
        return v3(0, 0, 0);
    if (begun)
        return pose->doll.tipping;
    /* The way that it leans already, or else downhill. */
    return v3_scale(v3_unit(v3_level(side)), side.y + v3_dot(under->slope, side) > 0 ? -1.0f : 1.0f);
}

static void touch(ragdoll *body, void *data)
{
    sinew_pose *pose = data;
    const sinew_creature *of = pose->of;
    const live_ragdoll *doll = &pose->doll;
    for (uint32_t b = 0; b < of->rig.bone_count; b++)
        if (of->hulls[b].count)
            meet_ground(pose, b);
    const ragdoll_bone *hips = &body->bones[of->hips];
    float beat = beat_of(of), rate = doll->hold * mix(LOOSE_RATE, FIRM_RATE, doll->firmness) / beat;
    float drag = (1 - doll->hold) * DRAG * smoothstep(PAUSE, DRAG_TIME, doll->slow) / (beat * body->step);
    vec3 at = pose->placed[of->hips].at, off = v3_sub(doll->hips.at, at);
    off = no_longer(off, LONGEST_LEASH * of->rig.size);
    solver_pull_to(body->solver, of->hips, at, v3_add(at, off), square(rate) * hips->mass);
    solver_aim(body->solver, of->hips, doll->hips.turn, square(rate) * hips->inertia);
    /* Critical damping, against the animation's own motion. */
    float damper = 2 * rate / body->step;
    rigid paced = {quat_mul(quat_mul(doll->hips.turn, quat_inverse(doll->last_hips.turn)), hips->last.turn),
                   v3_add(hips->last.at, v3_sub(doll->hips.at, doll->last_hips.at))};
    solver_pull_to(body->solver, of->hips, at, paced.at, damper * hips->mass);
    solver_aim(body->solver, of->hips, paced.turn, damper * hips->inertia);
    solver_pull_level(body->solver, of->hips, at, v3_sub(hips->last.at, at), drag * hips->mass);
    solver_aim(body->solver, of->hips, hips->last.turn, drag * hips->inertia);
    if (v3_length(doll->tipping) == 0)
        return;
    /* Goals that stay as far off give a steady force and torque. */
    float weight = smoothstep(0, TIPPING_TIME / 2, doll->tipped) * body->mass * GRAVITY;
    quat rolled = quat_mul(quat_about(v3_cross(AXIS_Y, doll->tipping), 1), pose->placed[of->hips].turn);
    solver_pull(body->solver, of->hips, at, doll->tipping, of->rig.size, TIPPING_FORCE * weight / of->rig.size);
    solver_aim(body->solver, of->hips, rolled, TIPPING_LEVER * weight * of->rig.size);
}

void posing_wake_ragdoll(sinew_pose *pose)
{
    pose->doll.slow = pose->doll.still = pose->doll.tipped = 0;
    pose->doll.tipping = v3(0, 0, 0);
    if (pose->shown.ragdoll == SINEW_RAGDOLL_AT_REST)
        pose->shown.ragdoll = SINEW_RAGDOLL_MOVING;
    survey(pose, true);
}

/* Takes `to` back by a step of the leading clip, and gives the velocity at which that or the walk carries it. */
static vec3 wind_back(const sinew_pose *pose, struct pose *to)
{
    const sinew_creature *of = pose->of;
    const sinew_state *shown = &pose->shown;
    float seconds = pose->doll.body.step;
    bool in_gait = pose->walked && shown->clip == of->gaits[pose->walk.gait].clip;
    float vigour = in_gait ? pose->walk.vigour : 1;
    instant now = creature_instant(of, shown->clip, shown->time),
            then = creature_instant(of, shown->clip, shown->time - seconds * (in_gait ? pose->walk.tempo : 1));
    for (uint32_t b = of->hips; b < of->rig.bone_count; b++) {
        quat later = quat_blend(now.before[b].rotation, now.after[b].rotation, now.share),
             earlier = quat_blend(then.before[b].rotation, then.after[b].rotation, then.share);
        to->turns[b] = quat_mul(quat_blend(NO_TURN, quat_mul(earlier, quat_inverse(later)), vigour), to->turns[b]);
    }
    vec3 swayed = v3_sub(v3_mix(now.before[of->hips].translation, now.after[of->hips].translation, now.share),
                         v3_mix(then.before[of->hips].translation, then.after[of->hips].translation, then.share));
    to->offsets[of->hips] = v3_step(to->offsets[of->hips], swayed, -vigour);
    if (pose->walked || shown->clip == NONE)
        return pose->walked ? v3(pose->walk.velocity.x, pose->afloat * pose->walk.velocity.y, pose->walk.velocity.z)
                            : v3(0, 0, 0);
    const sinew_clip *clip = &of->clips[shown->clip].shown;
    const float *travel = clip->travel + 3 * (size_t)now.frame;
    if (!clip->loop && shown->time >= clip->seconds)
        return v3(0, 0, 0);
    return v3_scale(v3_sub(v3_load(travel + 3), v3_load(travel)),
                    (float)(clip->frame_count - 1) / greater(clip->seconds, 1e-3f));
}

void posing_start_ragdoll(sinew_pose *pose, const vec3 *velocity)
{
    const sinew_creature *of = pose->of;
    live_ragdoll *doll = &pose->doll;
    solver *in = &pose->solver;
    posing_settle(pose);
    pose->walk.bent = false;
    doll->origin = pose->origin;
    doll->body = (ragdoll){in, of->flesh, pose->near, doll->body.bones, GRAVITY, 1, STEP * beat_of(of), touch, pose};
    *in = (solver){in->rig, in->joints, pose->placed, &doll->now, of->hips, 0, in->contacts, in->most_contacts};
    copy_pose(of, &pose->local, &doll->now);
    rigid root = posing_bone_place(pose, 0), *earlier_placed = (rigid *)(void *)pose->matrices;
    doll->now.turns[0] = root.turn;
    doll->now.offsets[0] = root.at;
    doll->now.shift = v3(0, 0, 0);
    for (uint32_t b = 0; b < of->rig.bone_count; b++) {
        in->joints[b] = (solver_joint){0};
        doll->body.bones[b] = (ragdoll_bone){0};
        doll->slack[b] = slack_turn(of, b);
        if (is_jointed(of, b))
            posing_free_joint(pose, b);
    }
    solver_begin(in);

    struct pose earlier = {(quat *)(void *)(pose->matrices + 8 * (size_t)of->rig.bone_count),
                           (vec3 *)(void *)(pose->matrices + 16 * (size_t)of->rig.bone_count),
                           (vec3 *)(void *)(pose->matrices + 24 * (size_t)of->rig.bone_count)};
    copy_pose(of, &doll->now, &earlier);
    vec3 own = quat_rotate(bearing_rigid(pose->where).turn, wind_back(pose, &earlier));
    own.y += pose->walked ? (1 - pose->afloat) * v3_dot(own, pose->lie.slope) : 0;
    earlier.shift =
        v3_scale(no_longer(velocity ? *velocity : own, FASTEST * of->rig.size / beat_of(of)), -doll->body.step);
    pose_place(&of->rig, &earlier, earlier_placed);
    pose_place(&of->rig, &doll->now, pose->placed);
    ragdoll_begin(&doll->body, &earlier, earlier_placed);
    doll->hips = pose->placed[of->hips];
    doll->resting_place = doll->hips.at;
    doll->ahead = doll->fading = doll->hold = 0;
    doll->share = 1;
    pose->shown.ragdoll = SINEW_RAGDOLL_MOVING;
    posing_wake_ragdoll(pose);
}

/* A bone moves as it did from where it was a step ago, so a push puts that place back. A light bone takes what it can
 * and hands the rest up, or a blow to the hand would fling it through the body. */
void posing_push_ragdoll(sinew_pose *pose, uint32_t bone, const vec3 *point, vec3 impulse)
{
    const sinew_creature *of = pose->of;
    ragdoll *body = &pose->doll.body;
    const solid *solids = of->flesh.solids;
    float speed = of->rig.size / beat_of(of);
    while (bone != NONE && !(solids[bone].mass > 0))
        bone = of->bones[bone].parent;
    for (uint32_t b = bone; b != NONE; b = of->bones[b].parent) {
        if (!(solids[b].mass > 0))
            continue;
        ragdoll_bone *own = &body->bones[b];
        vec3 taken = no_longer(impulse, solids[b].mass * FASTEST_PUSH * speed);
        vec3 centre = rigid_point(own->before, solids[b].centre);
        if (b == bone && point) {
            vec3 lever = v3_sub(v3_sub(*point, pose->doll.origin), rigid_point(own->last, solids[b].centre));
            vec3 spin = v3_cross(no_longer(lever, solids[b].half.y), taken);
            spin = no_longer(v3_scale(spin, -3 * body->step / (solids[b].mass * square(solids[b].half.y))), MOST_SPIN);
            own->before.turn = quat_mul(quat_from_vector(spin), own->before.turn);
        }
        centre = v3_step(centre, taken, -body->step / solids[b].mass);
        own->before.at = v3_sub(centre, quat_rotate(own->before.turn, solids[b].centre));
        impulse = v3_sub(impulse, taken);
    }
    const ragdoll_bone *hips = &body->bones[of->hips];
    vec3 has = v3_scale(v3_sub(hips->last.at, hips->before.at), 1 / body->step);
    vec3 gained = v3_sub(no_longer(v3_step(has, impulse, 1 / body->mass), FASTEST * speed), has);
    for (uint32_t b = 0; b < of->rig.bone_count; b++)
        body->bones[b].before.at = v3_step(body->bones[b].before.at, gained, -body->step);
    posing_wake_ragdoll(pose);
}

/* Every point that it keeps, from its origin. */
static void shift_points(sinew_pose *pose, vec3 by)
{
    live_ragdoll *doll = &pose->doll;
    doll->now.shift = v3_add(doll->now.shift, by);
    doll->body.last_shift = v3_add(doll->body.last_shift, by);
    doll->hips.at = v3_add(doll->hips.at, by);
    doll->resting_place = v3_add(doll->resting_place, by);
    for (uint32_t b = 0; b < pose->of->rig.bone_count; b++) {
        doll->body.bones[b].last.at = v3_add(doll->body.bones[b].last.at, by);
        doll->body.bones[b].before.at = v3_add(doll->body.bones[b].before.at, by);
    }
    survey(pose, true);
}

static void follow_with_origin(sinew_pose *pose)
{
    live_ragdoll *doll = &pose->doll;
    if (v3_length(doll->now.shift) <= pose->of->rig.size)
        return;
    vec3 before = doll->origin;
    doll->origin = v3_add(before, doll->now.shift);
    shift_points(pose, v3_sub(before, doll->origin));
}

/* `onward` is the share of the way to the animation that this step goes. */
static void take_step(sinew_pose *pose, float muscles, rigid hips, float onward)
{
    const sinew_creature *of = pose->of;
    live_ragdoll *doll = &pose->doll;
    float awake = smoothstep(0, 0.2f, muscles), follows = mix(STEP / RELAXING, onward, awake);
    for (uint32_t b = 1; b < of->rig.bone_count; b++) {
        ragdoll_bone *own = &doll->body.bones[b];
        own->tone = limp_tone(of, b) + EASY_TONE * square(muscles) + FULL_TONE * doll->firmness;
        own->muscle = quat_blend(own->muscle, quat_blend(doll->slack[b], doll->played.turns[b], awake), follows);
        if (!pose->solver.joints[b].free) {
            own->last_turn = doll->now.turns[b];
            doll->now.turns[b] = own->muscle;
        }
    }
    pose_turn_helpers(&of->rig, &doll->now, NONE);
    doll->last_hips = doll->hips;
    doll->hips = rigid_blend(doll->hips, hips, onward);
    const ragdoll_bone *middle = &doll->body.bones[of->hips];
    doll->body.falling = middle->before.at.y - middle->last.at.y > FASTEST * STEP * of->rig.size ? 0 : 1 - doll->hold;
    survey(pose, false);
    float speed = ragdoll_step(&doll->body) / (STEP * of->rig.size);
    /* By where the hips are and not how fast, or a body that rocks or a toe that trembles would keep it awake. */
    bool stays = v3_distance(middle->last.at, doll->resting_place) < STAYING * of->rig.size;
    doll->resting_place = stays ? doll->resting_place : middle->last.at;
    doll->slow = stays ? doll->slow + STEP : 0;
    doll->still = speed < STILL ? doll->still + STEP : 0;
    bool begun = v3_length(doll->tipping) > 0;
    bool may_tip = awake == 0 && doll->tipped < TIPPING_TIME && (doll->slow > PAUSE || begun);
    doll->tipping = may_tip ? way_to_topple(pose) : v3(0, 0, 0);
    if (v3_length(doll->tipping) > 0) {
        /* Each new try counts as a pause, so that one that rocks back is not tipped for ever. */
        doll->tipped += begun ? STEP : 2 * PAUSE;
        doll->slow = doll->still = 0;
    }
    bool rests = doll->still > STILL_TIME || (muscles == 0 && doll->slow > LONGEST_SETTLING);
    pose->shown.ragdoll = rests ? SINEW_RAGDOLL_AT_REST : SINEW_RAGDOLL_MOVING;
}

static void simulate(sinew_pose *pose, float seconds, float muscles)
{
    const sinew_creature *of = pose->of;
    live_ragdoll *doll = &pose->doll;
    follow_with_origin(pose);
    rigid hips = in_doll(pose, posing_bone_place(pose, of->hips));
    doll->hold = smoothstep(STANDS_FROM, STANDS_BY, muscles);
    doll->firmness = power(muscles, TONE_POWER);
    if (v3_distance(hips.at, doll->hips.at) > TELEPORT * of->rig.size + seconds * v3_length(pose->walk.velocity)) {
        if (doll->hold > 0) {
            doll->origin = v3_add(doll->origin, v3_sub(hips.at, doll->hips.at));
            hips = in_doll(pose, posing_bone_place(pose, of->hips));
            survey(pose, true);
        }
        doll->hips = hips;
    }
    doll->ahead -= lesser(lesser(seconds, LONGEST_CALL), MOST_STEPS * doll->body.step);
    for (uint32_t steps = (uint32_t)greater(ceilf(-doll->ahead / doll->body.step), 0); steps > 0; steps--) {
        if (muscles == 0 && pose->shown.ragdoll == SINEW_RAGDOLL_AT_REST) {
            doll->ahead = 0;
            doll->hips = hips;
            break;
        }
        take_step(pose, muscles, hips, 1 / (float)steps);
        doll->ahead += doll->body.step;
    }
}

/* On the way from lying to standing, no limb goes through the ground. */
static void lift_clear(sinew_pose *pose, float share)
{
    const sinew_creature *of = pose->of;
    float sunk = 0;
    posing_place_bones(pose, pose->carriage);
    for (uint32_t b = 0; b < of->rig.bone_count; b++) {
        const hull *skin = &of->hulls[b];
        if (!skin->count)
            continue;
        land under = patch_under(pose, pose->origin, skin, rigid_point(pose->placed[b], skin->middle)).plane;
        for (uint32_t i = 0; i < skin->count; i++) {
            vec3 point = skin_vertex_place(&skin->skin[i], pose->placed);
            sunk = greater(sunk, land_height(&under, point) - point.y);
        }
    }
    vec3 up = quat_rotate(quat_inverse(pose->placed[of->bones[of->hips].parent].turn), AXIS_Y);
    pose->local.offsets[of->hips] = v3_step(pose->local.offsets[of->hips], up, share * lesser(sunk, of->leg_length));
}

/* Between its last two steps, where the game's time is. */
static void show(sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    const live_ragdoll *doll = &pose->doll;
    float back = clamp(doll->ahead / doll->body.step, 0, 1), share = smoothstep(0, 1, doll->share);
    rigid root = pose_joint(&doll->now, 0), above = posing_bone_place(pose, of->bones[of->hips].parent);
    root.at = v3_add(v3_add(root.at, v3_mix(doll->now.shift, doll->body.last_shift, back)),
                     v3_sub(doll->origin, pose->origin));
    for (uint32_t b = 1; b < of->rig.bone_count; b++) {
        rigid own = {quat_blend(doll->now.turns[b], doll->body.bones[b].last_turn, back), doll->now.offsets[b]};
        if (b == of->hips) {
            own = rigid_mul(root, own);
            own = (rigid){quat_mul(quat_inverse(above.turn), own.turn), rigid_local(above, own.at)};
        }
        own = share < 1 ? rigid_blend(pose_joint(&pose->local, b), own, share) : own;
        pose->local.turns[b] = own.turn;
        pose->local.offsets[b] = own.at;
    }
    /* Under a squashed root no bone would be where it is put. */
    pose->local.scales[0] = v3_mix(pose->local.scales[0], of->rig.bind.scales[0], share);
    if (share < 1)
        lift_clear(pose, lesser(8 * lesser(doll->share, 1 - doll->share), 1));
    memset(pose->planted, 0, of->rig.limb_count);
    pose->helpers_stale = pose->ragdolled = true;
}

void posing_step_ragdoll(sinew_pose *pose, float seconds, float muscles)
{
    live_ragdoll *doll = &pose->doll;
    posing_settle(pose);
    /* A pose that has not been set afresh still shows the last step. */
    copy_pose(pose->of, pose->ragdolled ? &doll->played : &pose->local, pose->ragdolled ? &pose->local : &doll->played);
    if (pose->shown.ragdoll == SINEW_RAGDOLL_RECOVERING)
        doll->share -= seconds * doll->fading;
    else
        simulate(pose, seconds, muscles);
    /* Only a file whose capsules make no body can bring this about. */
    bool lost = !(v3_length(doll->body.bones[pose->of->hips].last.at) < FAR);
    pose->ragdolled = false;
    if (doll->share > 0 && !lost)
        show(pose);
    else
        pose->shown.ragdoll = SINEW_RAGDOLL_OFF;
}

/* So that the animation's hips are over the ragdoll's. One that holds itself up is where it should be already. */
static void move_to_ragdoll(sinew_pose *pose)
{
    const live_ragdoll *doll = &pose->doll;
    vec3 lies = doll->body.bones[pose->of->hips].last.at, from = v3_load(pose->shown.position);
    rigid hips = rigid_mul(bearing_rigid(pose->where), pose_joint(&pose->local, pose->of->hips));
    vec3 to = v3_add(from, v3_sub(lies, in_doll(pose, hips).at));
    float under = pose->ground ? doll->origin.y + ground_point(pose, doll->origin, lies).y : from.y;
    to.y = fabsf(under) < FAR / 2 && !pose->of->floats ? under : to.y;
    posing_move(pose, v3_mix(to, from, doll->hold), pose->shown.heading_degrees);
}

void posing_stop_ragdoll(sinew_pose *pose, float seconds)
{
    live_ragdoll *doll = &pose->doll;
    bool shows = pose->ragdolled;
    if (shows)
        copy_pose(pose->of, &doll->played, &pose->local);
    if (pose->shown.ragdoll != SINEW_RAGDOLL_RECOVERING && doll->hold < 1)
        move_to_ragdoll(pose);
    doll->fading = doll->share / greater(seconds, 1e-6f);
    pose->shown.ragdoll = seconds > 0 ? SINEW_RAGDOLL_RECOVERING : SINEW_RAGDOLL_OFF;
    pose->ragdolled = false;
    if (shows && seconds > 0)
        show(pose);
}
