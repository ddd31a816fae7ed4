#include "compile/read/wear_files.h"

#include "base/file.h"
#include "compile/read/record.h"
#include "io/json_tree.h"

static void add_entry(context *ctx, const json *written, json *to)
{
    const json *use = written->type == JSON_OBJECT ? json_get(written, "use") : written;
    if (!use || use->type != JSON_STRING)
        fail(ctx, written->at, "value.type",
             "this names nothing to wear; write text such as \"belt\", or { \"use\": \"belt\" } with further keys");
    const char *stem = path_stem(ctx, use->text), *name = stem;
    for (uint32_t n = 2; json_get(to, name); n++)
        name = text_format(ctx, "%s_%u", stem, n);
    json entry = *written;
    if (written == use) {
        entry = json_object(written->at);
        entry.end = written->end;
        json_add(ctx, &entry, "use", *use);
    }
    json_add(ctx, to, name, entry);
}

json wear_files_spell_out(context *ctx, const json *root)
{
    const json *wears = json_get(root, "wears");
    if (!wears || (wears->type != JSON_ARRAY && wears->type != JSON_STRING))
        return *root;
    json spelt = *wears, whole = *root;
    spelt.type = JSON_OBJECT;
    spelt.items = NULL;
    spelt.count = 0;
    if (wears->count > MOST_WORN)
        fail(ctx, wears->at, "limit.count", "wears has %u entries; the most is %d", wears->count, MOST_WORN);
    for (uint32_t i = 0; i < (wears->type == JSON_ARRAY ? wears->count : 1); i++)
        add_entry(ctx, wears->type == JSON_ARRAY ? &wears->items[i] : wears, &spelt);
    whole.items = CLONE(ctx, json, root->items, root->count);
    whole.items[wears - root->items] = spelt;
    return whole;
}

static void load_worn(documents *open, worn_spec *thing)
{
    context *ctx = open->ctx;
    const char *name = thing->use ? thing->use : thing->from.name;
    json basics = document_load(open, "basics_of_wear", thing->from.at, SHELF_BASICS),
         own = document_load(open, name, origin_place(&thing->from, "use"), SHELF_WEAR),
         whole = document_merge(ctx, &basics, &own);
    garment_spec *source = NEW(ctx, garment_spec, 1);
    record_read(ctx, &garment_keys, &whole, path_stem(ctx, name), source);
    usage_attach(open->usage, source->from.usage);
    thing->source = source;
}

void wear_files_load(documents *open, spec *creature)
{
    if (creature->mesh.file) {
        usage_mark_keys(&creature->from, "wears", USAGE_UNNEEDED,
                        "a mesh keeps its own triangles, and is given no clothes; remove it");
        creature->wears.count = 0;
    }
    for (uint32_t i = 0; i < creature->wears.count; i++)
        load_worn(open, &creature->wears.items[i]);
}
