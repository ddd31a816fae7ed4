#include "film/canvas.h"

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"
#include "common/system.h"

#include <stb/stb_truetype.h>

enum { REPLACEMENT = 0xFFFD };

struct font {
    stbtt_fontinfo info;
};

static const char *find_font(void)
{
    static const char *const paths[] = {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                                        "/usr/share/fonts/TTF/DejaVuSans.ttf"};
    const char *chosen = system_variable("SINEW_FONT");
    uint64_t size = 0;
    if (chosen)
        return os_file_size(chosen, &size) ? NULL : chosen;
    for (uint32_t i = 0; i < COUNT_OF(paths); i++)
        if (!os_file_size(paths[i], &size))
            return paths[i];
    return NULL;
}

font *font_open(context *ctx)
{
    const char *path = find_font();
    bytes file = path ? file_read(ctx, path, NOWHERE, 64) : (bytes){0};
    font *face = NEW(ctx, font, 1);
    int offset = file.size > 256 ? stbtt_GetFontOffsetForIndex(file.data, 0) : -1;
    if (offset < 0 || !stbtt_InitFont(&face->info, file.data, offset))
        fail_machine(ctx, NOWHERE, "machine.font",
                     "found no font for the lettering; set SINEW_FONT to a TrueType file, or unset it and on Debian "
                     "run: sudo apt install fonts-dejavu-core");
    return face;
}

/* Steps over one character. Control characters read as spaces. */
static int next_character(const char **text)
{
    size_t size = text_character_size(*text, *text + strnlen(*text, 4));
    uint32_t character = size ? text_code_point(*text, size) : REPLACEMENT;
    *text += size ? size : 1;
    return character < ' ' ? ' ' : (int)character;
}

uint32_t font_lacks(const font *face, const char *text)
{
    while (*text) {
        int character = next_character(&text);
        if (!stbtt_FindGlyphIndex(&face->info, character))
            return (uint32_t)character;
    }
    return 0;
}

static float advance_of(const pen *with, int character)
{
    int advance = 0;
    stbtt_GetCodepointHMetrics(&with->face->info, character, &advance, NULL);
    return (float)advance * stbtt_ScaleForPixelHeight(&with->face->info, with->size);
}

float pen_width(const pen *with, const char *text)
{
    float width = 0;
    while (*text)
        width += advance_of(with, next_character(&text));
    return width;
}

/* The end of as much of the first line as fits, and at least one character of it. */
static const char *fitting_end(const pen *with, const char *text, float width)
{
    const char *end = text;
    while (*end && *end != '\n') {
        const char *next = end;
        width -= advance_of(with, next_character(&next));
        if (width < 0 && end > text)
            break;
        end = next;
    }
    return end;
}

text_lines pen_wrap(context *ctx, const pen *with, const char *text, float width)
{
    text_lines lines = {0};
    while (*text) {
        const char *end = fitting_end(with, text, width), *space = end;
        while (*end && *end != '\n' && space > text && *space != ' ')
            space--;
        end = space > text ? space : end;
        const char *line = text_copy(ctx, text, (size_t)(end - text));
        *PUSH(ctx, lines) = line;
        text = end + (*end == ' ' || *end == '\n');
    }
    return lines;
}

const char *pen_shorten(context *ctx, const pen *with, const char *text, float width)
{
    if (pen_width(with, text) <= width)
        return text;
    return text_format(ctx, "%.*s…", (int)(fitting_end(with, text, width - pen_width(with, "…")) - text), text);
}

static void blend(const image *on, int x, int y, ink colour, uint32_t cover)
{
    if (x < 0 || y < 0 || x >= (int)on->width || y >= (int)on->height)
        return;
    uint8_t *pixel = on->pixels + 3 * ((size_t)y * on->width + (size_t)x);
    uint32_t share = cover * colour.alpha / 255;
    const uint8_t parts[] = {colour.red, colour.green, colour.blue};
    for (uint32_t i = 0; i < 3; i++)
        pixel[i] = (uint8_t)((pixel[i] * (255 - share) + parts[i] * share + 127) / 255);
}

image canvas_new(context *ctx, uint32_t width, uint32_t height, ink colour)
{
    image made = {width, height, NEW(ctx, uint8_t, (size_t)3 * width * height)};
    for (size_t i = 0; i < (size_t)width * height; i++)
        memcpy(made.pixels + 3 * i, &colour, 3);
    return made;
}

void canvas_fill(const image *on, rectangle area, ink colour)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            blend(on, x, y, colour, 255);
}

void canvas_paste(const image *on, const image *piece, int x, int y)
{
    if (x < 0 || y < 0 || x >= (int)on->width)
        return;
    size_t width = lesser_count(piece->width, on->width - (uint32_t)x);
    for (size_t row = 0; row < piece->height && (size_t)y + row < on->height; row++)
        memcpy(on->pixels + 3 * (((size_t)y + row) * on->width + (size_t)x), piece->pixels + 3 * row * piece->width,
               3 * width);
}

void canvas_ring(const image *on, vec2 middle, float radius, float thickness, ink colour)
{
    float reach = radius + thickness;
    int left = (int)clamp(middle.x - reach, 0, (float)on->width),
        top = (int)clamp(middle.y - reach, 0, (float)on->height);
    for (int y = top; y <= top + (int)(2 * reach) + 1; y++)
        for (int x = left; x <= left + (int)(2 * reach) + 1; x++) {
            float off = fabsf(sqrtf(square((float)x + 0.5f - middle.x) + square((float)y + 0.5f - middle.y)) - radius);
            blend(on, x, y, colour, (uint32_t)(255 * clamp(thickness / 2 + 0.5f - off, 0, 1)));
        }
}

void canvas_line(const image *on, vec2 from, vec2 to, float thickness, ink colour)
{
    const vec3 a = v3(from.x, from.y, 0), b = v3(to.x, to.y, 0);
    const int left = (int)clamp(lesser(a.x, b.x) - thickness, 0, (float)on->width),
              right = (int)clamp(greater(a.x, b.x) + thickness, 0, (float)on->width),
              top = (int)clamp(lesser(a.y, b.y) - thickness, 0, (float)on->height),
              bottom = (int)clamp(greater(a.y, b.y) + thickness, 0, (float)on->height);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            const vec3 pixel = v3((float)x + 0.5f, (float)y + 0.5f, 0);
            float off = v3_distance(pixel, segment_nearest(a, b, pixel));
            blend(on, x, y, colour, (uint32_t)(255 * clamp(thickness / 2 + 0.5f - off, 0, 1)));
        }
}

static void write_character(context *ctx, const image *on, const pen *with, float x, int baseline, int character)
{
    const stbtt_fontinfo *info = &with->face->info;
    float scale = stbtt_ScaleForPixelHeight(info, with->size), shift = x - floorf(x);
    int left = 0, top = 0, right = 0, bottom = 0;
    stbtt_GetCodepointBitmapBoxSubpixel(info, character, scale, scale, shift, 0, &left, &top, &right, &bottom);
    int width = right - left, height = bottom - top;
    uint8_t *cover = TEMP(ctx, uint8_t, (size_t)width * (size_t)height + 1);
    stbtt_MakeCodepointBitmapSubpixel(info, cover, width, height, width, scale, scale, shift, 0, character);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++)
            blend(on, (int)floorf(x) + left + column, baseline + top + row, with->colour, cover[row * width + column]);
}

void canvas_write(context *ctx, const image *on, const pen *with, float x, float y, const char *text)
{
    scratch_mark mark = scratch_begin(ctx);
    while (*text && x < (float)on->width) {
        int character = next_character(&text);
        write_character(ctx, on, with, x, (int)(y + with->size * 0.8f + 0.5f), character);
        x += advance_of(with, character);
    }
    scratch_rewind(ctx, mark);
}
