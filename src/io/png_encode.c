/* Writes an image as strips of rows. Each strip is a job, a deflate block and a chunk of its own, with the filter and
 * the Huffman code that suit a sample of its rows. */
#include "base/jobs.h"
#include "base/maths.h"
#include "io/png_parts.h"

#include <string.h>

enum { STRIP_BYTES = 3 << 16, SAMPLE_EVERY = 11, LANES = 16 };

typedef uint8_t lanes __attribute__((vector_size(LANES)));

typedef struct strip {
    const image *from;
    uint32_t first_row, row_count, adler;
    bytes chunk;
} strip;

typedef struct encoding {
    const png_crc_tables *crc;
    strip *strips;
} encoding;

/* Copies of a row and the one above, each with a zero pixel before it and spare lanes after. */
typedef struct row_buffers {
    uint8_t *own, *above, *filtered;
    size_t size, pixel;
} row_buffers;

static uint32_t pixel_size(const image *of)
{
    return of->has_alpha ? 4 : 3;
}

static inline lanes load(const uint8_t *at)
{
    lanes loaded;
    memcpy(&loaded, at, sizeof loaded);
    return loaded;
}

static inline lanes choose(lanes mask, lanes yes, lanes no)
{
    return no ^ (mask & (yes ^ no));
}

/* Paeth's choice without leaving bytes. Left and above are candidates at the two ends of a range; the corner wins only
 * from inside that range, when it is over half as far from either end as from the other. */
static inline lanes paeth(lanes left, lanes above, lanes corner)
{
    lanes left_is_low = (lanes)(left <= above);
    lanes low = choose(left_is_low, left, above), high = left ^ above ^ low;
    lanes from_low = (corner - low) & (lanes)(low <= corner), from_high = (high - corner) & (lanes)(corner <= high);
    return choose((lanes)(from_high <= from_low >> 1), low, choose((lanes)(from_low <= from_high >> 1), high, corner));
}

static void load_rows(row_buffers *rows, const image *from, uint32_t row)
{
    memcpy(rows->own, from->pixels + row * rows->size, rows->size);
    if (row)
        memcpy(rows->above, from->pixels + (row - 1) * rows->size, rows->size);
    else
        memset(rows->above, 0, rows->size);
}

static void filter_row(const row_buffers *rows, uint8_t filter)
{
    const uint8_t *own = rows->own, *previous = rows->above;
    uint8_t *filtered = rows->filtered;
    *filtered++ = filter;
    for (size_t i = 0, size = rows->size, pixel = rows->pixel; i < size; i += LANES) {
        lanes left = load(own + i - pixel), above = load(previous + i), guess = above;
        if (filter == PNG_PAETH)
            guess = paeth(left, above, load(previous + i - pixel));
        else if (filter == PNG_AVERAGE)
            guess = (left & above) + ((left ^ above) >> 1);
        lanes error = load(own + i) - guess;
        memcpy(filtered + i, &error, sizeof error);
    }
}

static uint8_t choose_filter(context *ctx, const strip *part, row_buffers *rows, deflate_code *code)
{
    static const uint8_t filters[] = {PNG_UP, PNG_AVERAGE, PNG_PAETH};
    deflate_tally *tallies = TEMP(ctx, deflate_tally, COUNT_OF(filters));
    for (uint32_t row = lesser_count(SAMPLE_EVERY, part->row_count) / 2; row < part->row_count; row += SAMPLE_EVERY) {
        load_rows(rows, part->from, part->first_row + row);
        for (uint32_t i = 0; i < COUNT_OF(filters); i++) {
            filter_row(rows, filters[i]);
            deflate_count(&tallies[i], rows->filtered, rows->size + 1);
        }
    }
    uint8_t best = filters[0];
    *code = deflate_fit_code(ctx, &tallies[0]);
    for (uint32_t i = 1; i < COUNT_OF(filters); i++) {
        deflate_code trial = deflate_fit_code(ctx, &tallies[i]);
        if (trial.tally_bits < code->tally_bits) {
            *code = trial;
            best = filters[i];
        }
    }
    return best;
}

static void put_number(uint8_t *at, uint32_t number)
{
    for (uint32_t i = 0; i < 4; i++)
        at[i] = (uint8_t)(number >> (24 - 8 * i));
}

/* Frames the `size` bytes that stand at chunk + 8, and gives the chunk's end. */
static uint8_t *seal_chunk(const png_crc_tables *crc, uint8_t *chunk, const char type[4], size_t size)
{
    put_number(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    put_number(chunk + 8 + size, png_crc(crc, chunk + 4, size + 4));
    return chunk + size + PNG_CHUNK_FRAME;
}

static uint8_t *put_chunk(const png_crc_tables *crc, uint8_t *at, const char type[4], const uint8_t *data, size_t size)
{
    memcpy(at + 8, data, size);
    return seal_chunk(crc, at, type, size);
}

static void encode_strip(context *worker, void *data, uint32_t index)
{
    const encoding *work = data;
    strip *part = &work->strips[index];
    row_buffers rows = {.size = (size_t)part->from->width * pixel_size(part->from), .pixel = pixel_size(part->from)};
    rows.own = TEMP(worker, uint8_t, LANES + rows.size + LANES) + LANES;
    rows.above = TEMP(worker, uint8_t, LANES + rows.size + LANES) + LANES;
    rows.filtered = TEMP(worker, uint8_t, 1 + rows.size + LANES);
    deflate_code code;
    uint8_t filter = choose_filter(worker, part, &rows, &code);
    uint8_t *chunk = TEMP_UNSET(worker, uint8_t, PNG_CHUNK_FRAME + deflate_room(part->row_count * (rows.size + 1)));
    bit_writer out = deflate_begin_block(chunk + 8, &code);
    part->adler = 1;
    for (uint32_t row = 0; row < part->row_count; row++) {
        load_rows(&rows, part->from, part->first_row + row);
        filter_row(&rows, filter);
        part->adler = png_adler(part->adler, rows.filtered, rows.size + 1);
        deflate_write(&out, &code, rows.filtered, rows.size + 1);
    }
    size_t size = (size_t)(deflate_end_block(&out, &code) - (chunk + 8));
    seal_chunk(work->crc, chunk, "IDAT", size);
    part->chunk = (bytes){CLONE(worker, uint8_t, chunk, size + PNG_CHUNK_FRAME), size + PNG_CHUNK_FRAME};
}

static bytes join_strips(context *ctx, const png_crc_tables *crc, const strip *strips, uint32_t count)
{
    static const uint8_t signature[PNG_SIGNATURE_SIZE] = PNG_SIGNATURE, zlib_start[] = {0x78, 0x01};
    uint8_t header[PNG_HEADER_SIZE] = {[8] = 8, [9] = strips->from->has_alpha ? 6 : 2}; /* eight bits a channel */
    uint8_t zlib_end[6] = {0x03, 0x00}; /* an empty last block, then the checksum */
    size_t size = sizeof signature + sizeof header + sizeof zlib_start + sizeof zlib_end + (size_t)4 * PNG_CHUNK_FRAME;
    uint32_t adler = 1;
    for (const strip *part = strips; part < strips + count; part++) {
        size += part->chunk.size;
        adler = png_adler_join(adler, part->adler,
                               part->row_count * ((size_t)part->from->width * pixel_size(part->from) + 1));
    }
    put_number(header, strips->from->width);
    put_number(header + 4, strips->from->height);
    put_number(zlib_end + 2, adler);
    uint8_t *file = WIDEN(ctx, uint8_t, signature, sizeof signature, size);
    uint8_t *at = put_chunk(crc, file + sizeof signature, "IHDR", header, sizeof header);
    at = put_chunk(crc, at, "IDAT", zlib_start, sizeof zlib_start);
    for (const strip *part = strips; part < strips + count; at += part++->chunk.size)
        memcpy(at, part->chunk.data, part->chunk.size);
    at = put_chunk(crc, at, "IDAT", zlib_end, sizeof zlib_end);
    seal_chunk(crc, at, "IEND", 0);
    return (bytes){file, size};
}

static uint32_t rows_in_a_strip(const image *from)
{
    return greater_count(STRIP_BYTES / pixel_size(from) / from->width, 1);
}

void png_encode(context *ctx, const image *images, uint32_t count, bytes *files)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t *firsts = TEMP(ctx, uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        if (!images[i].width || !images[i].height)
            fail(ctx, NOWHERE, "png.size", "a picture of %u by %u pixels cannot be written; make it at least 1 by 1",
                 images[i].width, images[i].height);
        firsts[i + 1] = firsts[i] + (images[i].height - 1) / rows_in_a_strip(&images[i]) + 1;
    }
    encoding work = {.crc = png_crc_prepare(ctx)};
    work.strips = TEMP(ctx, strip, firsts[count]);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t row = 0, rows = rows_in_a_strip(&images[i]); row < images[i].height; row += rows)
            work.strips[firsts[i] + row / rows] = (strip){&images[i], row, lesser_count(rows, images[i].height - row)};
    jobs_run(ctx, firsts[count], encode_strip, &work);
    for (uint32_t i = 0; i < count; i++)
        files[i] = join_strips(ctx, work.crc, work.strips + firsts[i], firsts[i + 1] - firsts[i]);
    scratch_rewind(ctx, mark);
}
