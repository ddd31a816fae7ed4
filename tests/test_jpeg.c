#include "io/image.h"
#include "support/loaded.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

typedef enum jpeg_kind { BASELINE, PROGRESSIVE, UNSAMPLED, RESTARTING, GREY, KIND_COUNT } jpeg_kind;

static uint8_t ramp(jpeg_kind kind, uint32_t x, uint32_t y, uint32_t channel)
{
    return (uint8_t)(kind == GREY || channel == 0 ? 3 * x : channel == 1 ? 3 * y : 90);
}

static bytes written_by_libjpeg(context *ctx, jpeg_kind kind, uint32_t width, uint32_t height)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct writer = {.err = jpeg_std_error(&errors)};
    uint8_t *data = NULL, *row = NEW(ctx, uint8_t, 3 * width);
    unsigned long size = 0;
    uint32_t channels = kind == GREY ? 1 : 3;
    jpeg_create_compress(&writer);
    jpeg_mem_dest(&writer, &data, &size);
    writer.image_width = width;
    writer.image_height = height;
    writer.input_components = (int)channels;
    writer.in_color_space = kind == GREY ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&writer);
    jpeg_set_quality(&writer, 95, TRUE);
    writer.restart_interval = kind == RESTARTING;
    if (kind == UNSAMPLED)
        writer.comp_info[0].h_samp_factor = writer.comp_info[0].v_samp_factor = 1;
    if (kind == PROGRESSIVE)
        jpeg_simple_progression(&writer);
    jpeg_start_compress(&writer, TRUE);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t i = 0; i < channels * width; i++)
            row[i] = ramp(kind, i / channels, y, i % channels);
        jpeg_write_scanlines(&writer, &row, 1);
    }
    jpeg_finish_compress(&writer);
    jpeg_destroy_compress(&writer);
    bytes file = {CLONE(ctx, uint8_t, data, size), size};
    free(data);
    return file;
}

static void every_usual_kind_is_read_as_opaque_colour(context *ctx)
{
    for (jpeg_kind kind = 0; kind < KIND_COUNT; kind++) {
        rgba_image read = image_decode(ctx, written_by_libjpeg(ctx, kind, 61, 35), NOWHERE);
        assert_true(read.width == 61 && read.height == 35);
        for (uint32_t i = 0; i < 4 * 61 * 35; i++)
            assert_near(read.pixels[i], i % 4 == 3 ? 255 : ramp(kind, i / 4 % 61, i / 4 / 61, i % 4), 6);
    }
}

static void decode(context *ctx, void *file)
{
    image_decode(ctx, *(bytes *)file, NOWHERE);
}

static void a_file_cut_anywhere_is_refused(context *ctx)
{
    for (jpeg_kind kind = BASELINE; kind <= PROGRESSIVE; kind++) {
        bytes file = written_by_libjpeg(ctx, kind, 9, 9);
        for (size_t size = 3; size < file.size; size++)
            require_failure(ctx, decode, &(bytes){CLONE(ctx, uint8_t, file.data, size), size}, "image.damaged");
    }
}

/* The body of the first segment of that kind. */
static uint8_t *segment_of(bytes file, uint8_t kind)
{
    uint8_t *at = (uint8_t *)file.data + 2;
    while (at[1] != kind)
        at += 2 + (at[2] << 8 | at[3]);
    return at + 4;
}

static void what_would_overrun_or_stall_the_decoder_is_refused(context *ctx)
{
    bytes file = written_by_libjpeg(ctx, BASELINE, 9, 9);
    memset(segment_of(file, 0xc4) + 1, 255, 16);
    assert_contains(require_failure(ctx, decode, &file, "image.damaged").message, "code table");

    file = written_by_libjpeg(ctx, BASELINE, 9, 9);
    memset(segment_of(file, 0xc0) + 1, 0x1f, 4);
    assert_contains(require_failure(ctx, decode, &file, "image.damaged").message, "too little data");
    memset(segment_of(file, 0xc0) + 1, 0x30, 4);
    assert_contains(require_failure(ctx, decode, &file, "image.size").message, "12336 by 12336");

    file = written_by_libjpeg(ctx, BASELINE, 9, 9);
    size_t head = (size_t)(segment_of(file, 0xda) - 4 - file.data);
    buffer scans = {0};
    buffer_add(ctx, &scans, file.data, head);
    for (uint32_t i = 0; i < 100; i++)
        buffer_add(ctx, &scans, file.data + head, file.size - head - (i < 99 ? 2 : 0));
    file = buffer_bytes(&scans);
    assert_contains(require_failure(ctx, decode, &file, "image.damaged").message, "too many scans");
}

static void memory_comes_from_the_host_within_the_limit_and_all_goes_back(context *ctx)
{
    bytes file = written_by_libjpeg(ctx, PROGRESSIVE, 1024, 1024);
    tally *counted = tally_make(ctx);
    context own;
    context_open(&own, &counted->host, 1);
    own.most_bytes = (size_t)6 << 20;
    require_failure(&own, decode, &file, "limit.memory");
    context_close(&own);
    assert_true(counted->asked > 0);
    assert_int_equal(counted->held, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_usual_kind_is_read_as_opaque_colour),
        TEST(a_file_cut_anywhere_is_refused),
        TEST(what_would_overrun_or_stall_the_decoder_is_refused),
        TEST(memory_comes_from_the_host_within_the_limit_and_all_goes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
