/* JSON with comments and trailing commas, read into a tree that remembers where each value stood. */
#ifndef SINEW_IO_JSON_H
#define SINEW_IO_JSON_H

#include "base/context.h"

enum { JSON_DEEPEST = 64, JSON_MOST_VALUES = 2000000 };

typedef enum json_type { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } json_type;

typedef struct json {
    json_type type;
    uint32_t count;
    struct json *items; /* an array's or an object's values, as written */
    double number;      /* 0 or 1 for a bool */
    const char *text;
    const char *key; /* set in a member of an object */
    place at, key_at;
    uint32_t start, end; /* the value's bytes in the text */
} json;

/* Reads UTF-8 text. Fails with a "json." code at the fault's place; a key written twice is a fault. */
json *json_parse(context *ctx, bytes text, const char *file);

/* These accept NULL and values of the wrong type, and then give NULL or the fallback. */
const json *json_get(const json *object, const char *key);
const json *json_at(const json *array, uint32_t index);
double json_number_or(const json *value, double fallback);
const char *json_text_or(const json *value, const char *fallback);

/* "a number", "a list" and so on, for messages. */
const char *json_type_name(json_type type);

#endif
