#include "stages/motion/gait.h"

static float fraction(float x)
{
    return x - floorf(x);
}

/* How many pairs stand behind this one. */
static uint32_t place_from_rear(const body *of, const limb *leg)
{
    uint32_t behind = 0;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *other = &of->limbs[l];
        if (other->role != LIMB_LEG || other->side < 0 || other->rank == leg->rank)
            continue;
        float lead = of->bones[leg->end].start.z - of->bones[other->end].start.z;
        behind += lead > 0 || (lead == 0 && other->rank < leg->rank);
    }
    return behind;
}

gait gait_plan(context *ctx, const performer *who, const clip_choice *choice, const gait_spec *written)
{
    const body *of = who->body;
    float shortest = who->leg_length;
    gait made = {written, .phases = NEW(ctx, float, of->limb_count),
                 .heading = v3(sine(written->heading * DEGREE), 0, cosine(written->heading * DEGREE))};
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const limb *each = &of->limbs[l];
        made.phases[l] = each->side < 0 ? written->sides : 0;
        if (each->role != LIMB_LEG)
            continue;
        made.phases[l] = fraction(made.phases[l] + written->pairs * (float)place_from_rear(of, each));
        shortest = lesser(shortest, each->length);
    }
    /* All feet cover the same ground, so the shortest leg sets it; past this span it could not reach. */
    made.stride = lesser(written->stride * choice->stride * choice->style->stride, 1.25f / written->duty) * shortest;
    made.lift = written->lift * choice->style->lift * shortest;
    made.sway = written->sway * choice->style->sway;
    return made;
}

typedef struct footfall {
    float ahead, height; /* in strides and lifts */
    float pitch, toes;
} footfall;

static footfall footfall_at(const gait_spec *of, float phase)
{
    if (phase <= of->duty) {
        float t = phase / of->duty;
        return (footfall){of->duty * (0.5f - of->behind - t), 0,
                          -of->heel * smoothstep(0.22f, -0.04f, t) +
                              of->toe * square(clamp((t - 0.55f) / 0.45f, 0, 1))};
    }
    /* Over the ground the foot leaves and lands at rest; against the body it keeps going back for a moment. */
    float t = (phase - of->duty) / (1 - of->duty);
    footfall made = {of->duty * (-0.5f - of->behind) + smoothstep(0, 1, t) - (1 - of->duty) * t,
                     sine(PI * power(t, 0.72f))};
    made.pitch = mix(of->toe * (1 + 0.35f * smoothstep(0, 0.2f, t)), -of->heel * smoothstep(0.22f, -0.04f, 0),
                     smoothstep(0.15f, 0.9f, t));
    made.toes = greater(made.pitch, 0) * 0.8f * smoothstep(0, 0.3f, t);
    return made;
}

void gait_add(const performer *who, const gait *of, float progress, vec3 *controls)
{
    const body *on = who->body;
    float over_feet = 0;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        const limb *leg = &on->limbs[l];
        if (leg->role != LIMB_LEG)
            continue;
        float phase = fraction(progress - of->phases[l] + 1e-5f), side = leg->side < 0 ? -1.0f : 1.0f;
        footfall now = footfall_at(of->spec, phase);
        vec3 *own = controls + limb_control(l, 0), ahead = v3_scale(of->heading, now.ahead * of->stride);
        float out = side * on->bones[leg->end].start.x + own[PLACE].x * leg->length;
        own[PLACE] = v3_step(own[PLACE], v3(side * ahead.x - of->spec->narrow * out, now.height * of->lift, ahead.z),
                             1 / leg->length);
        own[FOOT].x += now.pitch;
        own[TOES].x += now.toes;
        /* The weight is furthest over a foot halfway through its stance. */
        over_feet += side * out * cosine(2 * PI * (phase - of->spec->duty / 2)) / (float)who->leg_count;
    }
    controls[HIPS_SHIFT].x += of->sway * over_feet / who->hip_height;
}

void gait_finish(context *ctx, const performer *who, const gait *of, take *to)
{
    for (uint32_t f = 0; f < to->frame_count; f++)
        to->frames[f].travel =
            v3_step(to->frames[f].travel, of->heading, of->stride * (float)f / (float)(to->frame_count - 1));
    for (uint32_t l = 0; l < who->body->limb_count; l++)
        if (who->body->limbs[l].role == LIMB_LEG)
            *PUSH(ctx, to->events) = (event){of->phases[l] * to->seconds, "step", who->body->limbs[l].end};
}
