/* Lettering and simple marks on an image. Everything is clipped to the image, and text is only ever text. */
#ifndef SINEW_FILM_CANVAS_H
#define SINEW_FILM_CANVAS_H

#include "base/maths.h"
#include "io/png.h"

typedef struct font font;

typedef struct ink {
    uint8_t red, green, blue, alpha;
} ink;

#define INK_WHITE ((ink){240, 240, 236, 255})
#define INK_GREY ((ink){165, 171, 182, 255})
#define INK_RED ((ink){255, 84, 72, 255})
#define INK_NIGHT ((ink){14, 15, 19, 255})

typedef struct rectangle {
    int x, y, width, height;
} rectangle;

typedef struct pen {
    font *face;
    float size; /* the height of a line, in pixels */
    ink colour;
} pen;

typedef LIST(const char *) text_lines;

/* DejaVu Sans, or the TrueType file that SINEW_FONT names. Fails with "machine.font". */
font *font_open(context *ctx);
/* The first character that the font cannot draw, or 0. */
uint32_t font_lacks(const font *face, const char *text);

float pen_width(const pen *with, const char *text);
/* Breaks at new lines and spaces, and inside a word only if it is wider than `width` by itself. */
text_lines pen_wrap(context *ctx, const pen *with, const char *text, float width);
/* The text, or as much of it as fits in `width` with an ellipsis. */
const char *pen_shorten(context *ctx, const pen *with, const char *text, float width);

image canvas_new(context *ctx, uint32_t width, uint32_t height, ink colour);
void canvas_fill(const image *on, rectangle area, ink colour);
void canvas_paste(const image *on, const image *piece, int x, int y);
void canvas_ring(const image *on, vec2 middle, float radius, float thickness, ink colour);
void canvas_line(const image *on, vec2 from, vec2 to, float thickness, ink colour);
/* One line, with its top left at x and y. */
void canvas_write(context *ctx, const image *on, const pen *with, float x, float y, const char *text);

#endif
