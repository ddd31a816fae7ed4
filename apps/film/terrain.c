/* Draws uneven ground, and any water over it, in place of a room. */
#include "film/painter.h"

typedef struct terrain_vertex {
    vec3 position, normal;
} terrain_vertex;

static float height_at(const terrain *of, uint32_t x, uint32_t z)
{
    return of->heights[lesser_count(z, of->depth - 1) * of->width + lesser_count(x, of->width - 1)];
}

/* Only the cells within `reach` of `middle`; gives how many indices. */
static uint32_t upload_cells(context *ctx, const terrain *of, vec3 middle, float reach)
{
    terrain_vertex *vertices = TEMP(ctx, terrain_vertex, (size_t)of->width * of->depth);
    uint32_t *indices = TEMP(ctx, uint32_t, (size_t)6 * of->width * of->depth), count = 0;
    for (uint32_t z = 0; z < of->depth; z++)
        for (uint32_t x = 0; x < of->width; x++) {
            uint32_t v = z * of->width + x;
            vec3 at = v3(of->corner.x + (float)x * of->cell, of->heights[v], of->corner.y + (float)z * of->cell);
            vec3 up = v3(height_at(of, x - (x > 0), z) - height_at(of, x + 1, z), 2 * of->cell,
                         height_at(of, x, z - (z > 0)) - height_at(of, x, z + 1));
            vertices[v] = (terrain_vertex){at, v3_unit(up)};
            if (!x || !z || square(at.x - middle.x) + square(at.z - middle.z) > square(reach + 2 * of->cell))
                continue;
            const uint32_t corners[] = {v, v - of->width, v - of->width - 1, v, v - of->width - 1, v - 1};
            for (uint32_t i = 0; i < COUNT_OF(corners); i++)
                indices[count++] = corners[i];
        }
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(sizeof *vertices * of->width * of->depth), vertices, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(sizeof *indices * count), indices, GL_STREAM_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof *vertices, NULL);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof *vertices, painter_offset(offsetof(terrain_vertex, normal)));
    return count;
}

void terrain_draw(context *ctx, renderer *with, const tableau *what, const float to_shadow[16])
{
    const terrain *land = what->room.land;
    vec3 middle = bounds_middle(what->subject);
    float reach = 2.2f * v3_most(bounds_size(what->subject));
    uint32_t count = upload_cells(ctx, land, middle, reach);
    glDisable(GL_CULL_FACE);
    for (uint32_t water = 0; water <= land->has_water; water++) {
        painter_use(ctx, with, "terrain.glsl", water ? "#define WATER\n" : "");
        painter_bind_wear(ctx, with);
        painter_bind(with, "shadow_map", SHADOW_UNIT, with->shadow_map);
        painter_set_matrix(with, "to_shadow", to_shadow);
        painter_set4(with, "pool", middle, 1 / reach);
        painter_set4(with, "colour", what->room.floor_colour, 1 / what->room.tile);
        painter_set4(with, "haze", HAZE, land->has_water ? land->water : -1e9f);
        (water ? glEnable : glDisable)(GL_BLEND);
        glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT, NULL);
    }
    glDisable(GL_BLEND);
    glDisableVertexAttribArray(1);
}
