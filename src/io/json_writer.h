/* Writes JSON. Every call takes the member's key, which is NULL inside a list and for the outermost value. */
#ifndef SINEW_IO_JSON_WRITER_H
#define SINEW_IO_JSON_WRITER_H

#include "base/maths.h"
#include "base/text.h"
#include "io/json.h"

/* Start with {.ctx = ctx}. */
typedef struct json_writer {
    context *ctx;
    uint32_t open_depth; /* levels laid out one member to a line; 0 writes no white space at all */
    buffer out;
    uint32_t depth;
    bool has_members;
    char closers[JSON_DEEPEST + 8];
} json_writer;

void json_begin_object(json_writer *to, const char *key);
void json_begin_array(json_writer *to, const char *key);
void json_end(json_writer *to);

/* NULL is written as null, and bytes that are not UTF-8 as U+FFFD. */
void json_put_text(json_writer *to, const char *key, const char *text);
void json_put_bool(json_writer *to, const char *key, bool value);
void json_put_count(json_writer *to, const char *key, uint64_t value);
/* Six significant digits; null if not finite. */
void json_put_number(json_writer *to, const char *key, double value);
void json_put_numbers(json_writer *to, const char *key, const float *values, uint32_t count);
/* With the digits needed to read back the very same floats. */
void json_put_exact(json_writer *to, const char *key, const float *values, uint32_t count);
void json_put_tree(json_writer *to, const char *key, const json *value);
/* Copy those of an object's members that `keys` names, with a space between; or all the others. It may be NULL. */
void json_put_members(json_writer *to, const json *object, const char *keys);
void json_put_others(json_writer *to, const json *object, const char *keys);

static inline void json_put_point(json_writer *to, const char *key, vec3 point)
{
    json_put_numbers(to, key, (float[]){point.x, point.y, point.z}, 3);
}

#endif
