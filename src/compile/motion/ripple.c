/* Headings that go as a cosine of the distance along the body make Hirose's serpenoid curve. */
#include "compile/motion/ripple.h"

typedef struct backbone {
    uint32_t bones[MOST_BONES], count; /* from the head to the tail's tip */
    float length;
} backbone;

static backbone find_backbone(const body *of)
{
    backbone made = {.count = 0};
    for (uint32_t b = of->bone_count; b-- > HIPS_BONE;)
        if (of->bones[b].kind == BONE_SPINE)
            made.bones[made.count++] = b;
    for (const limb *tail = of->limbs; tail < of->limbs + of->limb_count; tail++) {
        if (tail->role != SINEW_TAIL || tail->side != 0 || of->bones[tail->first].parent != HIPS_BONE)
            continue;
        for (uint32_t b = tail->first; b <= limb_last(tail); b++)
            made.bones[made.count++] = b;
        break;
    }
    for (uint32_t i = 0; i < made.count; i++)
        made.length += bone_length(&of->bones[made.bones[i]]);
    return made;
}

static vec3 centre_of_mass(const body *of, const backbone *chain, const pose *in)
{
    rigid at[MOST_BONES];
    pose_place(of, in, at);
    vec3 sum = {0};
    float whole = 1e-20f;
    for (uint32_t i = 0; i < chain->count; i++) {
        const bone *each = &of->bones[chain->bones[i]];
        float mass = bone_length(each) * bone_girth(each);
        sum = v3_step(sum, posed_point(of, at, chain->bones[i], v3_mix(each->start, each->end, 0.5f)), mass);
        whole += mass;
    }
    return v3_scale(sum, 1 / whole);
}

void ripple_apply(const character *who, vec3 wave, float phase, bool flat, pose *to)
{
    const body *of = who->body;
    const backbone chain = find_backbone(of);
    float headings[MOST_BONES] = {0}, passed = 0;
    vec3 before = centre_of_mass(of, &chain, to);
    for (uint32_t i = 0; i < chain.count; i++) {
        float length = bone_length(&of->bones[chain.bones[i]]), along = (passed + length / 2) / chain.length;
        headings[chain.bones[i]] = wave.x * DEGREE * mix(wave.z, 1, along) * cosine(2 * PI * (wave.y * along - phase));
        passed += length;
    }
    rigid at[MOST_BONES];
    pose_place(of, to, at);
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        const bone *each = &of->bones[b];
        vec3 up = flat ? quat_rotate(quat_inverse(at[b].turn), AXIS_Y) : AXIS_Y;
        /* The neck takes most of the swing back, so that the head keeps looking where it goes. */
        if (each->kind == BONE_NECK || each->kind == BONE_HEAD)
            headings[b] = headings[each->parent] * (each->kind == BONE_HEAD ? 0.4f : 0.7f);
        if (headings[b] != 0)
            to->turns[b] = quat_mul(to->turns[b], quat_about(up, headings[b] - headings[each->parent]));
    }
    /* Bending moves no mass sideways. */
    to->shift = v3_add(to->shift, v3_level(v3_sub(before, centre_of_mass(of, &chain, to))));
}

float ripple_stride(const character *who, vec3 wave)
{
    enum { SAMPLES = 16 };
    float forward = 0;
    for (uint32_t i = 0; i < SAMPLES; i++)
        forward += cosine(wave.x * DEGREE * cosine(2 * PI * (float)i / SAMPLES)) / SAMPLES;
    return forward * find_backbone(who->body).length / greater(wave.y, 0.2f);
}
