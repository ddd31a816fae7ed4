/* The tracks of a player: which clip leads, how the others fade, and the events that the leader passes. */
#include "runtime/player.h"

/* Seconds of cross-fade. A hit must show at once; a join has matching poses; a gait takes about a step to get going. */
static const float USUAL_FADE = 0.15f, URGENT_FADE = 0.06f, JOIN_FADE = 0.05f, WALK_FADE = 0.2f;
static const float LOOP_FADE = 0.4f; /* a loop such as eating is far from standing, and no clip leads there */
static const float MODE_FADE = 0.6f; /* where no clip leads from one mode to another */
/* In one call, however long it is and however short the clips. */
enum { MOST_CLIP_CHANGES = 4 * LONGEST_CHAIN };

static void show(sinew_pose *pose)
{
    const player *play = &pose->play;
    pose->shown.action = play->leader == WALK_TRACK ? NONE : play->tracks[play->leader].clip;
    pose->shown.action_time = play->tracks[play->leader].time;
    pose->shown.waiting = play->wanted.clip;
    pose->shown.dead = player_clip(pose) && player_clip(pose)->final;
}

void player_stop(sinew_pose *pose)
{
    pose->play = (player){.shares = {[WALK_TRACK] = 1}, .wanted = {NONE}, .hops = pose->play.hops};
    pose->shown.blow = NULL;
    show(pose);
}

static uint32_t walk_node(const sinew_pose *pose)
{
    uint32_t mode = pose->walk.modes[pose->of->rig.limb_count].wanted;
    return !pose->of->floats && pose->of->modes[mode].afloat ? mode : MODE_PLANTED;
}

uint32_t player_node(const sinew_pose *pose)
{
    const creature_clip *clip = player_clip(pose);
    bool is_elsewhere = clip && clip->ends != NONE && (graph_leads_away(clip) || !graph_is_mode(clip->ends));
    return is_elsewhere ? clip->ends : walk_node(pose);
}

static void enter_node(sinew_pose *pose, uint32_t node, float seconds)
{
    if (graph_is_mode(node) && node != walk_node(pose))
        modes_change(pose, NONE, pose->of->modes[node].name, seconds);
}

static void lead(sinew_pose *pose, uint32_t index, float fade)
{
    pose->play.leader = index;
    pose->play.fade = fade;
    if (fade <= 0)
        shares_raise(pose->play.shares, MOST_TRACKS, index, 1);
    show(pose);
}

/* Eased, so that a cross-fade neither starts nor stops with a jerk. */
static float eased_share(const player *play, uint32_t index)
{
    return smoothstep(0, 1, play->shares[index]);
}

static float walking_share(const player *play)
{
    float walking = 0, all = 0;
    for (uint32_t t = 0; t < MOST_TRACKS; t++) {
        all += eased_share(play, t);
        walking += t == WALK_TRACK || play->tracks[t].upper ? eased_share(play, t) : 0;
    }
    return walking / all;
}

static bool is_held(const creature_clip *clip)
{
    return clip && !clip->once;
}

static float fade_into(const sinew_pose *pose, const creature_clip *clip, bool urgent)
{
    if (graph_opens(clip))
        return 0;
    if (urgent)
        return URGENT_FADE;
    const creature_clip *now = player_clip(pose);
    bool follows = now && clip->shown.from == pose->play.tracks[pose->play.leader].clip;
    return is_held(clip) || (is_held(now) && !follows) ? LOOP_FADE : USUAL_FADE;
}

/* `loop` is the clip that the last one runs into, or NONE. */
static void resume_walk(sinew_pose *pose, uint32_t loop, float fade)
{
    if (walking_share(&pose->play) == 0)
        walk_rewind(pose, loop);
    lead(pose, WALK_TRACK, fade > 0 ? fade : is_held(player_clip(pose)) ? LOOP_FADE : WALK_FADE);
}

void player_start(sinew_pose *pose, action what, float time)
{
    player *play = &pose->play;
    const creature_clip *clip = &pose->of->clips[what.clip];
    if (clip->walked) {
        enter_node(pose, clip->ends, MODE_FADE);
        resume_walk(pose, what.clip, what.fade);
        return;
    }
    /* With every track in use, the faintest gives way. */
    uint32_t spare = WALK_TRACK + 1;
    for (uint32_t t = spare + 1; t < MOST_TRACKS; t++)
        spare = play->shares[t] < play->shares[spare] ? t : spare;
    bool upper = what.upper && upper_body_can_play(pose, clip);
    if (upper && walking_share(play) == 0)
        walk_rewind(pose, clip->shown.from);
    float fade = what.fade > 0 ? what.fade : fade_into(pose, clip, what.urgent);
    play->tracks[spare] = (track){what.clip, time, upper};
    lead(pose, spare, fade);
}

/* Starts the wanted clip, or the next on the way to it. */
static void go_toward_wanted(sinew_pose *pose, uint32_t here, uint32_t ended)
{
    player *play = &pose->play;
    action next = play->wanted;
    next.clip = graph_next(pose->of, here, ended, next.clip, play->hops);
    if (next.clip == play->wanted.clip)
        play->wanted.clip = NONE;
    else
        next = (action){next.clip};
    uint32_t after = ended == NONE || play->tracks[play->leader].upper ? NONE : pose->of->clips[ended].shown.to;
    const creature_clip *clip = &pose->of->clips[next.clip];
    bool joins = after != NONE && !clip->walked &&
                 (next.clip == after || clip->shown.from == after || clip->shown.from == ended);
    next.fade = joins && next.fade == 0 ? JOIN_FADE : next.fade;
    player_start(pose, next, 0);
}

static void finish_clip(sinew_pose *pose)
{
    const creature_clip *clip = player_clip(pose);
    uint32_t here = player_node(pose), next = clip->shown.to;
    enter_node(pose, here, 0);
    if (pose->play.wanted.clip != NONE)
        go_toward_wanted(pose, here, pose->play.tracks[pose->play.leader].clip);
    else if (next != NONE && !pose->of->clips[next].walked)
        player_start(pose, (action){next, .fade = JOIN_FADE}, 0);
    else
        resume_walk(pose, next, 0);
}

static bool may_leave(const sinew_pose *pose)
{
    const creature_clip *clip = player_clip(pose);
    if (!clip || !clip->once)
        return true;
    return pose->play.wanted.urgent && !clip->final && !graph_is_passage(pose->of, clip);
}

static void pass_events(sinew_pose *pose, const creature_clip *clip, float from, float until)
{
    player *play = &pose->play;
    bool reaches_end = clip->once && until >= clip->shown.seconds;
    for (uint32_t i = 0; (from < until || clip->shown.seconds <= 0) && i < clip->shown.event_count; i++) {
        const sinew_event *each = &clip->events[i];
        if (each->end > each->start && each->start <= until && each->end > from)
            pose->shown.blow = each;
        if (each->time >= from && (each->time < until || reaches_end) && play->passed_count < MOST_PASSED_EVENTS)
            play->passed[play->passed_count++] = each;
    }
}

static float time_within(const creature_clip *clip, float time)
{
    float seconds = clip->shown.seconds;
    return clip->once || seconds <= 0 ? lesser(time, seconds) : fraction(time / seconds) * seconds;
}

static void fade_tracks(sinew_pose *pose, float seconds)
{
    player *play = &pose->play;
    float has = seconds < play->fade ? lesser(play->shares[play->leader] + seconds / play->fade, 1) : 1;
    for (uint32_t t = WALK_TRACK + 1; t < MOST_TRACKS; t++) {
        track *each = &play->tracks[t];
        if (t != play->leader && play->shares[t] > 0)
            each->time = time_within(&pose->of->clips[each->clip], each->time + seconds);
    }
    shares_raise(play->shares, MOST_TRACKS, play->leader, has);
}

/* Plays the leader for that long, or to its end. Gives the seconds that this took. */
static float advance_leader(sinew_pose *pose, float seconds, root_motion *motion)
{
    const creature_clip *clip = player_clip(pose);
    track *now = &pose->play.tracks[pose->play.leader];
    float tempo = travel_tempo(pose, clip, now->time, motion->altitude), length = clip->shown.seconds;
    float until = now->time + seconds * tempo;
    if (clip->once && until >= length) {
        bool holds = clip->final || travel_is_falling(pose, clip, motion->altitude);
        seconds = holds ? seconds : lesser((length - now->time) / tempo, seconds);
        until = length;
    }
    if (!now->upper)
        travel_add(pose, clip, now->time, until, seconds, motion);
    pass_events(pose, clip, now->time, lesser(until, length));
    if (until > length)
        pass_events(pose, clip, 0, lesser(until - length, length));
    now->time = time_within(clip, until);
    return seconds;
}

static bool has_ended(const sinew_pose *pose, float altitude)
{
    const creature_clip *clip = player_clip(pose);
    return clip && clip->once && !clip->final && pose->play.tracks[pose->play.leader].time >= clip->shown.seconds &&
           !travel_is_falling(pose, clip, altitude);
}

/* A jump that the game brings down lands by itself, from the height at which its landing starts. */
static void land_if_low(sinew_pose *pose, float rise)
{
    const creature_clip *held = player_clip(pose);
    if (!is_held(held) || graph_is_mode(held->ends) || rise >= 0 || pose->play.wanted.clip != NONE)
        return;
    for (uint32_t c = 0; c < pose->of->clip_count; c++) {
        const creature_clip *each = &pose->of->clips[c];
        float height = graph_leads_away(each) && each->begins == held->ends ? travel_descent(pose->of, each) : 0;
        if (height > 0 && pose->altitude + rise <= height)
            pose->play.wanted = (action){c};
    }
}

static root_motion advance(sinew_pose *pose, float seconds)
{
    root_motion motion = {.altitude = pose->altitude};
    if (pose->play.wanted.clip != NONE && may_leave(pose))
        go_toward_wanted(pose, player_node(pose), NONE);
    for (uint32_t i = 0; i < MOST_CLIP_CHANGES; i++) {
        float taken = player_clip(pose) ? advance_leader(pose, seconds, &motion) : seconds;
        fade_tracks(pose, taken);
        seconds -= taken;
        if (!has_ended(pose, motion.altitude))
            break;
        finish_clip(pose);
    }
    return motion;
}

static float track_time(const sinew_pose *pose, const track *of)
{
    return player_sample_time(&pose->of->clips[of->clip], of->time);
}

/* With nothing of the walk left, the pose is the clips' own, as if the game had sampled them. */
static void blend_whole_body(sinew_pose *pose)
{
    const sinew_creature *of = pose->of;
    const player *play = &pose->play;
    float so_far = 0, borne = 0;
    for (uint32_t t = 0; t < MOST_TRACKS; t++)
        so_far += t == WALK_TRACK || play->tracks[t].upper ? eased_share(play, t) : 0;
    for (uint32_t t = WALK_TRACK + 1; t < MOST_TRACKS; t++) {
        const track *each = &play->tracks[t];
        float share = each->upper ? 0 : eased_share(play, t);
        if (share <= 0)
            continue;
        if (so_far == 0)
            posing_sample(pose, each->clip, track_time(pose, each));
        else
            posing_blend(pose, each->clip, track_time(pose, each), share / (so_far + share), NULL);
        so_far += share;
        borne += of->clips[each->clip].shown.contact == SINEW_CONTACT_NONE ? share : 0;
    }
    if (pose->walked)
        return;
    pose->acted = true;
    /* Feet keep to the ground until a leap has lifted them by about a step's height. */
    pose->afloat = of->floats ? 1 : greater(borne / so_far, smoothstep(0, 0.2f * of->leg_length, pose->altitude));
}

void player_walk(sinew_pose *pose, float seconds, vec3 velocity, float turn_degrees, uint32_t gait)
{
    player *play = &pose->play;
    play->passed_count = 0;
    pose->shown.blow = NULL;
    if (play->leader == WALK_TRACK && play->shares[WALK_TRACK] == 1 && play->wanted.clip == NONE) {
        posing_walk(pose, seconds, velocity, turn_degrees, gait);
        return;
    }
    /* One that has just been placed in water or air has yet to find how high it is. */
    if (!pose->walk.surveyed && player_walks_afloat(pose))
        posing_walk(pose, 0, v3(0, 0, 0), 0, gait);
    land_if_low(pose, velocity.y * seconds);
    root_motion motion = advance(pose, seconds);
    sinew_walk asked = {
        .seconds = seconds, .velocity = {velocity.x, velocity.y, velocity.z}, .turn_degrees = turn_degrees};
    travel_apply(pose, &motion, walking_share(play), &asked, gait);
    blend_whole_body(pose);
    pose->walk.yielded = 1 - walking_share(play);
    for (uint32_t t = WALK_TRACK + 1; t < MOST_TRACKS; t++)
        if (play->tracks[t].upper && play->shares[t] > 0)
            upper_body_blend(pose, play->tracks[t].clip, track_time(pose, &play->tracks[t]), eased_share(play, t));
    show(pose);
}
