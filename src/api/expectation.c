#include "api/compilation.h"

#include "api/pipeline.h"
#include "base/file.h"
#include "compile/model/take.h"

enum { MOST_PICTURE_MEBIBYTES = 64 };

static expected_clip expect_clip(context *ctx, const body *of, const take *clip)
{
    size_t count = (size_t)clip->frame_count * of->bone_count;
    quat *rotations = NEW(ctx, quat, count);
    bool *planted = NEW(ctx, bool, count);
    for (uint32_t b = 0; b < of->bone_count; b++) {
        context_heed_cancel(ctx);
        take_local_rotations(of, b, clip, rotations + b, of->bone_count);
    }
    for (uint32_t l = 0; clip->contact <= SINEW_CONTACT_STEPS && l < of->limb_count; l++)
        for (uint32_t f = 0; of->limbs[l].role == SINEW_LEG && f < clip->frame_count; f++)
            planted[(size_t)f * of->bone_count + of->limbs[l].end] =
                clip->frames[f].goals[l].clearance <= 0 && clip->frames[f].goals[l].free <= 0;
    return (expected_clip){clip->name, clip->at, clip->frame_count, rotations, planted};
}

static expected_walls expect_walls(context *ctx, const walls_spec *written)
{
    vec3 *colours = NEW(ctx, vec3, written->colours.count);
    for (uint32_t i = 0; i < written->colours.count; i++) {
        const row *each = &written->colours.items[i];
        colours[i] = v3(each->values[0], each->values[1], each->values[2]);
        if (each->width != 3 || v3_least(colours[i]) < 0 || v3_most(colours[i]) > 1)
            fail(ctx, each->at, "value.range", "this is no colour; write [red, green, blue], each from 0 to 1");
    }
    place at = origin_place(&written->from, "picture");
    bytes picture = written->picture
                        ? file_read(ctx, path_beside(ctx, at.file, written->picture), at, MOST_PICTURE_MEBIBYTES)
                        : (bytes){0};
    return (expected_walls){colours, written->colours.count, picture, written->roughness, written->from.at};
}

static expected_head *expect_heads(context *ctx, const checks_spec *written, uint32_t most_milliseconds)
{
    expected_head *heads = NEW(ctx, expected_head, written->heads.count);
    place at = origin_place(&written->from, "heads");
    for (uint32_t i = 0; i < written->heads.count; i++) {
        const char *path = path_beside(ctx, at.file, written->heads.items[i]);
        bytes text = file_read(ctx, path, at, MOST_TEXT_MEBIBYTES);
        product head_built = {0};
        pipeline_build(
            ctx,
            &(sinew_options){.path = path,
                             .data = text.data,
                             .data_size = text.size,
                             .draft = true,
                             .most_milliseconds = greater_count(most_milliseconds / written->heads.count, 1)},
            &head_built);
        heads[i] = (expected_head){written->heads.items[i], head_built.glb, at};
    }
    return heads;
}

/* The user may have written of a limb, and not of the bone in it. */
static place place_of_bone(const body *of, const bone *own)
{
    bool by_limb = place_is_built_in(own->at) && own->limb != NONE && !place_is_built_in(of->limbs[own->limb].at);
    return by_limb ? of->limbs[own->limb].at : own->at;
}

expectation compilation_expectation(context *ctx, const compilation *from)
{
    const spec *creature = &from->spec;
    const body *rig = &from->plan->body;
    const budget_spec *budget = &creature->budget;
    expected_bone *bones = NEW(ctx, expected_bone, rig->bone_count);
    expected_piece *pieces = NEW(ctx, expected_piece, from->pieces.count);
    expected_clip *clips = NEW(ctx, expected_clip, from->packing.take_count);
    waiver *waivers = NEW(ctx, waiver, creature->checks.waive.count);
    for (uint32_t b = 0; b < rig->bone_count; b++)
        bones[b] = (expected_bone){rig->bones[b].name, place_of_bone(rig, &rig->bones[b])};
    for (uint32_t i = 0; i < from->pieces.count; i++)
        pieces[i] = (expected_piece){from->pieces.items[i].name, from->pieces.items[i].at,
                                     from->piece_meshes.runs[i].triangle_count};
    for (uint32_t t = 0; t < from->packing.take_count; t++) {
        clips[t] = expect_clip(ctx, rig, &from->packing.takes[t]);
        clips[t].written = !creature->motion.clips.items[t].file;
    }
    for (uint32_t i = 0; i < creature->checks.waive.count; i++) {
        const waiver_spec *each = &creature->checks.waive.items[i];
        if (!each->check)
            fail(ctx, each->from.at, "key.missing", "the waiver \"%s\" lacks the key \"check\"; add it",
                 each->from.name);
        waivers[i] = (waiver){each->check, each->clip, each->reason, each->from.at};
    }
    expectation made = {.file = creature->path,
                        .bones = bones,
                        .pieces = pieces,
                        .clips = clips,
                        .waivers = waivers,
                        .bone_count = rig->bone_count,
                        .piece_count = from->pieces.count,
                        .clip_count = from->packing.take_count,
                        .waiver_count = creature->checks.waive.count,
                        .head_count = creature->checks.heads.count,
                        .triangles = {budget->triangles, origin_place(&budget->from, "triangles")},
                        .joints = {budget->bones, origin_place(&budget->from, "bones")},
                        .texture = {budget->texture, origin_place(&budget->from, "texture")}};
    if (creature->mesh.file)
        made.triangles = made.joints = made.texture = (expected_budget){0};
    made.walls = expect_walls(ctx, &creature->checks.walls);
    made.heads = expect_heads(ctx, &creature->checks, creature->most_milliseconds);
    return made;
}
