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

footing footing_of(context *ctx, character *who, const sinew_clip *clip)
{
    if (!leaves_floor(clip))
        return (footing){0};
    if (text_starts_with(clip->name, "swim") || text_starts_with(clip->name, "fly"))
        return (footing){.afloat = true};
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
    return made;
}
