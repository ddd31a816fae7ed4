/* Loading a creature, and its plain arrays. */
#include "runtime/creature.h"
#include "api/result.h"
#include "base/text.h"

enum { MOST_MEBIBYTES = 256 };

static void load(context *ctx, const sinew_options *options, outcome *out)
{
    creature_load(ctx, result_input(ctx, options, MOST_MEBIBYTES), options->path, &out->creature);
}

static void refuse_build(context *ctx, const sinew_options *options, outcome *out)
{
    (void)options;
    (void)out;
    fail(ctx, NOWHERE, "creature.no_glb", "the result holds no GLB; see that build's own findings");
}

static sinew_creature *take_creature(sinew_result *result, sinew_result **findings)
{
    sinew_creature *made = result ? result_outcome(result)->creature : NULL;
    if (sinew_result_status(result) != SINEW_OK) {
        sinew_creature_free(made);
        made = NULL;
    }
    if (findings) {
        result_shrink(result);
        *findings = result;
    } else {
        sinew_result_free(result);
    }
    return made;
}

sinew_creature *sinew_creature_load(const sinew_options *options, sinew_result **findings)
{
    return take_creature(result_run(options, load), findings);
}

sinew_creature *sinew_creature_from(const sinew_result *build, sinew_result **findings)
{
    sinew_host host = {.size = sizeof host};
    if (build) {
        host.user = result_host(build)->user;
        host.allocate = result_host(build)->allocate;
        host.release = result_host(build)->release;
    }
    sinew_options options = {.size = sizeof options, .host = &host};
    options.data = sinew_result_output(build, SINEW_OUTPUT_GLB, &options.data_size);
    return take_creature(result_run(&options, options.data ? load : refuse_build), findings);
}

void sinew_creature_free(sinew_creature *creature)
{
    if (creature)
        creature_release(creature);
}

uint32_t sinew_creature_count(const sinew_creature *creature, sinew_list list)
{
    if (!creature || (uint32_t)list > SINEW_CLIPS)
        return 0;
    const uint32_t counts[] = {creature->mesh_count,     creature->material_count, creature->texture_count,
                               creature->rig.bone_count, creature->rig.limb_count, creature->clip_count};
    return counts[list];
}

static const char *name_at(const sinew_creature *creature, sinew_list list, uint32_t index)
{
    switch (list) {
    case SINEW_MESHES:
        return creature->meshes[index].name;
    case SINEW_MATERIALS:
        return creature->materials[index].name;
    case SINEW_TEXTURES:
        return creature->textures[index].name;
    case SINEW_BONES:
        return creature->bones[index].name;
    case SINEW_LIMBS:
        return creature->limbs[index].name;
    default:
        return creature->clips[index].shown.name;
    }
}

uint32_t sinew_creature_find(const sinew_creature *creature, sinew_list list, const char *name)
{
    for (uint32_t i = 0; i < sinew_creature_count(creature, list); i++)
        if (text_equal(name_at(creature, list, i), name))
            return i;
    uint32_t found = creature && list == SINEW_LIMBS ? skeleton_find_bone(&creature->rig, name) : NONE;
    return found == NONE ? NONE : creature->rig.bones[found].limb;
}

const sinew_mesh *sinew_creature_mesh(const sinew_creature *creature, uint32_t index)
{
    return creature && index < creature->mesh_count ? &creature->meshes[index] : NULL;
}

const sinew_material *sinew_creature_material(const sinew_creature *creature, uint32_t index)
{
    return creature && index < creature->material_count ? &creature->materials[index] : NULL;
}

const sinew_texture *sinew_creature_texture(const sinew_creature *creature, uint32_t index)
{
    return creature && index < creature->texture_count ? &creature->textures[index] : NULL;
}

const sinew_bone *sinew_creature_bone(const sinew_creature *creature, uint32_t index)
{
    return creature && index < creature->rig.bone_count ? &creature->bones[index] : NULL;
}

const sinew_limb *sinew_creature_limb(const sinew_creature *creature, uint32_t index)
{
    return creature && index < creature->rig.limb_count ? &creature->limbs[index] : NULL;
}

const sinew_clip *sinew_creature_clip(const sinew_creature *creature, uint32_t index)
{
    return creature && index < creature->clip_count ? &creature->clips[index].shown : NULL;
}

const sinew_event *sinew_creature_event(const sinew_creature *creature, uint32_t clip, uint32_t index)
{
    const sinew_clip *within = sinew_creature_clip(creature, clip);
    return within && index < within->event_count ? &creature->clips[clip].events[index] : NULL;
}
