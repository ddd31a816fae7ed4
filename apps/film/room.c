/* Draws the floor with its shade, and the blocks that stand on it. */
#include "film/floor_shade.h"
#include "film/painter.h"

static void use_room(context *ctx, renderer *with, const tableau *what, bool is_ground)
{
    static const char *const defines[] = {"", "#define GROUND\n", "#define WORN\n", "#define WORN\n#define GROUND\n"};
    bool worn = what->room.worn;
    painter_use(ctx, with, "room.glsl", defines[2 * worn + is_ground]);
    if (worn)
        painter_bind_wear(ctx, with);
    vec3 middle = bounds_middle(what->subject);
    float radius = v3_length(bounds_size(what->subject)) * (worn ? 1.6f : 1.1f);
    painter_set4(with, "pool", v3(middle.x, what->room.floor, middle.z), 1 / greater(radius, 1e-6f));
    painter_set3(with, "haze", HAZE);
}

/* The side of `box` that faces along the unit axis `face`. */
static void draw_face(const renderer *with, bounds box, vec3 face)
{
    vec3 along = fabsf(face.y) > 0.5f ? AXIS_Z : AXIS_Y, across = v3_cross(along, face);
    vec3 half = v3_scale(bounds_size(box), 0.5f), middle = v3_add(v3_add(box.low, half), v3_mul(face, half));
    vec3 corners[4];
    for (uint32_t i = 0; i < 4; i++)
        corners[i] =
            v3_step(v3_step(middle, v3_mul(across, half), i & 1 ? 1 : -1), v3_mul(along, half), i & 2 ? 1 : -1);
    painter_set3(with, "face", face);
    painter_set3(with, "across", v3_mul(across, across));
    painter_set3(with, "along", along);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_floor(context *ctx, renderer *with, const tableau *what, float reach)
{
    const room *set = &what->room;
    uint32_t texels = lesser_count(with->width * with->height / 3, 120000) + 4096;
    floor_shade map = floor_shade_cast(ctx, what->figures, what->figure_count, set->floor, with->to_key, texels);
    use_room(ctx, with, what, true);
    painter_bind(with, "ground_map", GROUND_UNIT, with->ground_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG8, (GLsizei)map.width, (GLsizei)map.depth, 0, GL_RG, GL_UNSIGNED_BYTE,
                 map.shades);
    vec2 scale = {1 / (map.texel * (float)map.width), 1 / (map.texel * (float)map.depth)};
    painter_set4(with, "ground_place", v3(scale.x, scale.y, -map.corner.x * scale.x), -map.corner.y * scale.y);
    painter_set3(with, "tiles", v3_scale(v3(1, set->slid.x, set->slid.y), 1 / set->tile));
    painter_set3(with, "colour", set->floor_colour);
    vec3 under = v3(with->eye.x, set->floor, with->eye.z), half = v3(reach, 0, reach);
    draw_face(with, (bounds){v3_sub(under, half), v3_add(under, half)}, AXIS_Y);
}

void room_draw(context *ctx, renderer *with, const tableau *what, float reach)
{
    static const vec3 faces[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(vec3), NULL);
    glEnable(GL_CULL_FACE);
    if (what->room.block_count)
        use_room(ctx, with, what, false);
    for (uint32_t i = 0; i < what->room.block_count; i++) {
        painter_set3(with, "tiles", v3(0.4f / what->room.tile, 0.5f, 0));
        painter_set3(with, "colour", what->room.blocks[i].colour);
        for (uint32_t side = 0; side < COUNT_OF(faces); side++)
            draw_face(with, what->room.blocks[i].box, faces[side]);
    }
    draw_floor(ctx, with, what, reach);
}
