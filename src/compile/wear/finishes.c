/* The textures of stitched leather, hammered metal and hemmed cloth, and the meshes that show them. */
#include "base/random.h"
#include "base/text.h"
#include "compile/wear/parts.h"
#include "io/png.h"

enum { TILE_SIDE = 64, CLOTH_SIDE = 128, STITCHES_A_TILE = 4, DIAMONDS = 6 };
static const float PLAIN_SHADE = 0.6f; /* a vertex's colour at a shade of 0, which leaves room for a lighter one */

static float lattice(uint32_t x, uint32_t y)
{
    dice cell = {(uint64_t)x << 32 | y};
    return dice_between(&cell, -1, 1);
}

/* Value noise of so many cells across and down the tile, from -1 to 1. */
static float mottle(vec2 at, uint32_t across, uint32_t down)
{
    float x = at.x * (float)across, y = at.y * (float)down, u = smoothstep(0, 1, fraction(x));
    uint32_t left = (uint32_t)x, top = (uint32_t)y, right = (left + 1) % across, bottom = (top + 1) % down;
    return mix(mix(lattice(left, top), lattice(right, top), u), mix(lattice(left, bottom), lattice(right, bottom), u),
               smoothstep(0, 1, fraction(y)));
}

static float stripe(float at, float middle, float half_width)
{
    return smoothstep(1.4f * half_width, 0.6f * half_width, fabsf(at - middle));
}

/* `grain` is 0 for a clean colour. */
static vec3 leather_at(const wear_material_spec *of, vec2 at, float grain)
{
    float in = lesser(at.y, 1 - at.y), worn = 0.2f * mottle(at, 3, 4) + 0.1f * mottle(at, 16, 16),
          shade = (1 + grain * worn) * (1 + 0.7f * smoothstep(0.07f, 0, in)) * (1 - 0.55f * stripe(in, 0.15f, 0.05f));
    return v3_mix(v3_scale(of->colour, shade), of->thread,
                  stripe(in, 0.15f, 0.024f) * stripe(fraction(at.x * STITCHES_A_TILE), 0.5f, 0.3f));
}

static vec3 cloth_at(const wear_material_spec *of, vec2 at, float grain)
{
    float in = lesser(at.x, 1 - at.x),
          weave = 0.1f * mottle(at, 64, 12) + 0.08f * mottle(at, 10, 64) + 0.16f * mottle(at, 5, 4),
          diamond = fabsf(fraction(at.x * DIAMONDS) - 0.5f) * 2 + fabsf(at.y - 0.81f) / 0.042f,
          border = stripe(at.y, 0.745f, 0.008f) + stripe(at.y, 0.875f, 0.008f) + smoothstep(0.95f, 0.75f, diamond),
          hem = 0.4f * smoothstep(0.06f, 0.045f, in) + 0.4f * smoothstep(0.88f, 1, at.y);
    return v3_scale(v3_mix(of->colour, of->thread, lesser(border, 1) * smoothstep(0.045f, 0.06f, in)),
                    (1 + grain * weave) * (1 - hem));
}

static vec3 colour_at(const wear_material_spec *of, vec2 at, float grain)
{
    if (of->finish == WEAR_METAL)
        return v3_scale(of->colour, 1 + grain * (0.14f * mottle(at, 4, 4) + 0.09f * mottle(at, 11, 11)));
    return of->finish == WEAR_CLOTH ? cloth_at(of, at, grain) : leather_at(of, at, grain);
}

static bytes make_texture(context *ctx, const wear_material_spec *of, uint32_t side, float grain)
{
    scratch_mark mark = scratch_begin(ctx);
    const image made = {side, side, TEMP(ctx, uint8_t, 3 * (size_t)side * side)};
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t y = i / side;
        vec3 linear =
            colour_at(of, (vec2){((float)(i % side) + 0.5f) / (float)side, ((float)y + 0.5f) / (float)side}, grain);
        /* Two roots make a close and quick fit to sRGB. */
        for (uint32_t k = 0; k < 3; k++) {
            float root = sqrtf(clamp(v3_at(linear, k) / PLAIN_SHADE, 0, 1));
            made.pixels[3 * (size_t)i + k] = (uint8_t)(255 * (0.88f * root + 0.12f * sqrtf(root)));
        }
    }
    bytes file;
    png_encode(ctx, &made, 1, &file);
    scratch_rewind(ctx, mark);
    return file;
}

static asset_material material_of(context *ctx, const spec *creature, const wear_material_spec *of, overlays *in)
{
    const char *name = text_format(ctx, "gear_worn_%s", of->from.name);
    for (uint32_t m = 0; m < in->materials.count; m++)
        name = text_equal(in->materials.items[m].name, name) ? text_format(ctx, "%s_%u", name, in->materials.count + 1)
                                                             : name;
    asset_material made = overlay_material(name, of->roughness);
    made.metallic = of->metallic;
    made.double_sided = true;
    if (creature->draft || creature->style == STYLE_FACETED) {
        v3_store(made.base_colour, v3_scale(of->colour, 1 / greater(v3_most(of->colour), PLAIN_SHADE)));
        return made;
    }
    uint32_t side = lesser_count(of->finish == WEAR_CLOTH ? CLOTH_SIDE : TILE_SIDE, creature->budget.texture);
    bytes file = make_texture(ctx, of, side, creature->style == STYLE_TOON ? 0 : 1);
    made.colour_image = in->images.count;
    *PUSH(ctx, in->images) = (asset_image){name, "image/png", file};
    return made;
}

/* With `flat`, each triangle has vertices of its own. */
static surface surface_of(context *ctx, const wear_mesh *from, bool textured, bool flat)
{
    uint32_t count = flat ? from->corners.count : from->vertices.count;
    surface made = {{NEW(ctx, vec3, count), CLONE(ctx, uint32_t, from->corners.items, from->corners.count), count,
                     from->corners.count / 3}};
    made.normals = NEW(ctx, vec3, count);
    made.weights = NEW(ctx, weights, count);
    made.colours = NEW(ctx, vec3, count);
    made.uvs = textured ? NEW(ctx, vec2, count) : NULL;
    for (uint32_t v = 0; v < count; v++) {
        const wear_vertex *own = &from->vertices.items[flat ? from->corners.items[v] : v];
        made.mesh.positions[v] = own->point;
        made.normals[v] = own->normal;
        made.weights[v] = own->weights;
        made.colours[v] = v3_scale(v3(1, 1, 1), clamp(PLAIN_SHADE * (1 + own->shade), 0, 1));
        if (textured)
            made.uvs[v] = own->uv;
        if (flat)
            made.mesh.corners[v] = v;
    }
    for (uint32_t v = 0; flat && v < count; v++)
        made.normals[v] = v3_unit_or(mesh_normal(&made.mesh, v / 3), made.normals[v]);
    return made;
}

overlays wear_finish_meshes(context *ctx, const outfit *of)
{
    overlays made = {0};
    for (const wear_mesh *each = of->meshes.items; each < LIST_END(of->meshes); each++) {
        if (!each->corners.count)
            continue;
        const asset_material material = material_of(ctx, of->spec, &each->material, &made);
        const surface shown = surface_of(ctx, each, material.colour_image != NONE, of->spec->style == STYLE_FACETED);
        *PUSH(ctx, made.meshes) = (overlay){GEAR_NODE, shown, made.materials.count};
        *PUSH(ctx, made.materials) = material;
    }
    return made;
}
