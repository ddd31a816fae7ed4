#include "compile/motion/foothold.h"

/* One foot's frames, counted from `start`, which in a loop is a frame on which it lands. */
typedef struct footwork {
    const take *take;
    uint32_t start, span;
    bool *down;
    vec3 *offsets;
} footwork;

/* Takes back the drift of the stretch on the floor that begins at `first`, about its middle, and gives its end. */
static uint32_t hold_stretch(const footwork *of, const vec3 *drifts, uint32_t first)
{
    uint32_t steps = of->take->frame_count - 1, end = first;
    vec3 held = {0}, sum = {0};
    for (; end < of->span && of->down[end]; end++) {
        uint32_t f = (of->start + end) % of->span;
        held = end > first ? v3_sub(held, drifts[f ? f : steps]) : held;
        of->offsets[end] = held;
        sum = v3_add(sum, held);
    }
    bool whole_loop = of->take->loop && end - first == of->span, opens_clip = !of->take->loop && !first;
    vec3 lap = whole_loop ? v3_sub(held, drifts[steps]) : v3(0, 0, 0);
    vec3 middle = whole_loop || opens_clip ? v3(0, 0, 0) : v3_scale(sum, 1 / (float)(end - first));
    for (uint32_t n = first; n < end; n++)
        of->offsets[n] = v3_step(v3_sub(of->offsets[n], middle), lap, -(float)n / (float)of->span);
    return end;
}

/* Fades from one stretch's offset to the next one's over the frames in the air that begin at `first`. */
static uint32_t bridge_swing(const footwork *of, uint32_t first)
{
    uint32_t end = first;
    while (end < of->span && !of->down[end])
        end++;
    vec3 from = first ? of->offsets[first - 1] : v3(0, 0, 0);
    vec3 to = end < of->span ? of->offsets[end] : of->take->loop ? of->offsets[0] : v3(0, 0, 0);
    for (uint32_t n = first; n < end; n++)
        of->offsets[n] = v3_mix(from, to, smoothstep(0, (float)(end - first) + 1, (float)(n - first) + 1));
    return end;
}

static bool is_down(const limb_goal *goal, float touch)
{
    return goal->clearance < touch && goal->free <= 0;
}

void foothold_cancel_drift(context *ctx, take *to, uint32_t l, const vec3 *drifts, float touch, float *moved)
{
    footwork foot = {to, 0, to->frame_count - to->loop, TEMP(ctx, bool, to->frame_count),
                     TEMP(ctx, vec3, to->frame_count)};
    for (uint32_t f = 0; to->loop && f < foot.span; f++)
        if (!is_down(&to->frames[f].goals[l], touch) && is_down(&to->frames[(f + 1) % foot.span].goals[l], touch))
            foot.start = (f + 1) % foot.span;
    for (uint32_t n = 0; n < foot.span; n++)
        foot.down[n] = is_down(&to->frames[(foot.start + n) % foot.span].goals[l], touch);
    for (uint32_t n = 0; n < foot.span;)
        n = foot.down[n] ? hold_stretch(&foot, drifts, n) : n + 1;
    for (uint32_t n = 0; n < foot.span;)
        n = foot.down[n] ? n + 1 : bridge_swing(&foot, n);
    for (uint32_t n = 0; n < foot.span; n++) {
        uint32_t f = (foot.start + n) % foot.span;
        limb_goal *goal = &to->frames[f].goals[l];
        moved[f] = greater(moved[f], v3_length(foot.offsets[n]));
        goal->ankle = v3_add(goal->ankle, foot.offsets[n]);
    }
    if (to->loop)
        to->frames[foot.span].goals[l].ankle = to->frames[0].goals[l].ankle;
}
