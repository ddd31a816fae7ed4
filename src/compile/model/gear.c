#include "compile/model/gear.h"

const char *const gear_kind_names[] = {"sword", "axe", "club", "spear", "staff", "shield", NULL};

uint32_t gear_triangles(const gear *of)
{
    uint32_t count = 0;
    for (const overlay *each = of->looks.meshes.items; each < LIST_END(of->looks.meshes); each++)
        count += each->surface.mesh.triangle_count;
    return count;
}

void gear_add_to(context *ctx, const gear *of, overlays *to)
{
    const overlays *from = &of->looks;
    for (uint32_t m = 0; m < from->meshes.count; m++) {
        overlay made = from->meshes.items[m];
        made.material += to->materials.count;
        *PUSH(ctx, to->meshes) = made;
    }
    for (uint32_t m = 0; m < from->materials.count; m++) {
        asset_material made = from->materials.items[m];
        uint32_t *const maps[] = {&made.colour_image, &made.metallic_roughness_image, &made.normal_image,
                                  &made.occlusion_image, &made.emissive_image};
        for (uint32_t i = 0; i < COUNT_OF(maps); i++)
            *maps[i] += *maps[i] == NONE ? 0 : to->images.count;
        *PUSH(ctx, to->materials) = made;
    }
    for (uint32_t i = 0; i < from->images.count; i++)
        *PUSH(ctx, to->images) = from->images.items[i];
}
