#include "compile/read/read.h"

#include "base/file.h"
#include "base/text.h"
#include "compile/read/balls.h"
#include "compile/read/document.h"
#include "compile/read/gear_files.h"
#include "compile/read/motion_files.h"
#include "compile/read/record.h"
#include "compile/read/stock_materials.h"
#include "compile/read/style.h"
#include "compile/read/wear_files.h"
#include "compile/recipe/recipe.h"

static json with_count(context *ctx, const json *root, const char *path, const char *flag, uint32_t count)
{
    return count ? document_with(ctx, root, path, (json){.type = JSON_NUMBER, .number = count, .at = {flag, 1, 1}})
                 : *root;
}

static void refuse_contradictions(context *ctx, const spec *creature)
{
    uint32_t texture = creature->budget.texture;
    if (texture & (texture - 1))
        fail(ctx, origin_place(&creature->budget.from, "texture"), "value.range",
             "texture %u is no power of two; use 256, 512, 1024 or the like", texture);
    if (creature->height > 0 && creature->length > 0)
        fail(ctx, origin_place(&creature->from, "length"), "key.conflict",
             "height and length each set the scale; keep one, and remove the other, with null if it is inherited");
}

/* A layer that is there by name already wins, so heads or limbs that are alike share theirs. */
static void add_layers(context *ctx, const layer_spec *layers, uint32_t count, const char *limb, skin_spec *to)
{
    for (uint32_t i = 0; i < count; i++) {
        const layer_spec *layer = &layers[i];
        if (FIND(to->layers, layer->from.name)) {
            usage_mark_keys(&layer->from, NULL, USAGE_UNNEEDED,
                            "the skin, a head or an earlier limb has a layer of this name, which is painted instead; "
                            "change that one, or rename this");
            continue;
        }
        if (to->layers.count >= MOST_LAYERS)
            fail(ctx, layer->from.at, "limit.count",
                 "the skin, heads and limbs have over %d layers between them; write null for some", MOST_LAYERS);
        to->layers.items = WIDEN(ctx, layer_spec, to->layers.items, to->layers.count, to->layers.count + 1);
        to->layers.items[to->layers.count] = *layer;
        to->layers.items[to->layers.count++].limb = limb;
    }
}

static bool stance_names(context *ctx, const track_specs *stance, const limb_spec *of)
{
    for (uint32_t i = 0; i < stance->count; i++)
        for (uint32_t k = 0; k <= of->modes.count; k++)
            if (text_starts_with(stance->items[i].from.name,
                                 text_format(ctx, "%s.", k ? of->modes.items[k - 1] : of->from.name)))
                return true;
    return false;
}

static void gather_stances(context *ctx, spec *creature)
{
    track_specs *whole = &creature->motion.stance;
    const track_specs written = *whole;
    for (uint32_t l = 0; l < creature->limbs.count; l++) {
        const limb_spec *each = &creature->limbs.items[l];
        if (each->stance.count && stance_names(ctx, &written, each)) {
            usage_mark_keys(&each->from, "stance", USAGE_UNNEEDED,
                            "motion.stance names this limb, and wins; change that");
            continue;
        }
        for (uint32_t i = 0; i < each->stance.count; i++) {
            track_spec track = each->stance.items[i];
            track.from.name = text_format(ctx, "%s.%s", each->from.name, track.from.name);
            *PUSH(ctx, *whole) = track;
        }
    }
}

static void gather_layers(context *ctx, spec *creature)
{
    add_layers(ctx, creature->head.layers.items, creature->head.layers.count, NULL, &creature->skin);
    for (uint32_t i = 0; i < creature->heads.count; i++) {
        const head_spec *each = &creature->heads.items[i];
        add_layers(ctx, each->layers.items, each->layers.count, NULL, &creature->skin);
    }
    for (uint32_t i = 0; i < creature->limbs.count; i++) {
        const limb_spec *each = &creature->limbs.items[i];
        add_layers(ctx, each->layers.items, each->layers.count, each->from.name, &creature->skin);
    }
}

static bool has_key(const json *root, const char *key)
{
    return json_get(root, key) && json_get(root, key)->type != JSON_NULL;
}

static json keys_of_mesh(context *ctx, const mesh_reader *meshes, const json *changed, const json *own)
{
    static const char *const grown[] = {"balls", "spine", "head", "heads", "limbs", "flesh", "pieces"};
    for (uint32_t i = 0; i < COUNT_OF(grown); i++)
        if (has_key(changed, grown[i]))
            fail(ctx, json_get(changed, "mesh")->at, "key.conflict",
                 "a creature is a mesh or is grown, and this one has \"%s\" too; remove that, or any plan that it "
                 "extends",
                 grown[i]);
    mesh_spec written = {0};
    record_read(ctx, &mesh_keys, json_get(changed, "mesh"), "mesh", &written);
    json found = meshes->open(ctx, meshes->data, &written, has_key(own, "skeleton"));
    return document_merge(ctx, recipe_parse(ctx, embedded_find(embedded_library, "meshes/basics.jsonc")), &found);
}

/* Overrides may change the balls or the mesh as well as what is made of them, so they are applied before and after. */
static json with_body(documents *open, const sinew_options *options, const mesh_reader *meshes, const json *basics,
                      json own)
{
    context *ctx = open->ctx;
    const json *file = json_get(&own, "mesh");
    /* As a record, so that what is found merges with it. */
    if (file && file->type == JSON_STRING)
        own = document_with(ctx, (json[]){document_with(ctx, &own, "mesh", (json){.type = JSON_NULL, .at = file->at})},
                            "mesh.file", *file);
    json root = document_merge(ctx, basics, &own), changed = root;
    for (uint32_t i = 0; i < options->set_count; i++)
        changed = document_set(ctx, &changed, options->sets[i]);
    bool is_mesh = meshes && has_key(&changed, "mesh");
    if (!is_mesh && !has_key(&changed, "balls"))
        return root;
    json made = is_mesh ? keys_of_mesh(ctx, meshes, &changed, &own) : balls_expand(open, &changed),
         under = document_merge(ctx, basics, &made);
    return document_merge(ctx, &under, &own);
}

static void mark_unused_by_mesh(const spec *creature)
{
    if (!creature->mesh.file) {
        usage_mark_keys(&creature->from, "skeleton", USAGE_UNNEEDED,
                        "only a mesh has a skeleton; add \"mesh\", or remove it");
        return;
    }
    usage_mark_keys(&creature->from, "style anatomy skin materials profiles heights_from", USAGE_UNNEEDED,
                    "a mesh keeps its own shape and paint; remove it");
    usage_mark_keys(&creature->budget.from, "triangles texture bones", USAGE_UNNEEDED,
                    "a mesh keeps its own triangles and textures; remove it");
    usage_mark_keys(&creature->rig.from, "flesh", USAGE_UNNEEDED, "a mesh gets no bones for its flesh; remove it");
}

static json document_of_input(documents *open, const sinew_options *options, const mesh_reader *meshes,
                              const char *path)
{
    context *ctx = open->ctx;
    if (meshes && meshes->is_input)
        return document_with(ctx, (json[]){json_object((place){path, 0, 0})}, "mesh.file",
                             (json){.type = JSON_STRING, .text = path_name(path), .at = {path, 0, 0}});
    bytes text =
        options->data ? (bytes){options->data, options->data_size} : file_read(ctx, path, NOWHERE, MOST_TEXT_MEBIBYTES);
    return document_from_text(open, text, path, SHELF_CREATURES);
}

void read_creature(context *ctx, const sinew_options *options, spec *creature, json *merged)
{
    read_with_mesh(ctx, options, NULL, creature, merged);
}

void read_with_mesh(context *ctx, const sinew_options *options, const mesh_reader *meshes, spec *creature, json *merged)
{
    documents open = {.ctx = ctx, .borrowed = &creature->borrowed, .usage = NEW(ctx, usage, 1)};
    const char *path = creature->path = options->path ? options->path : "creature.jsonc";
    json basics = document_load(&open, "basics", NOWHERE, SHELF_BASICS),
         own = document_of_input(&open, options, meshes, path);
    creature->chosen_head = open.last.chosen_head;
    json root = with_body(&open, options, meshes, &basics, own);
    root = wear_files_spell_out(ctx, &root);
    if (!json_get(&root, "spine") && json_get(json_get(&root, "head"), "mouth"))
        root = document_with(ctx, &root, "motion.clips.jaw_open", (json){.type = JSON_OBJECT, .at = root.at});
    for (uint32_t i = 0; i < options->set_count; i++)
        root = document_set(ctx, &root, options->sets[i]);
    root = with_count(ctx, &root, "budget.triangles", "--triangles", options->triangles);
    root = with_count(ctx, &root, "budget.texture", "--texture", options->texture);
    root = stock_materials_add(ctx, &root);
    root = wear_files_spell_out(ctx, &root);
    *merged = root = gear_files_spell_out(ctx, &root);
    for (uint32_t i = 0; i < options->clip_count; i++)
        root = motion_files_choose(ctx, &root, options->clips[i]);
    creature->name = path_stem(ctx, path);
    creature->draft = options->draft != 0;
    record_read(ctx, &creature_keys, &root, creature->name, creature);
    creature->usage = open.usage;
    usage_attach(creature->usage, creature->from.usage);
    refuse_contradictions(ctx, creature);
    mark_unused_by_mesh(creature);
    gather_layers(ctx, creature);
    fur_gather(ctx, creature);
    style_apply(ctx, creature);
    gather_stances(ctx, creature);
    motion_spec *motion = &creature->motion;
    motion->floats = origin_has(&motion->from, "lives") ? motion->lives != LIVES_ON_GROUND : motion->floats;
    gear_files_load(&open, creature);
    wear_files_load(&open, creature);
    motion_files_load(&open, json_get(&root, "motion"), motion);
    spec_report_usage(ctx, creature);
}

void read_kin_clips(context *ctx, spec *creature)
{
    motion_files_load_kin(&(documents){.ctx = ctx, .borrowed = &creature->borrowed, .usage = creature->usage},
                          &creature->motion);
}

const set_spec *read_game_set(context *ctx, spec *creature)
{
    return motion_files_load_set(&(documents){.ctx = ctx, .borrowed = &creature->borrowed, .usage = creature->usage},
                                 NULL, NOWHERE);
}
