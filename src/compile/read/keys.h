/* The tables of keys. They alone drive the reader, the JSON Schema and the reference page. */
#ifndef SINEW_READ_KEYS_H
#define SINEW_READ_KEYS_H

#include "base/text.h"
#include "compile/model/spec.h"

typedef enum key_type {
    KEY_NUMBER,
    KEY_COUNT,
    KEY_BOOL,
    KEY_TEXT,
    KEY_CHOICE,
    KEY_PAIR,   /* two numbers, or one for both */
    KEY_SIZE,   /* three numbers, or one for all */
    KEY_VECTOR, /* three numbers */
    KEY_NAMES,  /* a list of texts, or one */
    KEY_ROWS,   /* a list of lists of numbers, or one row, or one number */
    KEY_RECORD,
    KEY_MAP /* records by name, in the order written */
} key_type;

typedef struct key_rule {
    const char *name;
    key_type type;
    size_t offset; /* NOT_STORED for keys that act while files are merged */
    const char *unit;
    double least, most;   /* for a list or a map, `most` is its greatest length */
    const char *fallback; /* as JSON; NULL if there is none, or if `help` says how it is worked out */
    const char *help;
    const struct key_table *table;
    const char *const *choices; /* ends with NULL */
} key_rule;

typedef struct key_table {
    const char *name;
    size_t size;
    const key_rule *keys;  /* ends with a NULL name */
    const char *shorthand; /* the key that a value which is no object stands for */
    const char *required;
    const char *link; /* if set, a map of these may be written as a list, in which this key may hold an index */
    const struct key_table *also; /* its keys may stand in the same object, and are read apart */
} key_table;

#define NOT_STORED SIZE_MAX

/* A table of one shorthand key is only ever written in its short form. */
static inline bool key_table_is_bare(const key_table *table)
{
    return table->shorthand && !table->keys[1].name;
}

/* NULL if the table has no such key. */
static inline const key_rule *key_named(const key_table *table, const char *name)
{
    for (const key_rule *entry = table->keys; entry->name; entry++)
        if (text_equal(entry->name, name))
            return entry;
    return NULL;
}

/* A key of the table's `also` that is not one of its own, nor one that only a file has; else NULL. */
static inline const key_rule *key_borrowed(const key_table *table, const char *name)
{
    const key_rule *entry = table->also && !key_named(table, name) ? key_named(table->also, name) : NULL;
    return entry && entry->offset != NOT_STORED ? entry : NULL;
}

/* Rows of a table, for the struct that OWNER names. */
#define NUMBER(field, unit, least, most, fallback, help)                              \
    {                                                                                 \
#field, KEY_NUMBER, offsetof(OWNER, field), unit, least, most, fallback, help \
    }
#define COUNT(field, least, most, fallback, help)                                    \
    {                                                                                \
#field, KEY_COUNT, offsetof(OWNER, field), NULL, least, most, fallback, help \
    }
#define FLAG(field, fallback, help)                                          \
    {                                                                        \
#field, KEY_BOOL, offsetof(OWNER, field), NULL, 0, 1, fallback, help \
    }
#define TEXT(field, fallback, help)                                          \
    {                                                                        \
#field, KEY_TEXT, offsetof(OWNER, field), NULL, 0, 0, fallback, help \
    }
#define CHOICE(field, choices, fallback, help)                                                \
    {                                                                                         \
#field, KEY_CHOICE, offsetof(OWNER, field), NULL, 0, 0, fallback, help, NULL, choices \
    }
#define PAIR(field, unit, least, most, fallback, help)                              \
    {                                                                               \
#field, KEY_PAIR, offsetof(OWNER, field), unit, least, most, fallback, help \
    }
#define SIZE(field, unit, least, most, fallback, help)                              \
    {                                                                               \
#field, KEY_SIZE, offsetof(OWNER, field), unit, least, most, fallback, help \
    }
#define VECTOR(field, unit, least, most, fallback, help)                              \
    {                                                                                 \
#field, KEY_VECTOR, offsetof(OWNER, field), unit, least, most, fallback, help \
    }
#define COLOUR(field, fallback, help) VECTOR(field, "linear RGB", 0, 1, fallback, help)
#define NAMES(field, fallback, help)                                            \
    {                                                                           \
#field, KEY_NAMES, offsetof(OWNER, field), NULL, 0, 256, fallback, help \
    }
#define ROWS(field, most, help)                                             \
    {                                                                       \
#field, KEY_ROWS, offsetof(OWNER, field), NULL, 0, most, NULL, help \
    }
#define RECORD(field, table, help)                                                   \
    {                                                                                \
#field, KEY_RECORD, offsetof(OWNER, field), NULL, 0, 0, NULL, help, &(table) \
    }
#define MAP(field, table, most, help)                                                \
    {                                                                                \
#field, KEY_MAP, offsetof(OWNER, field), NULL, 0, most, NULL, help, &(table) \
    }
#define LIKE TEXT(like, NULL, "Another entry of this map to start from.")
#define SIDE CHOICE(side, side_names, "\"both\"", "Write it as for the left on either side.")
#define FILE_KEYS                                                                                                     \
    {"sinew", KEY_COUNT, NOT_STORED, NULL, 1, FORMAT_VERSION, NULL, "The format's version. Every file states it."},   \
        {"extends",                                                                                                   \
         KEY_NAMES,                                                                                                   \
         NOT_STORED,                                                                                                  \
         NULL,                                                                                                        \
         0,                                                                                                           \
         256,                                                                                                         \
         NULL,                                                                                                        \
         "Built-in names or paths to start from, later ones over earlier, and a head or skin over its plan. Objects " \
         "merge by key; null removes one."},                                                                          \
    {                                                                                                                 \
        "$schema", KEY_TEXT, NOT_STORED, NULL, 0, 0, NULL, "Where a text editor finds the JSON Schema."               \
    }

extern const key_table creature_keys, clip_keys, manner_keys, more_keys, kin_keys, faces_keys, set_keys, track_keys;
extern const key_table bone_keys, layer_keys, limb_keys, head_keys, flesh_keys, piece_keys, profile_keys, motion_keys,
    clip_choice_keys, anatomy_keys, skin_keys, material_keys, mesh_keys, line_keys;
extern const key_table mouth_keys;
extern const char *const side_names[];
extern const key_table fur_keys;
/* Puts the heads' and the limbs' fur with the creature's, and fills in what their kinds give. */
void fur_gather(context *ctx, spec *creature);

#endif
