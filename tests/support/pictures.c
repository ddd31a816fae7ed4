#include "support/pictures.h"

#include "io/image.h"

image decode_picture(context *ctx, bytes file)
{
    scratch_mark mark = scratch_begin(ctx);
    rgba_image read = image_decode(ctx, file, NOWHERE);
    image made = {read.width, read.height, NEW(ctx, uint8_t, (size_t)3 * read.width * read.height)};
    for (size_t i = 0; i < (size_t)read.width * read.height; i++)
        memcpy(made.pixels + 3 * i, read.pixels + 4 * i, 3);
    scratch_rewind(ctx, mark);
    return made;
}

image read_picture(context *ctx, const char *path)
{
    return decode_picture(ctx, read_file(ctx, path));
}

image crop_picture(context *ctx, image from, uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
    assert_true(x + width <= from.width && y + height <= from.height);
    image piece = {width, height, NEW(ctx, uint8_t, 3 * width * height)};
    for (uint32_t row = 0; row < height; row++)
        memcpy(piece.pixels + 3 * row * width, from.pixels + 3 * ((y + row) * from.width + x), 3 * width);
    return piece;
}

static bool has_hue(const uint8_t *pixel, hue wanted)
{
    if (wanted == HUE_WHITE)
        return pixel[0] > 170 && pixel[1] > 170 && pixel[2] > 170;
    return (float)pixel[wanted] > 1.2f * (float)greater_count(pixel[(wanted + 1) % 3], pixel[(wanted + 2) % 3]) + 12;
}

blot find_blot(image in, hue wanted)
{
    blot found = {.box = NO_BOUNDS};
    for (uint32_t y = 0; y < in.height; y++)
        for (uint32_t x = 0; x < in.width; x++) {
            if (!has_hue(in.pixels + 3 * (y * in.width + x), wanted))
                continue;
            float share = 1 / (float)++found.count;
            found.box = bounds_with(found.box, v3((float)x, (float)y, 0));
            found.middle = (vec2){mix(found.middle.x, (float)x, share), mix(found.middle.y, (float)y, share)};
        }
    return found;
}

puppet *puppet_of_hue(context *ctx, hue paint)
{
    puppet *made = puppet_make(ctx);
    made->colour =
        v3(paint == HUE_RED ? 0.7f : 0.02f, paint == HUE_GREEN ? 0.7f : 0.02f, paint == HUE_BLUE ? 0.7f : 0.02f);
    made->roughness = 0.9f;
    return made;
}

void puppet_add_rise(puppet *to, const char *name, bool loops, float from, float until)
{
    puppet_clip *clip = puppet_add_clip(
        to, name, loops ? "{\"loop\": true, \"contact\": \"none\"}" : "{\"loop\": false, \"contact\": \"none\"}");
    for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++)
        clip->shifts[frame][PUPPET_HIPS] = v3(0, mix(from, until, (float)frame / (PUPPET_FRAMES - 1)), 0);
}
