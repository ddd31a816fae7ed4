#include "stages/motion/performer.h"

#include <string.h>

/* The bone whose flesh a helper, a jaw or a tongue moves. */
static uint32_t flesh_bone(const body *of, uint32_t b)
{
    const bone *each = &of->bones[b];
    if (each->kind == BONE_HELPER)
        return each->swing_share > 0 ? each->helps : each->parent;
    return each->kind == BONE_JAW || each->kind == BONE_TONGUE ? flesh_bone(of, each->parent) : b;
}

static patch classify(const body *of, uint32_t b, vec3 point)
{
    const bone *each = &of->bones[b];
    for (uint32_t h = 0; h < of->head_count; h++)
        if (of->heads[h].bone == b && of->bones[each->parent].kind == BONE_NECK)
            return (patch){PATCH_HEAD, h, b};
    /* Past its first bone, a neck is lifted by bending it and not by the trunk. */
    for (uint32_t h = 0; each->kind == BONE_NECK && of->bones[each->parent].kind == BONE_NECK && h < of->head_count;
         h++)
        if (body_descends(of, of->heads[h].bone, b))
            return (patch){PATCH_HEAD, h, b};
    if (each->limb == NONE || each->kind == BONE_GIRDLE)
        return (patch){PATCH_TRUNK, NONE, b};
    const limb *in = &of->limbs[each->limb];
    float along = segment_share(each->start, each->end, point);
    if (b == in->first && along < 0.4f && !limb_is_extra(in))
        return (patch){PATCH_TRUNK, NONE, b};
    if (in->role != LIMB_LEG)
        return (patch){PATCH_LIMB, each->limb, b};
    return (patch){b >= in->end || (b + 1 == in->end && along > 0.6f) ? PATCH_FOOT : PATCH_LEG, each->limb, b};
}

static void add_to_patch(context *ctx, performer *to, uint32_t (*known)[PATCH_HEAD + 1], uint32_t v)
{
    const weights *bound = &to->of.weights[v];
    patch kind = classify(to->body, flesh_bone(to->body, bound->bones[0]), to->of.skin->mesh.positions[v]);
    /* Only its limb can lift a membrane, even where the trunk leads it. */
    for (uint32_t k = 1;
         to->of.skin->marks[v].zone == ZONE_MEMBRANE && kind.kind == PATCH_TRUNK && k < 4 && bound->shares[k] > 0.1f;
         k++)
        kind = classify(to->body, bound->bones[k], to->of.skin->mesh.positions[v]);
    if (!known[kind.bone][kind.kind]) {
        *PUSH(ctx, to->patches) = kind;
        known[kind.bone][kind.kind] = to->patches.count;
    }
    patch *own = &to->patches.items[known[kind.bone][kind.kind] - 1];
    *PUSH(ctx, own->vertices) = v;
    for (uint32_t k = 0; k < 4 && bound->shares[k] > 0; k++) {
        uint32_t i = 0;
        while (i < own->movers.count && own->movers.items[i] != bound->bones[k])
            i++;
        if (i == own->movers.count)
            *PUSH(ctx, own->movers) = bound->bones[k];
    }
}

static void measure_patches(context *ctx, performer *to)
{
    const vec3 *positions = to->of.skin->mesh.positions;
    bounds *local = TEMP(ctx, bounds, to->body->bone_count);
    for (uint32_t b = 0; b < to->body->bone_count; b++)
        local[b] = NO_BOUNDS;
    for (uint32_t p = 0; p < to->patches.count; p++) {
        patch *each = &to->patches.items[p];
        bounds box = NO_BOUNDS;
        for (uint32_t i = 0; i < each->vertices.count; i++) {
            box = bounds_with(box, positions[each->vertices.items[i]]);
            if (to->of.skin->marks[each->vertices.items[i]].zone != ZONE_MEMBRANE)
                local[each->bone] = bounds_with(local[each->bone], affine_local(&to->body->bones[each->bone].frame,
                                                                                positions[each->vertices.items[i]]));
        }
        each->centre = v3_mix(box.low, box.high, 0.5f);
        for (uint32_t i = 0; i < each->vertices.count; i++)
            each->radius = greater(each->radius, v3_distance(each->centre, positions[each->vertices.items[i]]));
    }
    for (uint32_t b = 0; b < to->body->bone_count; b++) {
        const bone *each = &to->body->bones[b];
        bulk found = {v3_mix(local[b].low, local[b].high, 0.5f), v3_scale(bounds_size(local[b]), 0.5f), true};
        /* An ear or a horn of flesh should not swell the whole bulk. */
        vec3 most = v3(1.6f * greater(each->radius.x, each->end_radius.x), FAR,
                       1.7f * greater(each->radius.y, each->end_radius.y));
        found.half = v3(lesser(found.half.x, most.x), found.half.y, lesser(found.half.z, most.z));
        to->bulks[b] = v3_least(found.half) > 0 ? found : (bulk){0};
    }
}

performer performer_study(context *ctx, const motion_subject *of)
{
    const body *on = of->body;
    performer made = {*of, on, .bulks = NEW(ctx, bulk, on->bone_count)};
    uint32_t(*known)[PATCH_HEAD + 1] = arena_take(ctx, &ctx->scratch, on->bone_count, sizeof *known);
    for (uint32_t v = 0; v < of->skin->mesh.vertex_count; v++)
        if (of->skin->marks[v].zone <= ZONE_LIP || of->skin->marks[v].zone == ZONE_MEMBRANE)
            add_to_patch(ctx, &made, known, v);
    for (uint32_t i = 0; i < of->pieces->count; i++) {
        const piece *each = &of->pieces->items[i];
        uint32_t carrier = each->digit != ROOT_BONE ? each->digit : each->bone;
        if (each->profile && carrier != NONE && on->bones[carrier].limb != NONE)
            *PUSH(ctx, made.claws) = (claw_tip){carrier, piece_spine(each, 1)};
    }
    measure_patches(ctx, &made);
    for (uint32_t b = HIPS_BONE + 1; b < on->bone_count; b++)
        if (on->bones[b].kind == BONE_SPINE)
            *PUSH(ctx, made.spine) = b;
    for (uint32_t l = 0; l < on->limb_count; l++) {
        made.leg_count += on->limbs[l].role == LIMB_LEG;
        made.leg_length += on->limbs[l].role == LIMB_LEG ? on->limbs[l].length : 0;
    }
    made.leg_length = made.leg_count ? made.leg_length / (float)made.leg_count : 0.45f * on->size;
    made.hip_height = made.leg_count
                          ? clamp(on->bones[HIPS_BONE].start.y, 0.3f * made.leg_length, 1.3f * made.leg_length)
                          : made.leg_length;
    return made;
}

static inline float height_under(const affine *m, vec3 p)
{
    return m->x.y * p.x + m->y.y * p.y + m->z.y * p.z + m->origin.y;
}

low_point performer_lowest(const performer *who, const affine *matrices, uint32_t kinds, uint32_t owner, float ceiling)
{
    low_point lowest = {ceiling, NONE, NONE};
    for (uint32_t p = 0; p < who->patches.count; p++) {
        const patch *each = &who->patches.items[p];
        if (!(kinds >> each->kind & 1) || (owner != NONE && each->owner != owner))
            continue;
        /* A vertex is a blend of where its bones put it, so none is lower than this. */
        float least = FAR;
        for (uint32_t i = 0; i < each->movers.count; i++)
            least = lesser(least, height_under(&matrices[each->movers.items[i]], each->centre) - each->radius);
        for (uint32_t i = 0; least < lowest.height && i < each->vertices.count; i++) {
            uint32_t v = each->vertices.items[i];
            const weights *bound = &who->of.weights[v];
            vec3 point = who->of.skin->mesh.positions[v];
            float height = bound->shares[0] * height_under(&matrices[bound->bones[0]], point);
            for (uint32_t k = 1; k < 4 && bound->shares[k] > 0; k++)
                height += bound->shares[k] * height_under(&matrices[bound->bones[k]], point);
            if (height < lowest.height)
                lowest = (low_point){height, v, each->bone};
        }
    }
    lowest.height = lowest.vertex == NONE ? FAR : lowest.height;
    return lowest;
}

uint32_t frame_within(const take *of, int frame)
{
    int steps = (int)of->frame_count - 1;
    if (of->loop)
        return (uint32_t)((frame % steps + steps) % steps);
    return (uint32_t)(frame < 0 ? 0 : frame > steps ? steps : frame);
}

void smooth_over_frames(context *ctx, const take *of, vec3 *values, uint32_t rounds)
{
    scratch_mark mark = scratch_begin(ctx);
    vec3 *before = TEMP(ctx, vec3, of->frame_count);
    for (uint32_t round = 0; round < rounds; round++) {
        memcpy(before, values, of->frame_count * sizeof *values);
        for (int f = 0; f < (int)of->frame_count; f++)
            values[f] = v3_mix(before[frame_within(of, f)],
                               v3_mix(before[frame_within(of, f - 1)], before[frame_within(of, f + 1)], 0.5f), 0.5f);
    }
    scratch_rewind(ctx, mark);
}
