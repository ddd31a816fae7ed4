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
    for (const bytes *png = of->pngs; of->look->map_side && png < of->pngs + MAPS; png++)
        buffer_add(ctx, &paint, png->data + png->size - PNG_TAIL, PNG_TAIL);
    return with_hash(ctx, "creature", buffer_bytes(&paint));
}

void pack_maps(context *ctx, const look *of, bytes pngs[MAPS])
{
    image images[MAPS];
    for (uint32_t map = 0; map < MAPS; map++)
        images[map] = (image){of->map_side, of->map_side, of->maps[map]};
    if (of->map_side)
        png_encode(ctx, images, MAPS, pngs);
}

uint32_t pack_material_of(const packing *of, uint32_t surface_index)
{
    (void)of;
    return surface_index == SURFACE_MEMBRANE;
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

void pack_materials(context *ctx, packing *of)
{
    static const char *const map_names[MAPS] = {"colour", "normal", "occlusion_roughness_metal"};
    const char *creature = name_for(ctx, of);
    bool textured = of->look->map_side != 0;
    asset_material made = {.base_colour = {1, 1, 1, 1},
                           .roughness = textured ? 1 : of->look->roughness,
                           .normal_scale = 1,
                           .occlusion_strength = 1,
                           .emissive_image = NONE};
    made.colour_image = textured ? MAP_COLOUR : NONE;
    made.normal_image = textured ? MAP_NORMAL : NONE;
    made.occlusion_image = made.metallic_roughness_image = textured ? MAP_OCCLUSION_ROUGHNESS_METAL : NONE;
    /* Never the bare name, whose ending Godot may read as an order, as it does "_alpha". */
    made.name = text_format(ctx, "%s_skin", creature);
    *PUSH(ctx, of->made.materials) = made;
    made.name = text_format(ctx, "%s_membrane", creature);
    made.double_sided = true;
    if (of->look->surfaces[SURFACE_MEMBRANE].mesh.triangle_count)
        *PUSH(ctx, of->made.materials) = made;
    for (uint32_t map = 0; textured && map < MAPS; map++) {
        asset_image one = {text_format(ctx, "%s_%s", creature, map_names[map]), "image/png", of->pngs[map]};
        *PUSH(ctx, of->made.images) = one;
    }
    add_overlays(ctx, of, creature);
}
