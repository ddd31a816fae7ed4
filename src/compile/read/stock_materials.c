#include "compile/read/stock_materials.h"

#include "base/embedded.h"
#include "base/text.h"
#include "compile/model/spec_records.h"
#include "compile/read/document.h"

/* Whether any object within `value` has `key` with that text. */
static bool mentions(const json *value, const char *key, const char *name)
{
    if (value->type == JSON_STRING)
        return text_equal(value->key, key) && text_equal(value->text, name);
    for (uint32_t i = 0; (value->type == JSON_OBJECT || value->type == JSON_ARRAY) && i < value->count; i++)
        if (mentions(&value->items[i], key, name))
            return true;
    return false;
}

json stock_materials_add(context *ctx, const json *root)
{
    const json *own = json_get(root, "materials");
    if (!own || own->type != JSON_OBJECT)
        return *root;
    const json *stock = json_get(
        json_parse(ctx, embedded_find(embedded_library, "materials.jsonc")->content, BUILT_IN "materials.jsonc"),
        "materials");
    json all = *own, whole = *root;
    all.items = WIDEN(ctx, json, own->items, own->count, own->count + stock->count);
    for (const json *each = stock->items; each < LIST_END(*stock); each++) {
        const json *written = json_get(own, each->key);
        if (!written && (mentions(root, "material", each->key) || mentions(own, "like", each->key))) {
            all.items[all.count++] = *each;
        } else if (written && mentions(written, "like", each->key)) {
            json merged = document_merge(ctx, each, written),
                 *like = &merged.items[json_get(&merged, "like") - merged.items];
            *like = merged.items[--merged.count];
            all.items[written - own->items] = merged;
        }
    }
    whole.items = CLONE(ctx, json, root->items, root->count);
    whole.items[own - root->items] = all;
    return whole;
}
