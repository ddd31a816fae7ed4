/* The records of what grows on a skin: coats, manes, hair, feathers, bristles, whiskers and plates. */
#ifndef SINEW_MODEL_SPEC_FUR_H
#define SINEW_MODEL_SPEC_FUR_H

#include "compile/model/spec_records.h"

typedef enum fur_kind {
    FUR_COAT,
    FUR_MANE,
    FUR_HAIR,
    FUR_FEATHERS,
    FUR_BRISTLES,
    FUR_WHISKERS,
    FUR_PLATES,
    FUR_KINDS
} fur_kind;

enum { MOST_FURS = 40 };

/* Once the file is read, what it leaves out has its kind's value, and `where` and `except` are regions. */
typedef struct fur_spec {
    origin from;
    const char *like;
    uint32_t kind, where, except;
    names parts;
    vec3 toward, comb, colour, tint, tips;
    float spread, length, width, density, lift, droop, curl, uneven, swing, share;
    const char *limb; /* the one that brought it, or NULL */
    bool of_head;     /* a head brought it */
} fur_spec;
typedef LIST(fur_spec) fur_specs;

/* False if it is left to grow where its kind does. */
static inline bool fur_is_placed(const fur_spec *of)
{
    return of->parts.count || of->limb;
}

/* Its lengths are in the skull's radii, and not the trunk's. */
static inline bool fur_goes_by_skull(const fur_spec *of)
{
    return of->of_head || (!fur_is_placed(of) && (of->kind == FUR_HAIR || of->kind == FUR_WHISKERS));
}

#endif
