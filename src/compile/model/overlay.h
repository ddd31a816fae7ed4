/* Meshes that lie over the skin and have materials of their own, such as fur and gear. */
#ifndef SINEW_MODEL_OVERLAY_H
#define SINEW_MODEL_OVERLAY_H

#include "asset/asset.h"
#include "compile/model/look.h"

typedef struct overlay {
    const char *node;  /* those of one name must stand in a row */
    surface surface;   /* with its weights; tangents, UVs and colours may each be NULL */
    uint32_t material; /* NONE for the skin's */
} overlay;

/* Indices are into these lists. The creature's name is put before each material's and image's. */
typedef struct overlays {
    LIST(overlay) meshes;
    LIST(asset_material) materials;
    LIST(asset_image) images;
} overlays;

/* White, opaque, of no metal, and with no maps. */
static inline asset_material overlay_material(const char *name, float roughness)
{
    return (asset_material){name, {1, 1, 1, 1}, 0, roughness, 1, 1, {0, 0, 0}, NONE, NONE, NONE, NONE, NONE};
}

#endif
