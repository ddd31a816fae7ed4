/* Reads every colour type, depth and interlacing of PNG as eight-bit red, green and blue. */
#include "codec/inflate.h"
#include "codec/png_parts.h"

#include <stdlib.h>
#include <string.h>

enum { GREY = 0, COLOUR = 2, INDEXED = 3, GREY_ALPHA = 4, COLOUR_ALPHA = 6 };
enum { MOST_SIDE = 16384, MOST_PIXELS = 8192 * 8192, BEST_DEFLATE_RATIO = 1032 };

typedef struct decoder {
    context *ctx;
    place at;
    image result;
    uint32_t depth, colour_type, channels;
    bool interlaced;
    bytes palette, stream;
} decoder;

/* The pixels that one pass of an interlaced picture holds. */
typedef struct pass {
    uint32_t left, top, step_x, step_y;
    uint32_t columns, rows;
    size_t row_size; /* without the filter byte */
} pass;

static _Noreturn void fail_as_damaged(const decoder *work, const char *why)
{
    fail(work->ctx, work->at, "png.damaged", "the PNG is damaged: %s; save or copy it again", why);
}

/* 0 for a pairing that PNG does not allow. */
static uint32_t channels_of(uint32_t colour_type, uint32_t depth)
{
    bool packed = depth == 1 || depth == 2 || depth == 4, whole = depth == 8 || depth == 16;
    switch (colour_type) {
    case GREY:
        return packed || whole;
    case INDEXED:
        return packed || depth == 8;
    case GREY_ALPHA:
        return whole ? 2 : 0;
    case COLOUR:
        return whole ? 3 : 0;
    case COLOUR_ALPHA:
        return whole ? 4 : 0;
    default:
        return 0;
    }
}

static void read_header(decoder *work, bytes header)
{
    if (header.size != PNG_HEADER_SIZE)
        fail_as_damaged(work, "its header has the wrong length");
    uint32_t width = png_get_number(header.data), height = png_get_number(header.data + 4);
    if (!width || !height || width > MOST_SIDE || height > MOST_SIDE || width * height > MOST_PIXELS)
        fail(work->ctx, work->at, "png.size", "the PNG is %u by %u pixels; resize it to between 1 and 8192 a side",
             width, height);
    work->result = (image){width, height, NULL};
    work->depth = header.data[8];
    work->colour_type = header.data[9];
    work->channels = channels_of(work->colour_type, work->depth);
    work->interlaced = header.data[12];
    if (!work->channels || header.data[10] || header.data[11] || header.data[12] > 1)
        fail_as_damaged(work, "its header names a format that PNG does not have");
}

static bool is_type(const uint8_t *chunk, const char *type)
{
    return memcmp(chunk + 4, type, 4) == 0;
}

static void read_chunks(decoder *work, bytes file)
{
    enum { OPTIONAL = 32 }; /* the bit that makes a type's first letter lower case */
    const png_crc_tables *crc = png_crc_prepare(work->ctx);
    uint8_t *stream = TEMP(work->ctx, uint8_t, file.size);
    work->stream.data = stream;
    for (size_t offset = PNG_SIGNATURE_SIZE;;) {
        context_heed_cancel(work->ctx);
        const uint8_t *chunk = file.data + offset;
        if (file.size - offset < PNG_CHUNK_FRAME || png_get_number(chunk) > file.size - offset - PNG_CHUNK_FRAME)
            fail_as_damaged(work, "it is cut short");
        bytes body = {chunk + 8, png_get_number(chunk)};
        if (is_type(chunk, "IHDR") != (offset == PNG_SIGNATURE_SIZE))
            fail_as_damaged(work, "its header is missing or out of place");
        offset += body.size + PNG_CHUNK_FRAME;
        if (chunk[4] & OPTIONAL)
            continue;
        if (png_crc(crc, chunk + 4, body.size + 4) != png_get_number(body.data + body.size))
            fail_as_damaged(work, "a chunk fails its checksum");
        if (is_type(chunk, "IEND"))
            return;
        if (is_type(chunk, "IHDR")) {
            read_header(work, body);
        } else if (is_type(chunk, "PLTE")) {
            work->palette = body;
        } else if (is_type(chunk, "IDAT")) {
            memcpy(stream + work->stream.size, body.data, body.size);
            work->stream.size += body.size;
        } else {
            fail_as_damaged(work, "it needs a kind of chunk that PNG does not have");
        }
    }
}

/* Gives how many passes hold pixels. */
static uint32_t list_passes(const decoder *work, pass passes[7])
{
    static const pass whole = {0, 0, 1, 1};
    static const pass adam7[7] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                  {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    uint32_t count = 0;
    for (uint32_t i = 0; i < (work->interlaced ? 7 : 1); i++) {
        pass own = work->interlaced ? adam7[i] : whole;
        own.columns = (work->result.width + own.step_x - 1 - own.left) / own.step_x;
        own.rows = (work->result.height + own.step_y - 1 - own.top) / own.step_y;
        own.row_size = (own.columns * work->channels * work->depth + 7) / 8;
        if (own.columns && own.rows)
            passes[count++] = own;
    }
    return count;
}

static int predict(uint32_t filter, int left, int above, int corner)
{
    switch (filter) {
    case PNG_SUB:
        return left;
    case PNG_UP:
        return above;
    case PNG_AVERAGE:
        return (left + above) / 2;
    default: {
        int to_left = abs(above - corner), to_above = abs(left - corner), to_corner = abs(left + above - 2 * corner);
        if (to_left <= to_above && to_left <= to_corner)
            return left;
        return to_above <= to_corner ? above : corner;
    }
    }
}

static void unfilter_row(const decoder *work, uint32_t filter, uint8_t *row, const uint8_t *above, size_t size)
{
    size_t pixel = (work->channels * work->depth + 7) / 8;
    if (filter > PNG_PAETH)
        fail_as_damaged(work, "a row names a filter that PNG does not have");
    if (filter == PNG_NONE)
        return;
    for (size_t i = 0; i < pixel; i++)
        row[i] = (uint8_t)(row[i] + predict(filter, 0, above[i], 0));
    for (size_t i = pixel; i < size; i++)
        row[i] = (uint8_t)(row[i] + predict(filter, row[i - pixel], above[i], above[i - pixel]));
}

/* Sixteen-bit samples are rounded to eight; packed ones keep their own range. */
static uint32_t sample_at(const decoder *work, const uint8_t *row, size_t index)
{
    if (work->depth == 16)
        return (((uint32_t)row[2 * index] << 8 | row[2 * index + 1]) + 128) / 257;
    size_t bit = index * work->depth;
    return (uint32_t)row[bit / 8] >> (8 - work->depth - bit % 8) & ((1U << work->depth) - 1);
}

static void read_pixel(const decoder *work, const uint8_t *row, size_t column, uint8_t *pixel)
{
    uint32_t first = sample_at(work, row, column * work->channels);
    if (work->colour_type == INDEXED) {
        if (first >= work->palette.size / 3)
            fail_as_damaged(work, "a pixel is not in its palette");
        memcpy(pixel, work->palette.data + (size_t)3 * first, 3);
    } else if (work->channels < 3) {
        memset(pixel, (int)(work->depth < 8 ? first * 255 / ((1U << work->depth) - 1) : first), 3);
    } else {
        for (uint32_t channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)sample_at(work, row, column * work->channels + channel);
    }
}

/* Gives the end of the pass's rows. */
static uint8_t *read_pass(const decoder *work, const pass *own, uint8_t *rows)
{
    const uint8_t *above = TEMP(work->ctx, uint8_t, own->row_size);
    for (size_t y = own->top; y < work->result.height; y += own->step_y, rows += own->row_size + 1) {
        context_heed_cancel(work->ctx);
        unfilter_row(work, rows[0], rows + 1, above, own->row_size);
        above = rows + 1;
        uint8_t *pixels = work->result.pixels + 3 * (y * work->result.width + own->left);
        for (size_t column = 0; column < own->columns; column++)
            read_pixel(work, rows + 1, column, pixels + 3 * column * own->step_x);
    }
    return rows;
}

image png_decode(context *ctx, bytes file, place at)
{
    if (file.size < PNG_SIGNATURE_SIZE || memcmp(file.data, PNG_SIGNATURE, PNG_SIGNATURE_SIZE) != 0)
        fail(ctx, at, "png.not_png", "this is not a PNG file; save the picture as PNG");
    scratch_mark mark = scratch_begin(ctx);
    decoder work = {.ctx = ctx, .at = at};
    read_chunks(&work, file);
    pass passes[7];
    uint32_t pass_count = list_passes(&work, passes);
    size_t size = 0;
    for (uint32_t i = 0; i < pass_count; i++)
        size += passes[i].rows * (passes[i].row_size + 1);
    /* Checked first, so that a few bytes cannot claim half a gigabyte. */
    if (size / BEST_DEFLATE_RATIO > work.stream.size)
        fail_as_damaged(&work, "it holds too little data for its size");
    uint8_t *rows = TEMP(ctx, uint8_t, size);
    const char *problem = inflate_zlib(ctx, work.stream, rows, size);
    if (problem)
        fail_as_damaged(&work, problem);
    work.result.pixels = NEW(ctx, uint8_t, (size_t)3 * work.result.width * work.result.height);
    for (uint32_t i = 0; i < pass_count; i++)
        rows = read_pass(&work, &passes[i], rows);
    scratch_rewind(ctx, mark);
    return work.result;
}
