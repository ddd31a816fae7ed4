#include "film/footing.h"

#include "base/text.h"

enum { SAMPLES = 12 };
/* In shares of the creature's size: how far its middle must be under the floor to be buried, which a swimmer's sway
 * does not reach; and how near its bounds must be to those of its stance, for it to be standing. */
static const float BURIED = 0.05f, STANDING = 0.02f;

static bool leaves_floor(const sinew_clip *clip)
{
    return clip && clip->contact == SINEW_CONTACT_NONE;
}

static bool stands(const character *who, bounds box)
{
    return v3_distance(box.low, who->standing.low) + v3_distance(box.high, who->standing.high) <
           STANDING * v3_most(bounds_size(who->standing));
}

/* The height from which the creature comes down out of that loop, or 0. */
static float height_over(const character *who, const sinew_clip *loop)
{
    for (uint32_t c = 0; loop && c < character_count(who, SINEW_CLIPS); c++) {
        const sinew_clip *each = character_clip_at(who, c);
        if (character_clip_at(who, each->from) == loop && each->travel[1] > 0)
            return each->travel[1];
    }
    return 0;
}

/* A jump is as high as its landing says. All else in the air is as high as the creature lives or flies. */
static float altitude_of(const character *who, const sinew_clip *clip)
{
    if (clip->travel[1] != 0 || text_starts_with(clip->name, "swim"))
        return 0;
    const sinew_clip *loops[] = {clip, character_standing(who).clip,
                                 character_clip_at(who, sinew_creature_find(who->body.creature, SINEW_CLIPS, "fly"))};
    float height = 0;
    for (uint32_t i = 0; height == 0 && i < COUNT_OF(loops); i++)
        height = height_over(who, loops[i]);
    return height;
}

footing footing_of(context *ctx, character *who, const sinew_clip *clip)
{
    if (!leaves_floor(clip))
        return (footing){0};
    if (text_starts_with(clip->name, "swim") || text_starts_with(clip->name, "fly"))
        return (footing){.afloat = true, .altitude = altitude_of(who, clip)};
    bool floats = leaves_floor(character_standing(who).clip);
    footing made = {0};
    for (uint32_t i = 0; i <= SAMPLES; i++) {
        character_pose(ctx, who, &(pose_request){.now = {clip, clip_seconds(clip) * ((float)i / SAMPLES)}});
        bounds box = figure_bounds(&who->shape, NO_BOUNDS);
        /* One that never stands has no floor near it, and may sink a good way. */
        made.ends_buried = (floats ? box.high.y : bounds_middle(box).y) < -BURIED * v3_most(bounds_size(who->standing));
        made.starts_buried |= i == 0 && made.ends_buried;
        bool leaves_its_stance = !floats && !clip_loops(clip) && i % SAMPLES == 0 && stands(who, box);
        made.digs |= made.ends_buried || leaves_its_stance;
    }
    made.afloat = !made.digs;
    made.altitude = made.afloat ? altitude_of(who, clip) : 0;
    return made;
}
