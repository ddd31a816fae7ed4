/* What the PNG writer, image.c and inflate.c share: checksums and deflate (RFC 1950 and 1951). */
#ifndef SINEW_IO_PNG_PARTS_H
#define SINEW_IO_PNG_PARTS_H

#include "io/png.h"

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
enum { PNG_SIGNATURE_SIZE = 8, PNG_CHUNK_FRAME = 12, PNG_HEADER_SIZE = 13 };
enum { PNG_NONE, PNG_SUB, PNG_UP, PNG_AVERAGE, PNG_PAETH };

typedef struct png_crc_tables {
    uint32_t of[16][256];
} png_crc_tables;

/* In scratch memory. */
const png_crc_tables *png_crc_prepare(context *ctx);
uint32_t png_crc(const png_crc_tables *tables, const uint8_t *data, size_t size);

/* Carries an Adler-32, which starts at 1, over more data. */
uint32_t png_adler(uint32_t adler, const uint8_t *data, size_t size);
/* The Adler-32 of two pieces of data in a row. */
uint32_t png_adler_join(uint32_t first, uint32_t second, size_t second_size);

enum { DEFLATE_END = 256, DEFLATE_FIRST_LENGTH = 257, DEFLATE_SYMBOLS = 286, DEFLATE_LONGEST_MATCH = 258 };
/* The order in which a block gives the lengths of its code-length code. */
#define DEFLATE_LENGTH_ORDER "\x10\x11\x12\x00\x08\x07\x09\x06\x0a\x05\x0b\x04\x0c\x03\x0d\x02\x0e\x01\x0f"

/* The canonical code of each symbol with a length, its first bit lowest. */
void deflate_assign_codes(const uint8_t *lengths, uint32_t count, uint16_t *codes);

/* How often each symbol occurs. Neighbouring bytes count in different rows, so that no addition waits for the last. */
typedef struct deflate_tally {
    uint32_t counts[4][DEFLATE_SYMBOLS];
} deflate_tally;

typedef struct deflate_code {
    uint16_t codes[DEFLATE_SYMBOLS];
    uint8_t lengths[DEFLATE_SYMBOLS];
    uint64_t tally_bits; /* what the tallied data would take */
} deflate_code;

typedef struct bit_writer {
    uint8_t *at;
    uint64_t bits;
    uint32_t count;
} bit_writer;

void deflate_count(deflate_tally *tally, const uint8_t *data, size_t size);
/* Gives every symbol a code, so the tally may be of a sample. */
deflate_code deflate_fit_code(context *ctx, const deflate_tally *tally);
/* The most that writing a block of `size` bytes can touch. */
size_t deflate_room(size_t size);
bit_writer deflate_begin_block(uint8_t *to, const deflate_code *code);
void deflate_write(bit_writer *out, const deflate_code *code, const uint8_t *data, size_t size);
/* Ends the block on a whole byte, so that another can be joined on, and gives that end. */
uint8_t *deflate_end_block(bit_writer *out, const deflate_code *code);

static inline uint32_t png_get_number(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

#endif
