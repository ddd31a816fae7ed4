/* Which clip answers a game's request, from where the creature is and how it faces. */
#include "base/text.h"
#include "runtime/player.h"

static const float SLUMP_FADE = 0.4f; /* seconds into a death that is joined part way, whose pose only nearly matches */
/* What joining a death at its very end costs, against a turn of the hips in radians. It keeps as much as it can. */
static const float LATENESS = 0.3f;

/* The clip whose name is the two parts together, or NONE. */
static uint32_t find_joined(const sinew_creature *of, const char *start, const char *ending)
{
    for (uint32_t c = 0; c < of->clip_count; c++)
        if (text_starts_with(of->clips[c].shown.name, start) &&
            text_equal(of->clips[c].shown.name + strlen(start), ending))
            return c;
    return NONE;
}

/* Each side has a quarter of the circle. */
static const char *side_of(const sinew_pose *pose, vec3 point)
{
    vec3 way = rigid_local(bearing_rigid(pose->where), point);
    if (fabsf(way.z) >= fabsf(way.x))
        return way.z < 0 ? "_back" : "";
    return way.x > 0 ? "_left" : "_right";
}

static bool starts_at(const sinew_creature *of, uint32_t clip, uint32_t node)
{
    return clip != NONE && of->clips[clip].begins == node;
}

static uint32_t choose_clip(const sinew_pose *pose, const char *name, const vec3 *from)
{
    const sinew_creature *of = pose->of;
    uint32_t here = player_node(pose), sided = from ? find_joined(of, name, side_of(pose, *from)) : NONE;
    uint32_t clip = sided != NONE ? sided : creature_find_clip(of, name);
    if (clip == NONE || starts_at(of, clip, here))
        return clip;
    /* A flier does not land for what it can do on the wing. */
    uint32_t flying = find_joined(of, "fly_", name);
    if (starts_at(of, flying, here))
        return flying;
    for (uint32_t c = 0; of->clips[clip].final && c < of->clip_count; c++)
        if (of->clips[c].final && starts_at(of, c, here))
            return c;
    return clip;
}

/* Waking one that is awake would first put it to sleep. */
static bool has_nothing_to_do(const sinew_pose *pose, uint32_t c)
{
    const creature_clip *clip = &pose->of->clips[c];
    uint32_t before = clip->shown.from;
    if (graph_plays_once(pose->of, before))
        return pose->of->clips[before].shown.to == c && pose->shown.action != before;
    return graph_leads_away(clip) && clip->begins != NONE && clip->ends == player_node(pose);
}

/* In radians. Standing for lying counts as much as turning over on the side does. */
static float hips_misfit(const sinew_pose *pose, const transform *other)
{
    const sinew_creature *of = pose->of;
    return quat_angle(other->rotation, pose->local.turns[of->hips]) +
           2 * fabsf(other->translation.y - pose->local.offsets[of->hips].y) / of->hips_height;
}

/* One that is down does not get up to die. It joins whichever death comes nearest to how its hips lie. */
static uint32_t join_nearest_death(sinew_pose *pose, action how)
{
    const sinew_creature *of = pose->of;
    uint32_t node = of->clips[how.clip].begins;
    float least = FAR, time = 0;
    for (uint32_t c = 0; c < of->clip_count; c++) {
        const sinew_clip *clip = &of->clips[c].shown;
        for (uint32_t f = 0; of->clips[c].final && starts_at(of, c, node) && f < clip->frame_count; f++) {
            float through = (float)f / (float)(clip->frame_count - 1);
            float misfit = hips_misfit(pose, creature_frame(of, clip, f) + of->hips) + LATENESS * through;
            if (misfit < least) {
                least = misfit;
                how.clip = c;
                time = through * clip->seconds;
            }
        }
    }
    how.fade = how.fade > 0 ? how.fade : SLUMP_FADE;
    player_start(pose, how, time);
    return how.clip;
}

static uint32_t die(sinew_pose *pose, action how)
{
    const sinew_creature *of = pose->of;
    const creature_clip *now = player_clip(pose);
    bool is_between = now && graph_is_passage(of, now);
    bool is_elsewhere = of->clips[how.clip].begins != NONE && !starts_at(of, how.clip, player_node(pose));
    how.upper = false;
    pose->play.wanted.clip = NONE;
    if (of->hips != NONE && (is_between || is_elsewhere))
        return join_nearest_death(pose, how);
    player_start(pose, how, 0);
    return how.clip;
}

uint32_t player_ask(sinew_pose *pose, const char *name, const vec3 *from, action how)
{
    how.clip = pose->shown.dead ? NONE : choose_clip(pose, name, from);
    if (how.clip == NONE || has_nothing_to_do(pose, how.clip))
        return NONE;
    const creature_clip *clip = &pose->of->clips[how.clip];
    if (clip->final)
        return die(pose, how);
    /* A game may ask in every frame for the loop that it wants. */
    bool is_held = !clip->once && pose->shown.action == how.clip;
    pose->play.wanted = is_held ? (action){NONE} : how;
    pose->shown.waiting = pose->play.wanted.clip;
    return how.clip;
}
