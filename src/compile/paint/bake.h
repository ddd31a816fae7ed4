/* Fills the maps. The skin's charts take all but a strip at the right, which holds a swatch for each material. */
#ifndef SINEW_PAINT_BAKE_H
#define SINEW_PAINT_BAKE_H

#include "compile/model/look.h"
#include "compile/model/plan.h"
#include "compile/paint/shade.h"

static inline uint32_t swatch_width(uint32_t map_side)
{
    return map_side / 16;
}
static inline uint32_t chart_padding(uint32_t map_side)
{
    return map_side >= 512 ? map_side / 256 : 2;
}

typedef struct bake_job {
    const palette *paints;
    const field *form;
    const traits *traits;
    const surface *sources[3]; /* skin, tongues, membranes */
    look *into;
} bake_job;

/* Paints every texel that a triangle covers, then spreads the charts' edges into the gaps between them. */
void bake_skin(context *ctx, const bake_job *work);

/* From 0 at the skin to 1 at a piece's tip, for a share of the way down its swatch. */
static inline float swatch_height(float down)
{
    return 1 - down / 0.75f;
}
/* Each material has a square for eyes over a strip for everything else. */
vec2 swatch_uv(uint32_t map_side, uint32_t material, uint32_t material_count, bool eye, vec2 in_swatch);
vec3 swatch_colour(const material_spec *of, bool eye, vec2 in_swatch);
/* Only the swatches that some piece uses. */
void swatch_paint(context *ctx, look *into, const spec *creature, const piece_list *pieces);

#endif
