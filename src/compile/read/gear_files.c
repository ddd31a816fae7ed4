#include "compile/read/gear_files.h"

#include "base/file.h"
#include "compile/read/record.h"
#include "io/json_tree.h"

json gear_files_spell_out(context *ctx, const json *root)
{
    const json *holds = json_get(root, "holds"), *short_form = json_get(holds, "use");
    if (!short_form || !document_was_merged(holds))
        return *root;
    json under = json_object(holds->at), rest = json_object(holds->at), whole = *root;
    json_add(ctx, &under, "right", *short_form);
    for (const json *each = holds->items; each < LIST_END(*holds); each++)
        if (each != short_form)
            json_add(ctx, &rest, each->key, *each);
    whole.items = CLONE(ctx, json, root->items, root->count);
    json *spelt = &whole.items[holds - root->items];
    *spelt = document_merge(ctx, &under, &rest);
    spelt->key = holds->key;
    spelt->key_at = holds->key_at;
    return whole;
}

static bool names_a_model(const char *path)
{
    const char *ending = path ? strrchr(path_name(path), '.') : NULL;
    return ending && !text_mentions(ending, ".json");
}

static void load_held(documents *open, held_spec *thing)
{
    context *ctx = open->ctx;
    const origin *from = &thing->from;
    bool short_form = !thing->file && names_a_model(thing->use);
    if (!thing->use && !thing->file)
        fail(ctx, from->at, "key.missing", "\"%s\" names nothing to hold; add \"use\", as in \"use\": \"sword\"",
             from->name);
    if (short_form || thing->file)
        thing->file = path_beside(ctx, origin_place(from, short_form ? "use" : "file").file,
                                  short_form ? thing->use : thing->file);
    const char *name = thing->use && !short_form ? thing->use : gear_kind_names[GEAR_SWORD];
    json basics = document_load(open, "basics_of_gear", from->at, SHELF_BASICS),
         own = document_load(open, name, origin_place(from, "use"), SHELF_GEAR),
         whole = document_merge(ctx, &basics, &own);
    gear_spec *source = NEW(ctx, gear_spec, 1);
    record_read(ctx, &gear_keys, &whole, path_stem(ctx, name), source);
    usage_attach(open->usage, source->from.usage);
    thing->source = source;
    if (thing->file)
        usage_mark_keys(from, "colours", USAGE_IGNORED, "a model keeps its own materials; remove it");
    else
        usage_mark_keys(from, "grip axis edge", USAGE_IGNORED,
                        "that is only for a model of your own; remove it, or add \"file\"");
}

void gear_files_load(documents *open, spec *creature)
{
    held_spec *const hands[] = {&creature->holds.right, &creature->holds.left};
    if (creature->mesh.file)
        usage_mark_keys(&creature->from, "holds", USAGE_UNNEEDED,
                        "a mesh keeps its own triangles, and is given no gear; write \"sockets\": "
                        "{\"WeaponSocket\": {}}, and hang the thing on that in the game");
    for (uint32_t i = 0; i < COUNT_OF(hands) && !creature->mesh.file; i++) {
        if (hands[i]->from.name)
            load_held(open, hands[i]);
        creature->motion.armed |= hands[i]->from.name != NULL;
    }
}
