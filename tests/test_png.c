#include "base/random.h"
#include "io/image.h"
#include "io/inflate.h"
#include "io/png_parts.h"
#include "support/testing.h"

#include <png.h>
#include <zlib.h>

typedef enum pattern { FLAT, RAMP, GRAIN, NOISE, SPECKS, PATTERN_COUNT } pattern;

static uint8_t pattern_value(pattern kind, uint32_t x, uint32_t y, uint32_t roll)
{
    const uint32_t values[PATTERN_COUNT] = {77, x * y / 4096, (x + y) / 8 + roll % 4, roll,
                                            roll % 300 ? 0 : roll >> 16};
    return (uint8_t)values[kind];
}

static size_t size_of(image picture)
{
    return (size_t)3 * picture.width * picture.height;
}

static image picture_of(context *ctx, pattern kind, uint32_t width, uint32_t height)
{
    dice luck = dice_for(kind, "picture");
    image picture = {width, height, NEW(ctx, uint8_t, 3 * width * height)};
    for (uint32_t i = 0; i < size_of(picture); i++)
        picture.pixels[i] = pattern_value(kind, i % (3 * width), i / (3 * width), dice_bits(&luck));
    return picture;
}

static bytes encoded(context *ctx, image picture)
{
    bytes file;
    png_encode(ctx, &picture, 1, &file);
    return file;
}

static void assert_same_picture(image actual, image wanted)
{
    assert_int_equal(actual.width, wanted.width);
    assert_int_equal(actual.height, wanted.height);
    assert_true(memcmp(actual.pixels, wanted.pixels, size_of(wanted)) == 0);
}

static image read_by_libpng(context *ctx, bytes file)
{
    png_image reader = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&reader, file.data, file.size));
    image picture = {reader.width, reader.height, NEW(ctx, uint8_t, PNG_IMAGE_SIZE(reader))};
    assert_true(png_image_finish_read(&reader, NULL, picture.pixels, 0, NULL));
    assert_int_equal(reader.warning_or_error, 0);
    return picture;
}

static void alpha_is_written_as_a_fourth_channel(context *ctx)
{
    enum { WIDTH = 90, HEIGHT = 700 };
    for (pattern kind = 0; kind < PATTERN_COUNT; kind++) {
        image picture = picture_of(ctx, kind, 4 * WIDTH / 3, HEIGHT);
        image read = read_by_libpng(ctx, encoded(ctx, (image){WIDTH, HEIGHT, picture.pixels, true}));
        assert_int_equal(read.width, WIDTH);
        assert_memory_equal(read.pixels, picture.pixels, size_of(picture));
    }
}

static void what_we_write_reads_back_the_same_in_libpng_and_in_our_reader(context *ctx)
{
    static const uint32_t sizes[][2] = {{1, 1}, {1, 70}, {5, 3}, {6, 6}, {87, 2}, {301, 450}, {9000, 9}};
    for (pattern kind = 0; kind < PATTERN_COUNT; kind++)
        for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
            image picture = picture_of(ctx, kind, sizes[i][0], sizes[i][1]);
            bytes file = encoded(ctx, picture);
            assert_same_picture(read_by_libpng(ctx, file), picture);
            rgba_image read = image_decode(ctx, file, NOWHERE);
            assert_true(read.width == picture.width && read.height == picture.height);
            for (size_t at = 0; at < size_of(picture) / 3; at++)
                assert_true(!memcmp(read.pixels + 4 * at, picture.pixels + 3 * at, 3) &&
                            read.pixels[4 * at + 3] == 255);
        }
}

static void files_are_near_the_size_that_their_content_allows(context *ctx)
{
    const double most[PATTERN_COUNT] = {[FLAT] = 0.015, [RAMP] = 0.2, [GRAIN] = 0.35, [NOISE] = 1.02, [SPECKS] = 0.08};
    for (pattern kind = 0; kind < PATTERN_COUNT; kind++) {
        image picture = picture_of(ctx, kind, 512, 256);
        assert_between((double)encoded(ctx, picture).size / (double)size_of(picture), 0, most[kind]);
    }
}

static void the_bytes_do_not_depend_on_threads_or_on_the_other_images(context *ctx)
{
    image pictures[] = {picture_of(ctx, GRAIN, 400, 500), picture_of(ctx, RAMP, 30, 20)};
    bytes together[2];
    ctx->threads = 7;
    png_encode(ctx, pictures, 2, together);
    context alone;
    context_open(&alone, NULL, 1);
    for (uint32_t i = 0; i < 2; i++) {
        bytes file = encoded(&alone, pictures[i]);
        assert_int_equal(file.size, together[i].size);
        assert_memory_equal(file.data, together[i].data, file.size);
    }
    context_close(&alone);
}

static void checksums_match_zlib_even_on_the_largest_bytes(context *ctx)
{
    enum { SIZE = 70000 };
    uint8_t *data = memset(NEW(ctx, uint8_t, SIZE), 255, SIZE);
    const png_crc_tables *tables = png_crc_prepare(ctx);
    for (uint32_t size = 0; size < SIZE; size += 1 + size / 3) {
        data[size / 2] = (uint8_t)size;
        uint32_t front = size / 3, whole = png_adler(1, data, size);
        assert_int_equal(png_crc(tables, data, size), crc32(0, data, size));
        assert_int_equal(whole, adler32(1, data, size));
        assert_int_equal(
            png_adler_join(png_adler(1, data, front), png_adler(1, data + front, size - front), size - front), whole);
    }
}

typedef struct format {
    int colour_type, depth, channels;
} format;

typedef struct sink {
    context *ctx;
    buffer file;
} sink;

static void collect(png_structp writer, png_bytep data, size_t size)
{
    sink *to = png_get_io_ptr(writer);
    buffer_add(to->ctx, &to->file, data, size);
}

/* Fills a row with one sample a byte (two for sixteen bits), and `wanted` with what a reader should make of it. */
static void roll_row(format kind, dice *luck, uint32_t width, uint8_t *row, uint8_t *wanted)
{
    uint32_t most = (1U << kind.depth) - 1;
    for (uint32_t x = 0; x < width; x++, wanted += 4)
        for (int channel = 0; channel < kind.channels; channel++) {
            uint32_t roll = dice_bits(luck), sample = (x % 16 < 8 ? roll : x / 16) & most;
            if (kind.depth == 16)
                *row++ = (uint8_t)(sample >> 8);
            *row++ = (uint8_t)sample;
            int value = (int)(kind.depth == 16 ? sample >> 8 : sample * 255 / most);
            if (kind.colour_type == PNG_COLOR_TYPE_PALETTE)
                memcpy(wanted, (uint8_t[]){(uint8_t)sample, (uint8_t)~sample, 9, (uint8_t)(7 * sample)}, 4);
            else if (channel == 0)
                memcpy(wanted, (uint8_t[]){(uint8_t)value, (uint8_t)value, (uint8_t)value, 255}, 4);
            else
                wanted[kind.channels == 2 ? 3 : channel] = (uint8_t)value;
        }
}

static bytes written_by_libpng(context *ctx, format kind, uint32_t variant, rgba_image wanted, uint8_t *pixels)
{
    static const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG, PNG_FILTER_PAETH};
    sink to = {.ctx = ctx};
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop about = png_create_info_struct(writer);
    png_set_write_fn(writer, &to, collect, NULL);
    png_set_IHDR(writer, about, wanted.width, wanted.height, kind.depth, kind.colour_type, (int)(variant % 2), 0, 0);
    png_set_filter(writer, 0, filters[variant % 5]);
    png_set_compression_level(writer, variant % 3 ? 9 : 0);
    png_set_compression_strategy(writer, variant % 3 == 1 ? Z_FIXED : Z_DEFAULT_STRATEGY);
    png_set_compression_buffer_size(writer, 500);
    png_set_pHYs(writer, about, 1, 1, 0);
    png_color palette[256];
    uint8_t alphas[256];
    for (uint32_t i = 0; i < 256; i++) {
        palette[i] = (png_color){(uint8_t)i, (uint8_t)~i, 9};
        alphas[i] = (uint8_t)(7 * i);
    }
    if (kind.colour_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(writer, about, palette, 1 << kind.depth);
        png_set_tRNS(writer, about, alphas, 1 << kind.depth, NULL);
    }
    dice luck = dice_for(variant, "rows");
    uint8_t **rows = NEW(ctx, uint8_t *, wanted.height);
    for (uint32_t y = 0; y < wanted.height; y++) {
        rows[y] = NEW(ctx, uint8_t, 8 * wanted.width);
        roll_row(kind, &luck, wanted.width, rows[y], pixels + 4 * y * wanted.width);
    }
    png_set_rows(writer, about, rows);
    png_write_png(writer, about, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&writer, &about);
    return buffer_bytes(&to.file);
}

static void every_colour_type_depth_filter_and_interlacing_is_read_with_its_alpha(context *ctx)
{
    static const format formats[] = {{0, 1, 1}, {0, 2, 1},  {0, 4, 1},  {0, 8, 1}, {0, 16, 1},
                                     {2, 8, 3}, {2, 16, 3}, {3, 1, 1},  {3, 2, 1}, {3, 4, 1},
                                     {3, 8, 1}, {4, 8, 2},  {4, 16, 2}, {6, 8, 4}, {6, 16, 4}};
    for (uint32_t i = 0; i < COUNT_OF(formats); i++)
        for (uint32_t variant = 0; variant < 30; variant++) {
            rgba_image wanted = {1 + variant * variant / 5, 1 + variant * 7 % 23};
            size_t size = (size_t)4 * wanted.width * wanted.height;
            uint8_t *pixels = NEW(ctx, uint8_t, size);
            rgba_image read = image_decode(ctx, written_by_libpng(ctx, formats[i], variant, wanted, pixels), NOWHERE);
            assert_true(read.width == wanted.width && read.height == wanted.height);
            assert_memory_equal(read.pixels, pixels, size);
        }
}

static void decode(context *ctx, void *file)
{
    image_decode(ctx, *(bytes *)file, (place){"wall.png", 3, 4});
}

static void add_chunk(context *ctx, buffer *file, const char *type, const void *data, size_t size)
{
    uint8_t number[4];
    png_save_uint_32(number, (uint32_t)size);
    buffer_add(ctx, file, number, 4);
    buffer_add(ctx, file, type, 4);
    buffer_add(ctx, file, data, size);
    png_save_uint_32(number, (uint32_t)crc32(0, file->data + file->size - size - 4, (uint32_t)size + 4));
    buffer_add(ctx, file, number, 4);
}

/* A square eight-bit picture with sound chunks round any stream. */
static bytes framed(context *ctx, uint32_t side, uint8_t colour_type, bytes stream)
{
    buffer file = {0};
    uint8_t header[PNG_HEADER_SIZE] = {[8] = 8, [9] = colour_type};
    png_save_uint_32(header, side);
    png_save_uint_32(header + 4, side);
    buffer_add_text(ctx, &file, PNG_SIGNATURE);
    add_chunk(ctx, &file, "IHDR", header, sizeof header);
    add_chunk(ctx, &file, "IDAT", stream.data, stream.size);
    add_chunk(ctx, &file, "IEND", "", 0);
    return buffer_bytes(&file);
}

static bytes zipped(context *ctx, const void *data, size_t size)
{
    uLongf room = compressBound(size);
    uint8_t *stream = NEW(ctx, uint8_t, room);
    assert_int_equal(compress(stream, &room, data, size), Z_OK);
    return (bytes){stream, room};
}

static void assert_refused(context *ctx, bytes file, const char *code, const char *words)
{
    sinew_finding why = require_failure(ctx, decode, &file, code);
    assert_contains(why.message, words);
    assert_string_equal(why.file, "wall.png");
}

static void each_kind_of_damage_is_named(context *ctx)
{
    bytes pixel = zipped(ctx, "\0\7", 2);
    assert_int_equal(image_decode(ctx, framed(ctx, 1, 0, pixel), NOWHERE).pixels[2], 7);
    assert_refused(ctx, bytes_of("GIF89a and so on"), "image.format", "not a PNG");
    assert_refused(ctx, framed(ctx, 0, 0, pixel), "image.size", "0 by 0");
    assert_refused(ctx, framed(ctx, 65536, 0, pixel), "image.size", "resize");
    assert_refused(ctx, framed(ctx, 9000, 0, pixel), "image.size", "9000 by 9000");
    assert_refused(ctx, framed(ctx, 8000, 0, pixel), "image.damaged", "too little data");
    assert_refused(ctx, framed(ctx, 1, 5, pixel), "image.damaged", "do not agree");
    assert_refused(ctx, framed(ctx, 2, 0, pixel), "image.damaged", "do not agree");
    assert_refused(ctx, framed(ctx, 1, 0, zipped(ctx, (uint8_t[99]){0}, 99)), "image.damaged", "more than its size");
    assert_refused(ctx, framed(ctx, 1, 0, zipped(ctx, "\5\7", 2)), "image.damaged", "do not agree");
    assert_refused(ctx, framed(ctx, 1, 0, bytes_of("plain")), "image.damaged", "zlib");
    assert_refused(ctx, framed(ctx, 1, 0, bytes_of("\x78\x01\x07....")), "image.damaged", "means nothing");
    assert_refused(ctx, framed(ctx, 1, 0, bytes_of("\x78\x01\x01......")), "image.damaged", "lengths differ");
    assert_refused(ctx, framed(ctx, 1, 0, bytes_of("\x78\x01\x03\x02....")), "image.damaged", "before its start");
    assert_refused(ctx, framed(ctx, 1, 0, bytes_of("\x78\x01\xfd\xff\x93\x24......")), "image.damaged", "table");
    ((uint8_t *)pixel.data)[pixel.size - 1] ^= 1;
    bytes file = framed(ctx, 1, 0, pixel);
    assert_refused(ctx, file, "image.damaged", "data fails its checksum");
    ((uint8_t *)file.data)[12] = 'X';
    assert_refused(ctx, file, "image.damaged", "header is missing");
}

static void a_pixel_that_is_not_in_the_palette_is_black(context *ctx)
{
    bytes plain = framed(ctx, 1, PNG_COLOR_TYPE_PALETTE, zipped(ctx, "\0\310", 2));
    size_t header_end = PNG_SIGNATURE_SIZE + PNG_CHUNK_FRAME + PNG_HEADER_SIZE;
    buffer file = {0};
    buffer_add(ctx, &file, plain.data, header_end);
    add_chunk(ctx, &file, "PLTE", "abc", 3);
    buffer_add(ctx, &file, plain.data + header_end, plain.size - header_end);
    assert_memory_equal(image_decode(ctx, buffer_bytes(&file), NOWHERE).pixels, "\0\0\0\377", 4);
}

static void a_file_cut_anywhere_is_refused(context *ctx)
{
    bytes file = encoded(ctx, picture_of(ctx, GRAIN, 6, 6));
    for (size_t size = PNG_SIGNATURE_SIZE; size < file.size; size++)
        assert_refused(ctx, (bytes){CLONE(ctx, uint8_t, file.data, size), size}, "image.damaged", "cut short");
}

static void a_stream_with_any_one_bit_wrong_is_refused_or_reads_the_same(context *ctx)
{
    image rows = picture_of(ctx, GRAIN, 8, 23);
    size_t size = size_of(rows);
    bytes stream = zipped(ctx, rows.pixels, size);
    uint8_t *damaged = CLONE(ctx, uint8_t, stream.data, stream.size), *read = NEW(ctx, uint8_t, size);
    uint32_t refused = 0;
    for (uint32_t bit = 0; bit < 8 * stream.size; bit++) {
        damaged[bit / 8] ^= 1U << bit % 8;
        if (inflate_zlib(ctx, (bytes){damaged, stream.size}, read, size, NULL))
            refused++;
        else
            assert_int_equal(adler32(1, read, (uint32_t)size), adler32(1, rows.pixels, (uint32_t)size));
        damaged[bit / 8] ^= 1U << bit % 8;
    }
    assert_true(refused > 7 * stream.size);
}

static void encode_nothing(context *ctx, void *unused)
{
    (void)unused;
    encoded(ctx, (image){0, 4, NULL});
}

static void an_empty_picture_is_not_written(context *ctx)
{
    assert_contains(require_failure(ctx, encode_nothing, NULL, "png.size").message, "0 by 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_we_write_reads_back_the_same_in_libpng_and_in_our_reader),
        TEST(files_are_near_the_size_that_their_content_allows),
        TEST(the_bytes_do_not_depend_on_threads_or_on_the_other_images),
        TEST(checksums_match_zlib_even_on_the_largest_bytes),
        TEST(every_colour_type_depth_filter_and_interlacing_is_read_with_its_alpha),
        TEST(each_kind_of_damage_is_named),
        TEST(a_pixel_that_is_not_in_the_palette_is_black),
        TEST(a_file_cut_anywhere_is_refused),
        TEST(a_stream_with_any_one_bit_wrong_is_refused_or_reads_the_same),
        TEST(an_empty_picture_is_not_written),
        TEST(alpha_is_written_as_a_fourth_channel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
