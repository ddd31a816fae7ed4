/* The steps from a scene to a creature, in their order. The scene is sound, but its extras are not to be trusted. */
#ifndef SINEW_RUNTIME_LOADING_H
#define SINEW_RUNTIME_LOADING_H

#include "codec/json.h"
#include "runtime/creature.h"

typedef struct loading {
    context *ctx;
    const scene *from;
    sinew_creature *made;
    place at;
    uint32_t *node_bones;    /* for each node, its bone or NONE */
    uint32_t **skin_bones;   /* for each skin, the bone of each joint */
    uint32_t *carried_bones; /* for each node with a mesh and no skin, the bone that carries the mesh */
} loading;

void load_skeleton(loading *work);
void load_looks(const loading *work);
void load_clips(const loading *work);
/* Extras that are missing, unsound or of a newer format leave a creature that only plays its clips. */
void load_extras(const loading *work);

/* Finds the bones' girths, the soles and how it stands. */
void measure_body(context *ctx, sinew_creature *of);
/* Finds each gait's footfalls, and each mode's clip. */
void measure_gaits(context *ctx, sinew_creature *of);

/* 0 for anything but a number of a sane size. */
static inline float extra_number(const json *value)
{
    double number = json_number_or(value, 0);
    return fabs(number) < 1e6 ? (float)number : 0;
}

static inline uint32_t extra_count(const json *list)
{
    return list && list->type == JSON_ARRAY ? list->count : 0;
}

#endif
