/* Makes and compares JSON trees in memory. */
#ifndef SINEW_IO_JSON_TREE_H
#define SINEW_IO_JSON_TREE_H

#include "base/maths.h"
#include "io/json.h"

static inline json json_object(place at)
{
    return (json){.type = JSON_OBJECT, .at = at};
}
static inline json json_number(double value)
{
    return (json){.type = JSON_NUMBER, .number = value};
}
static inline json json_text(const char *text)
{
    return (json){.type = JSON_STRING, .text = text};
}
json json_vector(context *ctx, vec3 value);

/* Appends to an object or, with a NULL key, to a list, either of which only json_add has filled.
 * A value that has no place takes its holder's. */
void json_add(context *ctx, json *to, const char *key, json value);

/* Equal whatever the order of their keys. NULL equals only NULL. */
bool json_equal(const json *a, const json *b);

#endif
