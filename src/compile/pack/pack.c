#include "compile/pack/pack.h"

#include "compile/model/springs.h"
#include "io/asset_io.h"

static pose bind_pose_of(context *ctx, const packing *whole)
{
    const body *of = whole->body;
    pose made = pose_make(ctx, of);
    for (const head *each = of->heads; each < of->heads + of->head_count; each++)
        if (each->jaw != NONE)
            made.turns[each->jaw] = pose_jaw_turn(of, each, pack_bound_jaw(whole, each));
    pose_turn_helpers(of, &made, NONE); /* mandibles follow the jaw */
    return made;
}

static void pack_skeleton(context *ctx, packing *of)
{
    const body *from = of->body;
    body *to = &of->made.rig;
    pose bound = bind_pose_of(ctx, of);
    rigid placed[MOST_BONES];
    pose_place(from, &bound, placed);
    *to = (body){CLONE(ctx, bone, from->bones, from->bone_count), from->bone_count,
                 CLONE(ctx, limb, from->limbs, from->limb_count), from->limb_count,
                 CLONE(ctx, head, from->heads, from->head_count), from->head_count};
    skeleton_make_bind_pose(ctx, to);
    of->made.inverse_binds = NEW(ctx, float, 16 * (size_t)to->bone_count);
    of->made.joints = NEW(ctx, uint32_t, of->made.joint_count = to->bone_count);
    for (uint32_t b = 0; b < to->bone_count; b++) {
        const bone *own = &from->bones[b];
        affine world = affine_from(quat_mul(placed[b].turn, bone_rotation(own)), v3_scale(placed[b].at, of->scale)),
               inverse = affine_inverse(&world);
        matrix_store(of->made.inverse_binds + 16 * (size_t)b, &inverse);
        take_local_rotations(from, b, &(take){.frames = &bound, .frame_count = 1}, &to->bind.turns[b], 1);
        to->bind.offsets[b] = pack_offset(of, b, v3(0, 0, 0));
        asset_size_bone(&to->bones[b], of->scale * bone_length(own), of->scale * bone_girth(own),
                        of->scale * (own->end_radius.x + own->end_radius.y) / 2);
        of->made.joints[b] = b;
    }
    for (limb *each = to->limbs; each < to->limbs + to->limb_count; each++) {
        const bone *hand = &from->bones[limb_last(each)];
        quat into_hand = quat_inverse(bone_rotation(hand));
        each->palm =
            (struct palm){quat_rotate(into_hand, v3_scale(v3_sub(each->palm.point, hand->start), of->scale)),
                          quat_rotate(into_hand, each->palm.normal), quat_rotate(into_hand, each->palm.across)};
    }
    for (head *each = to->heads; each < to->heads + to->head_count; each++)
        each->bound_jaw = pack_bound_jaw(of, each);
    to->face_rule_count = from->face_rule_count;
    to->face_rules = CLONE(ctx, face_rule, from->face_rules, from->face_rule_count);
    for (face_rule *each = to->face_rules; each < skeleton_face_end(to); each++)
        each->turn = quat_rotate(quat_inverse(bone_rotation(&from->bones[each->bone])), each->turn);
    of->made.rigged = of->made.states_gaits = true;
    asset_finish_rig(ctx, &of->made);
}

static void pack_springs(context *ctx, packing *of)
{
    spring springs[MOST_BONES];
    for (uint32_t i = 0, count = body_springs(of->body, springs); i < count; i++) {
        springs[i].reach *= of->scale;
        *PUSH(ctx, of->made.springs) = springs[i];
    }
    of->made.rig.soft = of->body->soft;
}

void pack_prepare(context *ctx, packing *of)
{
    affine matrices[MOST_BONES];
    pose_skin(of->body, of->standing, matrices);
    bounds box = NO_BOUNDS;
    for (uint32_t s = SURFACE_SKIN; s <= SURFACE_PIECES; s++) {
        const surface *each = &of->look->surfaces[s];
        box = skin_bounds(box, matrices, each->weights, each->mesh.positions, each->mesh.vertex_count);
    }
    vec3 size = v3_mul(bounds_size(box), squash_scale(of->standing->squash));
    of->scale = of->spec->height > 0 ? of->spec->height / size.y : of->spec->length > 0 ? of->spec->length / size.z : 1;
    of->size = v3_scale(size, of->scale);
    pack_skeleton(ctx, of);
    pack_springs(ctx, of);
    pack_ragdoll(ctx, of);
    for (uint32_t a = 0; of->own && of->own->own_clips && a < of->own->model->scene->animation_count; a++)
        of->own->own_clips[a].speed *= of->scale;
    of->made.is_own_mesh = of->own;
    if (!of->own)
        pack_materials(ctx, of);
    pack_clips(ctx, of);
}

static bool opens_with_jaw(const body *of, const weights *held)
{
    for (uint32_t k = 0; k < 4; k++)
        if (of->bones[held->bones[k]].kind == BONE_JAW || of->bones[held->bones[k]].kind == BONE_TONGUE)
            return true;
    return false;
}

/* `to_modelled` has each bone's matrix from the bind pose. */
static asset_mesh pack_mesh(context *ctx, const packing *of, const affine *to_modelled, const overlay *which)
{
    const surface *from = &which->surface;
    uint32_t count = from->mesh.vertex_count;
    vec3 *positions = TEMP(ctx, vec3, count), *normals = TEMP(ctx, vec3, count);
    float *tangents = from->tangents ? TEMP(ctx, float, 4 * (size_t)count) : NULL,
          *colours = from->colours ? TEMP(ctx, float, 4 * (size_t)count) : NULL;
    weights *held = TEMP(ctx, weights, count);
    for (size_t v = 0; v < count; v++) {
        vec3 position = from->mesh.positions[v], normal = from->normals[v],
             tangent = from->tangents ? from->tangents[v] : AXIS_X;
        if (opens_with_jaw(of->body, &from->weights[v])) {
            /* The inverse of shutting, so that a shut mouth is exactly as it was modelled. */
            affine shutting = skin_blend(to_modelled, &from->weights[v]), opening = affine_inverse(&shutting);
            position = affine_point(&opening, position);
            normal = v3_unit(affine_direction(&opening, normal));
            tangent = v3_unit(v3_across(affine_direction(&opening, tangent), normal));
        }
        positions[v] = v3_scale(position, of->scale);
        normals[v] = normal;
        if (tangents) {
            v3_store(tangents + 4 * v, tangent);
            tangents[4 * v + 3] = from->mirrored && from->mirrored[v] ? -1.0f : 1;
        }
        if (colours) {
            v3_store(colours + 4 * v, from->colours[v]);
            colours[4 * v + 3] = from->alphas ? from->alphas[v] : 1;
        }
        held[v] = weights_rounded(from->weights[v]);
    }
    return (asset_mesh){which->node, count, from->mesh.triangle_count, positions,       normals, tangents, colours,
                        from->uvs,   held,  from->mesh.corners,        which->material, true};
}

static bytes write_grown(context *ctx, const packing *of, asset whole)
{
    affine to_modelled[MOST_BONES];
    pose_skin(of->body, (pose[]){bind_pose_of(ctx, of)}, to_modelled);
    for (uint32_t b = 0; b < of->body->bone_count; b++)
        to_modelled[b] = affine_inverse(&to_modelled[b]);
    for (const overlay *each = of->primitives.items; each < LIST_END(of->primitives); each++) {
        asset_mesh one = pack_mesh(ctx, of, to_modelled, each);
        *PUSH(ctx, whole.meshes) = one;
    }
    for (const overlay *each = of->overlays.meshes.items; each < LIST_END(of->overlays.meshes); each++) {
        asset_mesh one = pack_mesh(ctx, of, to_modelled, each);
        one.material = each->material == NONE ? of->solid_material
                                              : each->material + whole.materials.count - of->overlays.materials.count;
        *PUSH(ctx, whole.meshes) = one;
    }
    return asset_write(ctx, &whole);
}

static bytes write_model(context *ctx, const packing *of, const asset *whole)
{
    model_rigging scaled = *of->own;
    const affine to_metres = transform_matrix(&(transform){{0, 0, 0}, NO_TURN, {of->scale, of->scale, of->scale}});
    scaled.placement = affine_mul(&to_metres, &scaled.placement);
    return (scaled.rides ? model_write_kept : model_write_bound)(ctx, &scaled, whole);
}

bytes pack_glb(context *ctx, packing *of, bool root_motion)
{
    scratch_mark mark = scratch_begin(ctx);
    asset whole = of->made;
    for (uint32_t t = 0; t < of->take_count; t++) {
        whole.clips.items[t].root_motion = root_motion;
        pack_keys(ctx, of, &of->takes[t], &whole.clips.items[t]);
    }
    bytes file = of->own ? write_model(ctx, of, &whole) : write_grown(ctx, of, whole);
    scratch_rewind(ctx, mark);
    return file;
}
