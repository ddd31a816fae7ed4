/* A recipe is a creature file with choices and formulas in it. docs/new-bodies.md gives the language. */
#ifndef SINEW_RECIPE_RECIPE_H
#define SINEW_RECIPE_RECIPE_H

#include "base/embedded.h"
#include "base/random.h"
#include "io/json_tree.h"

typedef struct drawing {
    context *ctx;
    const embedded_file *files; /* where "@use" looks: under `folder`, and then under random/ */
    dice luck;
    json variables;
    const char *folder; /* with its slash; may be NULL */
    uint32_t depth;
} drawing;

/* Parses a built-in file. */
const json *recipe_parse(context *ctx, const embedded_file *file);
/* Gives the index of one of the options, by their "@weight" and "@if"; NONE if none may be had. */
uint32_t recipe_pick(drawing *now, const json *options);
void recipe_set(drawing *now, const char *name, json value);
json recipe_draw(drawing *now, const json *recipe);

/* A number, a list of numbers or a text. */
json formula_value(drawing *now, const char *text, place at);

#endif
