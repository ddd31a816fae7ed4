#include "io/json_tree.h"

#include "base/text.h"

json json_vector(context *ctx, vec3 value)
{
    json list = {.type = JSON_ARRAY};
    for (uint32_t axis = 0; axis < 3; axis++)
        json_add(ctx, &list, NULL, json_number(v3_at(value, axis)));
    return list;
}

void json_add(context *ctx, json *to, const char *key, json value)
{
    /* The room is the count rounded up to a power of two. */
    if (!(to->count & (to->count - 1)))
        to->items = WIDEN(ctx, json, to->items, to->count, greater_count(2 * to->count, 1));
    if (!value.at.file) {
        value.at = to->at;
        for (uint32_t i = 0; i < value.count; i++)
            value.items[i].at = value.items[i].at.file ? value.items[i].at : to->at;
    }
    value.key = key;
    value.key_at = value.at;
    to->items[to->count++] = value;
}

bool json_equal(const json *a, const json *b)
{
    if (!a || !b || a->type != b->type)
        return a == b;
    if (a->type == JSON_STRING)
        return text_equal(a->text, b->text);
    /* A number that has been through a browser may differ in its last digits. */
    if (a->type != JSON_ARRAY && a->type != JSON_OBJECT)
        return (a->number > b->number ? a->number - b->number : b->number - a->number) <=
               1e-12 * (a->number < 0 ? -a->number : a->number);
    for (uint32_t i = 0; i < a->count; i++)
        if (!json_equal(&a->items[i], a->type == JSON_ARRAY ? json_at(b, i) : json_get(b, a->items[i].key)))
            return false;
    return a->count == b->count;
}
