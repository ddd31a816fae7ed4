/* stb_image, made to take its memory from a context and to heed a cancel, and kept from the files that its version 2.27
 * mishandles. It then holds nothing of its own, so a failure may jump straight out of it. */
#include "io/image.h"

#include "base/os.h"
#include "io/inflate.h"
#include "io/png_parts.h"

#include <string.h>

enum { MOST_SIDE = 16384, MOST_PIXELS = 8192 * 8192 };
/* So that a few bytes cannot claim half a gigabyte: no sound file packs more into a byte. */
enum { MOST_DEFLATED_BYTES_A_BYTE = 1032, MOST_JPEG_PIXELS_A_BYTE = 1024 };
enum { MOST_JPEG_SCANS = 64 };  /* each passes over the whole picture; encoders write about ten */
enum { ASSERTS_A_CANCEL = 32 }; /* stb asserts once a row of an RGB PNG, and at each long code of a JPEG */

typedef struct image_reader {
    context *ctx;
    place at;
    const char *format;
    bytes pieces[3]; /* what stb has yet to read, in order */
    uint32_t height, asserts;
} image_reader;

/* stb's hooks take no argument to find it by. The host's own hooks may decode another picture on this thread, so each
 * of ours sets it again after calling them. */
static void set_current(image_reader *in)
{
    if (!os_thread_value_set(in))
        fail_machine(in->ctx, NOWHERE, "machine.memory", "out of memory; free some and try again");
}

static _Noreturn void fail_as_damaged(const image_reader *in, const char *why)
{
    fail(in->ctx, in->at, "image.damaged", "the %s is damaged: %s; save or copy it again", in->format, why);
}

/* Zeroed, as stb uses tables and planes that a file may never have filled. */
static void *take_memory(const void *old, size_t old_size, size_t size)
{
    image_reader *in = os_thread_value();
    uint8_t *memory = TEMP(in->ctx, uint8_t, size);
    set_current(in);
    return old ? memcpy(memory, old, old_size) : memory;
}

static void require_sound(bool is_sound)
{
    image_reader *in = os_thread_value();
    if (!is_sound)
        fail_as_damaged(in, "its data contradicts its tables");
    if (++in->asserts % ASSERTS_A_CANCEL == 0)
        context_heed_cancel(in->ctx);
    set_current(in);
}

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_ZLIB
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_THREAD_LOCALS
#define STBI_NO_FAILURE_STRINGS /* one of them is a buffer that threads would share */
#define STBI_MAX_DIMENSIONS MOST_SIDE
#define STBI_MALLOC(size) take_memory(NULL, 0, size)
#define STBI_REALLOC_SIZED(old, old_size, size) take_memory(old, old_size, size)
#define STBI_FREE(memory) ((void)(memory))
#define STBI_ASSERT(is_sound) require_sound(is_sound)
#include <stb_image.h>

/* In place of stb's own inflater, which has no bound, no checksum and no way to stop. */
static char *stbi_zlib_decode_malloc_guesssize_headerflag(const char *buffer, int len, int initial_size, int *outlen,
                                                          int parse_header)
{
    (void)parse_header;
    image_reader *in = os_thread_value();
    if (initial_size / MOST_DEFLATED_BYTES_A_BYTE > len)
        fail_as_damaged(in, "it holds too little data for its size");
    /* Interlacing makes under 2 * height + 8 rows, each with a filter byte and one of padding. */
    size_t room = (size_t)initial_size + 2 * (2 * (size_t)in->height + 8), size = 0;
    uint8_t *rows = TEMP_UNSET(in->ctx, uint8_t, room);
    const char *problem = inflate_zlib(in->ctx, (bytes){(const uint8_t *)buffer, (size_t)len}, rows, room, &size);
    if (problem)
        fail_as_damaged(in, problem);
    set_current(in);
    *outlen = (int)size;
    return (char *)rows;
}

/* Skips the bytes if `into` is NULL. */
static int read_bytes(void *user, char *into, int wanted)
{
    image_reader *in = user;
    context_heed_cancel(in->ctx);
    set_current(in);
    size_t done = 0;
    for (bytes *piece = in->pieces; piece < in->pieces + COUNT_OF(in->pieces); piece++) {
        size_t size = piece->size < (size_t)wanted - done ? piece->size : (size_t)wanted - done;
        if (!size)
            continue;
        if (into)
            memcpy(into + done, piece->data, size);
        *piece = (bytes){piece->data + size, piece->size - size};
        done += size;
    }
    return (int)done;
}

static void skip_bytes(void *user, int count)
{
    read_bytes(user, NULL, count);
}

static int is_at_end(void *user)
{
    return !((const image_reader *)user)->pieces[2].size;
}

static size_t count_pixels(const image_reader *in, uint32_t width, uint32_t height)
{
    if (!width || !height || width > MOST_SIDE || height > MOST_SIDE || width * height > MOST_PIXELS)
        fail(in->ctx, in->at, "image.size", "the %s is %u by %u pixels; resize it to between 1 and 8192 a side",
             in->format, width, height);
    return (size_t)width * height;
}

/* For a pixel that is not in the palette stb would show what lay on the stack, so it is first given a black palette. */
static void prepare_png(image_reader *in, bytes file)
{
    enum { HEADER_END = PNG_SIGNATURE_SIZE + PNG_CHUNK_FRAME + PNG_HEADER_SIZE };
    static const uint8_t black[PNG_CHUNK_FRAME + 3 * 256] = {0, 0, 3, 0, 'P', 'L', 'T', 'E'};
    const uint8_t *chunk = file.data + PNG_SIGNATURE_SIZE;
    for (size_t at = PNG_SIGNATURE_SIZE;;) {
        context_heed_cancel(in->ctx);
        if (file.size - at < PNG_CHUNK_FRAME || png_get_number(file.data + at) > file.size - at - PNG_CHUNK_FRAME)
            fail_as_damaged(in, "it is cut short");
        if (memcmp(file.data + at + 4, "IEND", 4) == 0)
            break;
        at += PNG_CHUNK_FRAME + png_get_number(file.data + at);
    }
    if (png_get_number(chunk) != PNG_HEADER_SIZE || memcmp(chunk + 4, "IHDR", 4) != 0)
        fail_as_damaged(in, "its header is missing or out of place");
    in->height = png_get_number(chunk + 12);
    count_pixels(in, png_get_number(chunk + 8), in->height);
    in->pieces[0] = (bytes){file.data, HEADER_END};
    in->pieces[1] = (bytes){black, sizeof black};
    in->pieces[2] = (bytes){file.data + HEADER_END, file.size - HEADER_END};
}

static uint32_t jpeg_number(const uint8_t *at)
{
    return (uint32_t)at[0] << 8 | at[1];
}

/* stb writes past its arrays for a table of over 256 codes. */
static void check_huffman_tables(const image_reader *in, bytes segment)
{
    enum { HEAD = 17, MOST_CODES = 256 }; /* which table it is, then how many codes have each length */
    for (size_t at = 0; at < segment.size;) {
        size_t codes = 0;
        for (size_t i = at + 1; i < at + HEAD && i < segment.size; i++)
            codes += segment.data[i];
        at += HEAD + codes;
        if (codes > MOST_CODES || at > segment.size)
            fail_as_damaged(in, "it holds an impossible code table");
    }
}

static void prepare_jpeg(image_reader *in, bytes file)
{
    enum { BASELINE = 0xc0, PROGRESSIVE = 0xc2, TABLES = 0xc4, RESTART = 0xd0, END = 0xd9, SCAN = 0xda, MARK = 0xff };
    uint32_t scans = 0;
    for (size_t at = 2, turn = 0; at + 4 <= file.size; at++) {
        context_heed_cancel_at(in->ctx, turn++);
        uint32_t kind = file.data[at] == MARK ? file.data[at + 1] : 0;
        if (kind == END)
            break;
        if (kind == 0 || kind == MARK || (kind >= RESTART && kind < END))
            continue;
        size_t length = jpeg_number(file.data + at + 2);
        if (length < 2 || length > file.size - at - 2)
            fail_as_damaged(in, "it is cut short");
        bytes segment = {file.data + at + 4, length - 2};
        if (kind == TABLES)
            check_huffman_tables(in, segment);
        if (kind >= BASELINE && kind <= PROGRESSIVE && segment.size > 4 &&
            count_pixels(in, jpeg_number(segment.data + 3), jpeg_number(segment.data + 1)) / MOST_JPEG_PIXELS_A_BYTE >
                file.size)
            fail_as_damaged(in, "it holds too little data for its size");
        scans += kind == SCAN;
        at += 1 + length;
    }
    if (!scans || scans > MOST_JPEG_SCANS)
        fail_as_damaged(in, scans ? "it has too many scans" : "it is cut short");
    in->pieces[2] = file;
}

static bool starts_with(bytes file, const char *signature)
{
    return file.size >= strlen(signature) && memcmp(file.data, signature, strlen(signature)) == 0;
}

rgba_image image_decode(context *ctx, bytes file, place at)
{
    static const stbi_io_callbacks hooks = {read_bytes, skip_bytes, is_at_end};
    bool is_png = starts_with(file, PNG_SIGNATURE);
    if (!is_png && !starts_with(file, "\xff\xd8\xff"))
        fail(ctx, at, "image.format", "this is not a PNG or JPEG file; save the picture as one");
    image_reader in = {ctx, at, is_png ? "PNG" : "JPEG"};
    (is_png ? prepare_png : prepare_jpeg)(&in, file);
    int width = 0, height = 0, channels = 0;
    set_current(&in);
    const uint8_t *pixels = stbi_load_from_callbacks(&hooks, &in, &width, &height, &channels, 4);
    (void)os_thread_value_set(NULL);
    if (!pixels)
        fail_as_damaged(&in, is_png ? "its header, chunks and rows do not agree"
                                    : "it is cut short, or is not an 8-bit baseline or progressive one");
    return (rgba_image){(uint32_t)width, (uint32_t)height, pixels};
}
