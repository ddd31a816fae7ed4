/* The creature's own copy of the skeleton, and its bones and limbs as sinew.h shows them. */
#include "anim/pose.h"
#include "runtime/loading.h"

#include <string.h>

static void keep_limb(const loading *work, struct limb *limb, sinew_limb *shown)
{
    const char **modes = KEEP_COPY(work, limb->modes, limb->mode_count);
    for (uint32_t i = 0; i < limb->mode_count; i++)
        modes[i] = creature_keep_text(work->ctx, work->made, modes[i]);
    limb->name = creature_keep_text(work->ctx, work->made, limb->name);
    limb->modes = modes;
    limb->segments = KEEP_COPY(work, limb->segments, limb->segment_count);
    limb->bones = KEEP_COPY(work, limb->bones, limb->bone_count);
    *shown = (sinew_limb){.name = limb->name,
                          .role = limb->role,
                          .side = (int32_t)limb->side,
                          .first_bone = limb_root(limb),
                          .last_bone = limb_last(limb),
                          .modes = modes,
                          .mode_count = limb->mode_count};
}

static void show_part(const ragdoll_part *part, sinew_bone *shown)
{
    shown->ragdoll_parent = part->parent;
    shown->radius = part->radius;
    shown->mass = part->mass;
    v3_store(shown->from, part->from);
    v3_store(shown->to, part->to);
    v3_store(shown->least_degrees, part->least);
    v3_store(shown->most_degrees, part->most);
}

void load_skeleton(const loading *work)
{
    sinew_creature *made = work->made;
    struct skeleton *rig = memcpy(&made->rig, &work->from->rig, sizeof *rig);
    size_t count = rig->bone_count;
    rig->bones = KEEP_COPY(work, rig->bones, count);
    rig->limbs = KEEP_COPY(work, rig->limbs, rig->limb_count);
    rig->heads = KEEP_COPY(work, rig->heads, rig->head_count);
    rig->face_rules = KEEP_COPY(work, rig->face_rules, rig->face_rule_count);
    rig->bind = (struct pose){KEEP_COPY(work, rig->bind.turns, count), KEEP_COPY(work, rig->bind.offsets, count),
                              KEEP_COPY(work, rig->bind.scales, count)};
    made->rigged = work->from->rigged;
    made->inverse_binds = KEEP_COPY(work, work->from->inverse_binds, 16 * count);
    made->spring_count = work->from->springs.count;
    made->springs = KEEP_COPY(work, work->from->springs.items, made->spring_count);
    made->bones = KEEP(work->ctx, made, sinew_bone, count);
    made->limbs = KEEP(work->ctx, made, sinew_limb, rig->limb_count);
    transform *binds = KEEP(work->ctx, made, transform, 2 * count);
    made->bind_clip = (sinew_clip){.frame_count = 2,
                                   .frames = (const sinew_transform *)(const void *)binds,
                                   .jaw = KEEP(work->ctx, made, float, 2)};
    for (uint32_t b = 0; b < count; b++) {
        sinew_bone *shown = &made->bones[b];
        rig->bones[b].name = creature_keep_text(work->ctx, made, rig->bones[b].name);
        binds[b] = binds[count + b] = pose_transform(&rig->bind, b);
        *shown = (sinew_bone){rig->bones[b].name, rig->bones[b].parent, .ragdoll_parent = NONE};
        memcpy(&shown->bind, &binds[b], sizeof shown->bind);
        memcpy(shown->inverse_bind, made->inverse_binds + 16 * (size_t)b, sizeof shown->inverse_bind);
        if (rig->bones[b].kind == BONE_SPINE && made->hips == NONE)
            made->hips = b;
    }
    for (uint32_t l = 0; l < rig->limb_count; l++)
        keep_limb(work, &rig->limbs[l], &made->limbs[l]);
    for (uint32_t i = 0; i < work->from->ragdoll.count; i++)
        show_part(&work->from->ragdoll.items[i], &made->bones[work->from->ragdoll.items[i].bone]);
}
