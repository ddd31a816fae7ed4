/* Inside the glTF reader. Nearly all of a clip pack's JSON describes clips that are not wanted, so its long lists are
 * only split into items, and an item is parsed when it is first used. */
#ifndef SINEW_IO_GLTF_SKIM_H
#define SINEW_IO_GLTF_SKIM_H

#include "io/json.h"

enum { SKIMMED_LISTS = 3 };

typedef struct skimmed_item {
    bytes text;
    const json *parsed; /* or NULL, so far */
} skimmed_item;

typedef struct skimmed_list {
    const char *key; /* NULL if it was not skimmed */
    LIST(skimmed_item) items;
} skimmed_list;

/* Gives the document without its accessors, buffer views and animations, which go to `lists`. A document that is not
 * plain, well-nested JSON comes back whole, for the parser to judge. */
bytes gltf_skim(context *ctx, bytes document, skimmed_list lists[SKIMMED_LISTS]);
/* The text of one member of an object, or nothing. */
bytes gltf_skim_member(bytes object, const char *key);

#endif
