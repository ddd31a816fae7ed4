/* What every record of a user's file shares: its origin, and the plain kinds of value. */
#ifndef SINEW_MODEL_SPEC_RECORDS_H
#define SINEW_MODEL_SPEC_RECORDS_H

#include "base/context.h"
#include "base/maths.h"

enum { FORMAT_VERSION = 1, MOST_TEXT_MEBIBYTES = 16, ROW_WIDTH = 6 };

typedef struct written_key {
    const char *key;
    place at;
} written_key;

/* Every record starts with one, so that a message can point at it or at one of its keys. */
typedef struct origin {
    const char *name; /* its key; NULL if the file leaves the record out */
    place at;
    const written_key *keys;
    uint32_t key_count;
    struct usage *usage; /* see spec_usage.h; NULL if the file leaves the record out */
} origin;

bool origin_has(const origin *of, const char *key);
/* Where the key's value was written, or else where the record was. */
place origin_place(const origin *of, const char *key);
bool place_is_built_in(place at);
#define BUILT_IN "built-in/"

/* Finds a record by name in a LIST of them; NULL if there is none. */
#define FIND(list, name) records_find((list).items, (list).count, sizeof *(list).items, name)
/* The same, but fails at `at` with the nearest name. `what` is a noun for the message. */
#define REQUIRE(ctx, list, name, at, what) \
    records_require(ctx, (list).items, (list).count, sizeof *(list).items, name, at, what)
const void *records_find(const void *records, uint32_t count, size_t size, const char *name);
const void *records_require(context *ctx, const void *records, uint32_t count, size_t size, const char *name, place at,
                            const char *what);

typedef LIST(const char *) names;

typedef struct row {
    place at;
    float values[ROW_WIDTH];
    uint32_t width;
    bool hard; /* a key that is met at full speed, as in an impact */
} row;
typedef LIST(row) rows;

typedef struct track_spec {
    origin from;
    rows rows;
} track_spec;
typedef LIST(track_spec) track_specs;

typedef struct word_spec {
    origin from;
    const char *word;
} word_spec;

#endif
