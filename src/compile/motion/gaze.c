#include "compile/motion/gaze.h"

#include "anim/face.h"
#include "base/random.h"
#include "base/text.h"

enum { LEAD_FRAMES = 6 };    /* by which the eyes get to where the head is going */
enum { SACCADE_FRAMES = 2 }; /* that a glance takes */
enum { FIXATION_FRAMES = 22, BLINK_EVERY = 100 };
enum { SHORTEST_BLINKING = 42 };    /* frames; a shorter loop would blink at every lap, like a tic */
static const vec2 GLANCE = {15, 5}; /* degrees */
/* A lid falls twice as fast as it rises. */
static const float BLINK[] = {0.5f, 1, 1, 0.65f, 0.3f, 0.1f};

/* A glance for each fixation, to each side in turn. The first and the last look ahead, as the clips beside it do. */
static vec2 glance_at(const take *in, uint32_t fixation, uint32_t count)
{
    dice luck = dice_for(fixation, in->name);
    float across = dice_between(&luck, 0.45f, 1);
    float up = dice_between(&luck, -1, 1);
    if (!fixation || fixation + 1 >= count)
        return (vec2){0, 0};
    return (vec2){GLANCE.x * (fixation % 2 ? across : -across), GLANCE.y * up};
}

static uint32_t fixations_of(const take *in)
{
    return 1 + (in->frame_count + FIXATION_FRAMES / 2) / FIXATION_FRAMES;
}

/* The two that look ahead share one fixation's time. */
static vec2 glance(const take *in, uint32_t frame)
{
    uint32_t count = fixations_of(in);
    float length = (float)(in->frame_count - 1) / (float)greater_count(count - 1, 1),
          time = (float)frame / length + 0.5f;
    uint32_t fixation = (uint32_t)time;
    vec2 from = glance_at(in, fixation ? fixation - 1 : 0, count), to = glance_at(in, fixation, count);
    float done = lesser(fraction(time) * length / SACCADE_FRAMES, 1);
    return (vec2){mix(from.x, to.x, done), mix(from.y, to.y, done)};
}

static quat turn_later(const gaze_request *of, uint32_t frame)
{
    uint32_t last = of->take->frame_count - 1;
    if (frame <= last || !of->take->loop)
        return of->turns[lesser_count(frame, last)];
    return quat_mul(quat_about(AXIS_Y, of->take->frames[last].heading), of->turns[frame % last]);
}

const vec2 *gaze_looks(context *ctx, const gaze_request *of)
{
    const take *in = of->take;
    vec2 *looks = TEMP(ctx, vec2, in->frame_count);
    bool stays = v3_length(in->frames[in->frame_count - 1].travel) == 0 && in->frames[in->frame_count - 1].heading == 0;
    for (uint32_t f = 0; f < in->frame_count; f++) {
        quat aim = of->stares ? of->turns[0] : turn_later(of, f + LEAD_FRAMES);
        vec2 aside = of->glances && stays ? glance(in, f) : (vec2){0, 0};
        looks[f] = face_look_along(of->head, of->turns[f], quat_rotate(aim, of->head->forward));
        looks[f] = (vec2){looks[f].x + aside.x, looks[f].y + aside.y};
    }
    return looks;
}

float gaze_blink(const take *in, uint32_t frame)
{
    uint32_t steps = in->frame_count - 1;
    if (steps < (text_equal(in->name, "idle") ? 2 * COUNT_OF(BLINK) : SHORTEST_BLINKING))
        return 0;
    uint32_t span = steps / greater_count((steps + BLINK_EVERY / 2) / BLINK_EVERY, 1);
    dice luck = dice_for(frame / span, in->name);
    uint32_t start = 1 + (uint32_t)(dice_between(&luck, 0.3f, 0.9f) * (float)(span - COUNT_OF(BLINK) - 1));
    return frame % span - start < COUNT_OF(BLINK) ? BLINK[frame % span - start] : 0;
}
