/* One glTF scene's meshes as part of a figure, and the skinning that moves them. */
#ifndef SINEW_FILM_PUPPET_H
#define SINEW_FILM_PUPPET_H

#include "codec/scene.h"
#include "film/figure.h"

typedef struct puppet_part {
    const scene_primitive *source;
    uint32_t node;
    uint32_t first; /* of its vertices in the figure */
    vertex *bound;
} puppet_part;

typedef struct puppet {
    const scene *source; /* NULL for no puppet */
    LIST(puppet_part) parts;
    transform *locals; /* set these, then call puppet_place */
    affine *worlds;
} puppet;

/* Adds the scene's triangles and finishes to the figure. A picture that cannot be read is left out with a warning. */
puppet puppet_make(context *ctx, const scene *source, figure *into);
/* Moves the puppet's vertices in the figure by its locals, then by `outer`. */
void puppet_place(context *ctx, const puppet *of, const affine *outer, figure *into);
/* The node that moves this vertex of the part most. */
uint32_t puppet_leading_node(const puppet *of, const puppet_part *part, uint32_t index);

#endif
