#include "base/file.h"
#include "compile/pack/pack.h"
#include "io/asset_io.h"
#include "io/sha256.h"

static void put_bones(json_writer *to, const packing *of)
{
    const body *rig = of->body;
    json_begin_array(to, "bones");
    for (const bone *each = rig->bones; each < rig->bones + rig->bone_count; each++) {
        json_begin_object(to, NULL);
        json_put_text(to, "name", each->name);
        json_put_text(to, "parent", each->parent == NONE ? NULL : rig->bones[each->parent].name);
        json_end(to);
    }
    json_end(to);
}

static void put_bench(json_writer *to, const packing *of)
{
    const body *rig = of->body;
    if (of->spec->motion.jaw == JAW_HEAD || !of->spec->spine.count)
        return;
    rigid at[MOST_BONES];
    pose_place(rig, of->standing, at);
    json_begin_object(to, "bench");
    json_begin_object(to, "hold");
    for (const limb *arm = rig->limbs; arm < rig->limbs + rig->limb_count; arm++) {
        if (arm->role != SINEW_ARM || limb_is_extra(arm))
            continue;
        /* Before the belly, with the elbow at about a right angle. */
        vec3 point = v3_step(at[arm->first].at, v3(-0.15f * arm->side, -0.45f, 0.6f), arm->length);
        json_put_point(to, rig->bones[arm->end].name, v3_scale(point, of->scale));
    }
    json_end(to);
    json_end(to);
}

static void put_clip(json_writer *to, const packing *of, const take *clip, bounds box)
{
    json_begin_object(to, clip->name);
    json_put_number(to, "seconds", clip->seconds);
    json_put_count(to, "frames", clip->frame_count - 1);
    json_begin_object(to, "bounds");
    json_put_point(to, "min", box.low);
    json_put_point(to, "max", box.high);
    json_end(to);
    extras_write_clip(to, &of->made.rig, &of->made.clips.items[clip - of->takes]);
    if (clip->source_file) {
        json_begin_object(to, "source");
        json_put_text(to, "file", clip->source_file);
        json_put_text(to, "clip", clip->source_clip);
        json_put_text(to, "sha256", clip->source_hash);
        json_end(to);
    }
    json_end(to);
}

static void put_own_clips(json_writer *to, const packing *of)
{
    for (uint32_t a = 0; of->own && of->own->own_clips && a < of->own->model->scene->animation_count; a++) {
        const asset_clip *clip = &of->own->own_clips[a];
        json_begin_object(to, clip->name);
        json_put_number(to, "seconds", clip->seconds);
        extras_write_clip(to, &of->made.rig, clip);
        json_end(to);
    }
}

static void put_waivers(json_writer *to, const checks_spec *checks)
{
    json_begin_array(to, "waivers");
    for (uint32_t i = 0; i < checks->waive.count; i++) {
        json_begin_object(to, NULL);
        json_put_text(to, "check", checks->waive.items[i].check);
        json_put_text(to, "clip", checks->waive.items[i].clip);
        json_put_text(to, "reason", checks->waive.items[i].reason);
        json_end(to);
    }
    json_end(to);
}

bytes pack_manifest(context *ctx, const packing *of, bytes glb, const bounds *clip_bounds)
{
    json_writer to = {.ctx = ctx, .open_depth = 2};
    uint32_t triangles = 0, vertices = 0;
    for (uint32_t p = 0; of->own && p < of->own->model->parts.count; p++) {
        triangles += of->own->model->parts.items[p].primitive->index_count / 3;
        vertices += of->own->model->parts.items[p].primitive->vertex_count;
    }
    for (uint32_t s = 0; !of->own && s < SURFACES; s++) {
        triangles += of->look->surfaces[s].mesh.triangle_count;
        vertices += of->look->surfaces[s].mesh.vertex_count;
    }
    for (const overlay *each = of->overlays.meshes.items; each < LIST_END(of->overlays.meshes); each++) {
        triangles += each->surface.mesh.triangle_count;
        vertices += each->surface.mesh.vertex_count;
    }
    json_begin_object(&to, NULL);
    json_put_count(&to, "sinew", ASSET_FORMAT);
    json_put_text(&to, "generator", "Sinew " SINEW_VERSION);
    json_put_text(&to, "name", of->spec->name);
    json_put_text(&to, "sha256", sha256_text(ctx, glb));
    json_put_bool(&to, "draft", of->spec->draft);
    json_put_number(&to, "height", of->size.y);
    json_put_number(&to, "width", of->size.x);
    json_put_number(&to, "length", of->size.z);
    json_put_count(&to, "triangles", triangles);
    json_put_count(&to, "vertices", vertices);
    json_put_count(&to, "pieces", of->piece_count);
    json_put_count(&to, "texture", of->look->map_side);
    if (of->own) {
        json_begin_object(&to, "source");
        json_put_text(&to, "file", path_name(of->spec->mesh.file));
        json_put_text(&to, "sha256", sha256_text(ctx, of->own->model->file));
        json_end(&to);
    }
    put_bones(&to, of);
    put_bench(&to, of);
    extras_write_rig(&to, &of->made);
    json_begin_object(&to, "clips");
    for (uint32_t t = 0; t < of->take_count; t++)
        put_clip(&to, of, &of->takes[t], clip_bounds[t]);
    put_own_clips(&to, of);
    json_end(&to);
    put_waivers(&to, &of->spec->checks);
    json_end(&to);
    return buffer_bytes(&to.out);
}
