/* Finds files, follows `extends`, and merges them into one JSON tree whose values keep their places. */
#ifndef SINEW_READ_DOCUMENT_H
#define SINEW_READ_DOCUMENT_H

#include "compile/model/spec.h"
#include "io/json.h"

/* Which of the library's folders a bare name is looked up in. */
typedef enum shelf {
    SHELF_CREATURES,
    SHELF_LIMBS,
    SHELF_CLIPS,
    SHELF_MANNERS,
    SHELF_TABLES,
    SHELF_BASICS,
    SHELF_SETS,
    SHELF_GEAR,
    SHELF_WEAR
} shelf;

/* The built-ins that a file stands on, at any depth of `extends`. */
typedef struct ancestry {
    bool has_plan;
    const char *head, *skin; /* the names of those in force, or NULL */
    borrowing chosen_head;   /* the last head that a user's `extends` names apart from a plan */
} ancestry;

typedef struct documents {
    context *ctx;
    names chain; /* the files now being read, outermost first */
    uint32_t reads;
    borrowings *borrowed;
    usage *usage;  /* takes the keys of clip, manner and `more` files */
    ancestry last; /* of the file that was read last */
} documents;

json document_from_text(documents *open, bytes text, const char *path, shelf kind);
/* `name` is a built-in, or a path from the file that `asked_at` is in. */
json document_load(documents *open, const char *name, place asked_at, shelf kind);
bool document_is_built_in(context *ctx, const char *name, shelf kind);

/* Objects merge by key; anything else in `over` replaces what is under it. */
json document_merge(context *ctx, const json *under, const json *over);
/* True for a null or an object that was written over something. */
static inline bool document_was_merged(const json *value)
{
    return value->number != 0;
}
/* Applies "KEY.PATH=VALUE". */
json document_set(context *ctx, const json *root, const char *assignment);
json document_with(context *ctx, const json *root, const char *path, json value);

#endif
