#include "codec/json_tree.h"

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
