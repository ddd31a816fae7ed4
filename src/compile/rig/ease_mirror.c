/* A symmetric skin is eased on its left side and copied to its right. That halves the work, and rounding cannot make
 * the two sides drift apart. */
#include "compile/rig/easing.h"

#include <string.h>

static uint32_t hash_of(vec3 left)
{
    const float coordinates[3] = {left.x, left.y + 0.0f, left.z + 0.0f};
    uint32_t bits[3];
    memcpy(bits, coordinates, sizeof bits);
    return ((bits[0] * 0x9E3779B1U + bits[1]) * 0x9E3779B1U + bits[2]) * 0x9E3779B1U >> 8;
}

/* Lips that touch and the two faces of a membrane share their places, so twins must be alike in their labels too. */
static bool are_twins(const skin *on, uint32_t left, uint32_t right)
{
    vec3 a = on->mesh.positions[left], b = on->mesh.positions[right];
    return a.x == -b.x && a.y == b.y && a.z == b.z && on->marks[left].zone == on->marks[right].zone;
}

const uint32_t *easing_find_twins(context *ctx, const skin *on)
{
    const uint32_t count = on->mesh.vertex_count, slot_count = 2 * count + 1;
    const vec3 *points = on->mesh.positions;
    uint32_t *twins = TEMP_UNSET(ctx, uint32_t, count), *slots = TEMP_UNSET(ctx, uint32_t, slot_count);
    memset(twins, 0xFF, count * sizeof *twins);
    memset(slots, 0xFF, slot_count * sizeof *slots);
    for (uint32_t v = 0; on->symmetric && v < count; v++) {
        if (points[v].x == 0)
            twins[v] = v;
        if (points[v].x <= 0)
            continue;
        uint32_t at = hash_of(points[v]) % slot_count;
        while (slots[at] != NONE)
            at = (at + 1) % slot_count;
        slots[at] = v;
    }
    for (uint32_t v = 0; on->symmetric && v < count; v++) {
        if (points[v].x >= 0)
            continue;
        uint32_t at = hash_of(v3_mirror(points[v])) % slot_count;
        while (slots[at] != NONE && (twins[slots[at]] != NONE || !are_twins(on, slots[at], v)))
            at = (at + 1) % slot_count;
        twins[v] = slots[at];
        if (twins[v] != NONE)
            twins[twins[v]] = v;
    }
    return twins;
}

void easing_copy_to_twin(const easing *work, uint32_t v)
{
    uint32_t twin = work->twins[v];
    if (twin == NONE || twin == v)
        return;
    weights *copy = &work->weights[twin];
    *copy = work->weights[v];
    for (uint32_t k = 0; k < 4; k++)
        copy->bones[k] = (uint16_t)work->body->bones[copy->bones[k]].mirror;
    work->is_posed[twin] = false;
}

void easing_mirror_pulls(const body *of, float *pulls)
{
    for (uint32_t b = 0; b < of->bone_count; b++) {
        uint32_t other = of->bones[b].mirror;
        if (other >= b)
            pulls[b] = pulls[other] = pulls[b] + pulls[other];
    }
    pulls[of->bone_count] *= 2;
}
