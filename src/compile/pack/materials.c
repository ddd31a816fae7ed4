/* Engines save materials and images as files of those names, and reuse a file that is there. So each name starts with
 * the creature's own, in a form that any file system takes. */
#include "base/text.h"
#include "compile/pack/pack.h"
#include "io/png.h"
#include "io/sha256.h"

/* Bytes. With a folder and an engine's own additions, a name then fits in Windows' 260. */
enum { LONGEST_NAME = 64 };
/* Hexadecimal digits: ample for the thousands of creatures that one folder may hold. */
enum { HASH_DIGITS = 12 };
/* The last bytes of a PNG, which hold the checksum of its pixels and so spare hashing them again. */
enum { PNG_TAIL = 20 };

static const char *const surface_names[SURFACES] = {"skin", "pieces", "tongue", "membrane"};

static bool is_safe(uint32_t code_point, bool first)
{
    enum { FIRST_LETTER_PAST_ASCII = 0xc0, PUNCTUATION = 0x2000, PAST_PUNCTUATION = 0x2070 };
    if (code_point >=
        FIRST_LETTER_PAST_ASCII) /* that block holds the invisible marks, and those that turn text round */
        return code_point < PUNCTUATION || code_point >= PAST_PUNCTUATION;
    uint32_t letter = code_point | ('a' - 'A');
    return (letter >= 'a' && letter <= 'z') || (code_point >= '0' && code_point <= '9') || code_point == '_' ||
           (!first && (code_point == '-' || code_point == ' '));
}

static const char *with_hash(context *ctx, const char *name, bytes of)
{
    return text_format(ctx, "%s_%.*s", name, HASH_DIGITS, sha256_text(ctx, of));
}

/* A name that has to be changed gets a hash of what it was, so that two names never become one. */
static const char *safe_name(context *ctx, const char *name)
{
    buffer safe = {0};
    const char *end = name + strlen(name);
    for (const char *at = name; at < end && safe.size < LONGEST_NAME;) {
        size_t size = text_character_size(at, end);
        if (size && is_safe(text_code_point(at, size), at == name))
            buffer_add(ctx, &safe, at, size);
        else
            buffer_add_text(ctx, &safe, "_");
        at += size ? size : 1;
    }
    return text_equal(buffer_text(&safe), name) ? name : with_hash(ctx, buffer_text(&safe), bytes_of(name));
}

/* Text with no path is read as creature.jsonc. It has no name of its own, so it is told apart by its paint. */
static const char *name_for(context *ctx, const packing *of)
{
    if (of->spec->name[0] && !text_equal(of->spec->name, "creature"))
        return safe_name(ctx, of->spec->name);
    buffer paint = {0};
    buffer_add_text(ctx, &paint, text_number(ctx, of->look->roughness));
    for (const bytes *png = of->pngs; png < of->pngs + MAPS && png->size; png++)
        buffer_add(ctx, &paint, png->data + png->size - PNG_TAIL, PNG_TAIL);
    return with_hash(ctx, "creature", buffer_bytes(&paint));
}

static image with_alpha(context *ctx, image of, const uint8_t *opacity)
{
    size_t texels = (size_t)of.width * of.height;
    image made = {of.width, of.height, TEMP_UNSET(ctx, uint8_t, 4 * texels), true};
    for (size_t i = 0; i < texels; i++) {
        memcpy(made.pixels + 4 * i, of.pixels + 3 * i, 3);
        made.pixels[4 * i + 3] = opacity[3 * i];
    }
    return made;
}

/* The one that may be absent is the last. */
static uint32_t map_count(const look *of)
{
    return !of->map_side ? 0 : of->maps[MAP_EMISSIVE] ? MAPS : MAP_EMISSIVE;
}

void pack_maps(context *ctx, const look *of, bytes pngs[MAPS])
{
    image images[MAPS];
    for (uint32_t map = 0; map < MAPS; map++)
        images[map] = (image){of->map_side, of->map_side, of->maps[map]};
    if (of->opacity)
        images[MAP_COLOUR] = with_alpha(ctx, images[MAP_COLOUR], of->opacity);
    if (of->map_side)
        png_encode(ctx, images, map_count(of), pngs);
}

static void add_overlays(context *ctx, packing *of, const char *creature)
{
    const overlays *from = &of->overlays;
    for (uint32_t m = 0; m < from->materials.count; m++) {
        asset_material made = from->materials.items[m];
        uint32_t *const maps[] = {&made.colour_image, &made.metallic_roughness_image, &made.normal_image,
                                  &made.occlusion_image, &made.emissive_image};
        for (uint32_t i = 0; i < COUNT_OF(maps); i++)
            *maps[i] += *maps[i] == NONE ? 0 : of->made.images.count;
        made.name = text_format(ctx, "%s_%s", creature, safe_name(ctx, made.name));
        *PUSH(ctx, of->made.materials) = made;
    }
    for (uint32_t i = 0; i < from->images.count; i++) {
        asset_image made = from->images.items[i];
        made.name = text_format(ctx, "%s_%s", creature, safe_name(ctx, made.name));
        *PUSH(ctx, of->made.images) = made;
    }
}

static asset_material skin_material(const look *of)
{
    asset_material made = overlay_material(NULL, of->map_side ? 1 : of->roughness);
    if (!of->map_side) {
        made.metallic = of->metallic;
        made.emissive = of->emissive;
        return made;
    }
    made.metallic = of->has_metal ? 1.0f : 0.0f;
    made.colour_image = MAP_COLOUR;
    made.normal_image = MAP_NORMAL;
    made.occlusion_image = made.metallic_roughness_image = MAP_OCCLUSION_ROUGHNESS_METAL;
    if (of->maps[MAP_EMISSIVE]) {
        made.emissive = v3(1, 1, 1);
        made.emissive_image = MAP_EMISSIVE;
    }
    return made;
}

/* Surfaces share the skin's material unless they must be drawn otherwise. */
static uint32_t material_for(context *ctx, packing *of, const char *creature, uint32_t kind, bool clear)
{
    asset_material made = skin_material(of->look);
    bool cuts_roots = kind == SURFACE_PIECES && !clear && of->look->surfaces[SURFACE_SKIN].clear;
    bool is_plainer =
        kind == SURFACE_PIECES && !of->look->map_side && (made.metallic > 0 || v3_most(made.emissive) > 0);
    if (is_plainer)
        made = overlay_material(NULL, made.roughness);
    made.double_sided = kind == SURFACE_MEMBRANE;
    made.alpha_mode = clear ? SINEW_ALPHA_BLEND : cuts_roots ? SINEW_ALPHA_MASK : SINEW_ALPHA_OPAQUE;
    made.alpha_cutoff = cuts_roots ? 0.5f : 0;
    /* Never the bare name, whose ending Godot may read as an order, as it does "_alpha". */
    made.name = text_format(ctx, "%s_%s%s", creature, clear ? "clear_" : "",
                            surface_names[made.double_sided || cuts_roots || is_plainer ? kind : SURFACE_SKIN]);
    for (uint32_t m = 0; m < of->made.materials.count; m++)
        if (text_equal(of->made.materials.items[m].name, made.name))
            return m;
    *PUSH(ctx, of->made.materials) = made;
    return of->made.materials.count - 1;
}

/* Lids lie mostly under the skin. In a clear one they are dimmed, or they would show as bright shards. */
static uint32_t solid_material(context *ctx, packing *of, const char *creature)
{
    const float dimmed = 0.4f;
    bool is_wanted = false;
    for (const overlay *each = of->overlays.meshes.items; each < LIST_END(of->overlays.meshes); each++)
        is_wanted |= each->material == NONE;
    if (!is_wanted || !of->look->surfaces[SURFACE_SKIN].clear)
        return is_wanted ? material_for(ctx, of, creature, SURFACE_SKIN, false) : NONE;
    asset_material made = skin_material(of->look);
    made.name = text_format(ctx, "%s_lids", creature);
    made.base_colour[0] = made.base_colour[1] = made.base_colour[2] = dimmed;
    made.emissive = v3_scale(made.emissive, dimmed);
    *PUSH(ctx, of->made.materials) = made;
    return of->made.materials.count - 1;
}

void pack_materials(context *ctx, packing *of)
{
    static const char *const map_names[MAPS] = {"colour", "normal", "occlusion_roughness_metal", "emissive"};
    const char *creature = name_for(ctx, of);
    of->primitives.count = 0; /* a creature is packed again when a clip is mended */
    for (uint32_t kind = 0; kind < SURFACES; kind++) {
        for (uint32_t clear = 0; clear < 2; clear++) {
            surface some = pack_surface_part(ctx, &of->look->surfaces[kind], clear);
            if (!some.mesh.triangle_count)
                continue;
            uint32_t material = material_for(ctx, of, creature, kind, clear);
            *PUSH(ctx, of->primitives) = (overlay){surface_names[kind], some, material};
        }
    }
    of->solid_material = solid_material(ctx, of, creature);
    for (uint32_t map = 0; map < map_count(of->look); map++) {
        asset_image one = {text_format(ctx, "%s_%s", creature, map_names[map]), "image/png", of->pngs[map]};
        *PUSH(ctx, of->made.images) = one;
    }
    add_overlays(ctx, of, creature);
}
