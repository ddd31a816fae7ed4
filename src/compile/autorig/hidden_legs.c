/* Legs that are pressed together, or are under a robe, are put where a person's would be. */
#include "compile/autorig/joints.h"

/* Shares of the shoulders' height. */
static const float HIP = 0.62f, KNEE = 0.34f, ANKLE = 0.065f, SOLE = 0.02f, SLICE = 0.03f, KNEE_AHEAD = 0.015f,
                   FOOT = 0.11f;
static const float SQUAT = 0.6f; /* a stout body's legs are this much shorter */

/* The middle of each half of a level slice, the left first. Hands may hang beside it. */
static void split_slice(const reading *from, float height, float thickness, vec3 halves[2])
{
    const figure *in = from->of;
    vec3 left = v3_cross(from->up, from->front), sums[3] = {{0}}, middle = from->axis.items[0].at;
    float counts[3] = {0};
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < in->body.count; i++) {
            uint32_t owner = in->branch_of[in->tree.owners[i]];
            if (fabsf(v3_dot(in->body.at[i], from->up) - height) > thickness || (owner != NONE && from->roles[owner]))
                continue;
            uint32_t half = !pass ? 2 : v3_dot(v3_sub(in->body.at[i], middle), left) < 0;
            sums[half] = v3_add(sums[half], in->body.at[i]);
            counts[half]++;
        }
        middle =
            counts[2] > 0 ? v3_scale(sums[2], 1 / counts[2]) : v3_step(v3_across(middle, from->up), from->up, height);
    }
    for (uint32_t half = 0; half < 2; half++)
        halves[half] = counts[half] > 0 ? v3_scale(sums[half], 1 / counts[half]) : v3_step(middle, left, half ? -1 : 1);
}

void joints_guess_legs(context *ctx, const reading *from, layout *into)
{
    float shoulders = v3_dot(strand_at(from->axis, from->skull.nape).at, from->up) - from->floor;
    shoulders = greater(shoulders - strand_at(from->outline, from->skull.middle).radius / 2, from->of->girth);
    float squat = from->is_stout ? SQUAT : 1;
    const float heights[] = {squat * HIP, squat * KNEE, ANKLE};
    vec3 at[COUNT_OF(heights)][2];
    for (uint32_t i = 0; i < COUNT_OF(heights); i++)
        split_slice(from, from->floor + heights[i] * shoulders, greater(SLICE * shoulders, 1), at[i]);
    for (uint32_t side = LEFT; side <= RIGHT; side++) {
        layout_limb leg = {LEGS, side, into->limbs.count + (side == LEFT ? 1 : NONE), .has_toes = true};
        vec3 hip = at[0][side], knee = at[1][side], ankle = at[2][side];
        vec3 sole = v3_step(ankle, from->up, (SOLE - ANKLE) * shoulders);
        float foot =
            clamp(flesh_reach(&from->of->body, sole, from->front), FOOT * shoulders / 2, 1.5f * FOOT * shoulders);
        float bent = v3_dot(v3_sub(knee, v3_mix(hip, ankle, 0.5f)), from->front);
        line_add(ctx, &leg.line, hip);
        line_add(ctx, &leg.line, v3_step(knee, from->front, greater(KNEE_AHEAD * shoulders - bent, 0)));
        line_add(ctx, &leg.line, ankle);
        line_add(ctx, &leg.line, v3_step(sole, from->front, 0.65f * foot));
        line_add(ctx, &leg.line, v3_step(sole, from->front, foot));
        *PUSH(ctx, into->limbs) = leg;
    }
}
