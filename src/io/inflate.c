#include "io/inflate.h"

#include "io/png_parts.h"

#include <string.h>

enum { LONGEST_CODE = 15, MOST_SYMBOLS = 288, MOST_DISTANCES = 32, DISTANCES = 30, LENGTH_CODES = 19, QUICK_BITS = 10 };
enum { BYTES_BETWEEN_CANCELS = 1 << 16, BITS_BETWEEN_CANCELS = 1 << 14 }; /* written, and read */

static const char BAD_CODE[] = "its compressed data holds a code that means nothing";
static const char BAD_TABLE[] = "its compressed data holds an impossible code table";
static const char TOO_MUCH[] = "its compressed data holds more than its size allows";
static const char CUT_SHORT[] = "its compressed data ends too soon";

/* Short codes are looked up in one step, and the rare long ones are counted out bit by bit. */
typedef struct code_table {
    uint16_t quick[1 << QUICK_BITS]; /* symbol * 16 + length, or 0 */
    uint16_t counts[LONGEST_CODE + 1], symbols[MOST_SYMBOLS];
} code_table;

typedef struct inflater {
    context *ctx;
    bytes stream;
    size_t position; /* in bits; past the end, the stream reads as zeros */
    uint8_t *output;
    size_t written, size;
    size_t heeded_written, heeded_position;
    bool has_fixed_tables; /* so that a run of tiny blocks does not fill them again each time */
    code_table literals, distances;
} inflater;

static inline void heed_cancel(inflater *work)
{
    if (work->written - work->heeded_written < BYTES_BETWEEN_CANCELS &&
        work->position - work->heeded_position < BITS_BETWEEN_CANCELS)
        return;
    work->heeded_written = work->written;
    work->heeded_position = work->position;
    context_heed_cancel(work->ctx);
}

static bool is_past_the_end(const inflater *work)
{
    return (work->position + 7) / 8 > work->stream.size;
}

/* At least the next 17 bits. */
static inline uint32_t peek(const inflater *work)
{
    size_t at = work->position / 8;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 3 && at + i < work->stream.size; i++)
        bits |= (uint32_t)work->stream.data[at + i] << 8 * i;
    return bits >> work->position % 8;
}

static inline uint32_t take(inflater *work, uint32_t count)
{
    uint32_t bits = peek(work) & ((1U << count) - 1);
    work->position += count;
    return bits;
}

/* False if there are more codes than their lengths have room for. */
static bool fill_table(code_table *table, const uint8_t *lengths, uint32_t count)
{
    memset(table, 0, sizeof *table);
    for (uint32_t i = 0; i < count; i++)
        table->counts[lengths[i]]++;
    uint32_t starts[LONGEST_CODE + 2] = {0}, used = 0;
    for (uint32_t length = 1; length <= LONGEST_CODE; length++) {
        starts[length + 1] = starts[length] + table->counts[length];
        used += (uint32_t)table->counts[length] << (LONGEST_CODE - length);
    }
    if (used > 1U << LONGEST_CODE)
        return false;
    uint16_t codes[MOST_SYMBOLS];
    deflate_assign_codes(lengths, count, codes);
    for (uint32_t i = 0; i < count; i++) {
        if (!lengths[i])
            continue;
        table->symbols[starts[lengths[i]]++] = (uint16_t)i;
        for (uint32_t bits = codes[i]; lengths[i] <= QUICK_BITS && bits < 1U << QUICK_BITS; bits += 1U << lengths[i])
            table->quick[bits] = (uint16_t)(i * 16 + lengths[i]);
    }
    return true;
}

/* NONE if the bits are no code. */
static inline uint32_t take_symbol(inflater *work, const code_table *table)
{
    uint32_t bits = peek(work), entry = table->quick[bits % (1U << QUICK_BITS)];
    if (entry) {
        work->position += entry % 16;
        return entry / 16;
    }
    for (uint32_t length = 1, rank = 0, passed = 0; length <= LONGEST_CODE; length++, bits >>= 1) {
        rank = 2 * rank + (bits & 1);
        if (rank < table->counts[length]) {
            work->position += length;
            return table->symbols[passed + rank];
        }
        rank -= table->counts[length];
        passed += table->counts[length];
    }
    return NONE;
}

static const char *use_lengths(inflater *work, const uint8_t *lengths, uint32_t literals, uint32_t distances)
{
    return fill_table(&work->literals, lengths, literals) && fill_table(&work->distances, lengths + literals, distances)
               ? NULL
               : BAD_TABLE;
}

static const char *use_fixed_tables(inflater *work)
{
    if (work->has_fixed_tables)
        return NULL;
    uint8_t lengths[MOST_SYMBOLS + MOST_DISTANCES];
    memset(lengths, 8, MOST_SYMBOLS);
    memset(lengths + 144, 9, 256 - 144);
    memset(lengths + 256, 7, 280 - 256);
    memset(lengths + MOST_SYMBOLS, 5, MOST_DISTANCES);
    return use_lengths(work, lengths, MOST_SYMBOLS, MOST_DISTANCES);
}

static const char *read_tables(inflater *work)
{
    enum { REPEAT_LAST = 16, FEW_ZEROS, MANY_ZEROS };
    uint32_t literals = take(work, 5) + DEFLATE_FIRST_LENGTH, distances = take(work, 5) + 1, given = take(work, 4) + 4;
    uint8_t lengths[MOST_SYMBOLS + MOST_DISTANCES] = {0};
    for (uint32_t i = 0; i < given; i++)
        lengths[(uint8_t)DEFLATE_LENGTH_ORDER[i]] = (uint8_t)take(work, 3);
    if (!fill_table(&work->literals, lengths, LENGTH_CODES))
        return BAD_TABLE;
    for (uint32_t filled = 0; filled < literals + distances;) {
        uint32_t length = take_symbol(work, &work->literals), repeats = 1;
        if (length == NONE || (length == REPEAT_LAST && !filled))
            return BAD_TABLE;
        if (length >= REPEAT_LAST) {
            repeats = length == MANY_ZEROS ? 11 + take(work, 7) : 3 + take(work, length == FEW_ZEROS ? 3 : 2);
            length = length == REPEAT_LAST ? lengths[filled - 1] : 0;
        }
        if (repeats > literals + distances - filled)
            return BAD_TABLE;
        memset(lengths + filled, (int)length, repeats);
        filled += repeats;
    }
    return use_lengths(work, lengths, literals, distances);
}

/* Lengths and distances both come in steps that double after every `per_doubling` symbols. */
static uint32_t take_amount(inflater *work, uint32_t symbol, uint32_t per_doubling)
{
    if (symbol < per_doubling)
        return symbol;
    uint32_t extra_bits = symbol / per_doubling - 1;
    return ((per_doubling + symbol % per_doubling) << extra_bits) + take(work, extra_bits);
}

static const char *copy_match(inflater *work, uint32_t symbol)
{
    uint32_t length = DEFLATE_LONGEST_MATCH;
    if (symbol < DEFLATE_SYMBOLS - 1)
        length = 3 + take_amount(work, symbol - DEFLATE_FIRST_LENGTH, 4);
    uint32_t distance_symbol = take_symbol(work, &work->distances);
    if (distance_symbol >= DISTANCES)
        return BAD_CODE;
    uint32_t distance = 1 + take_amount(work, distance_symbol, 2);
    if (distance > work->written)
        return "its compressed data refers to bytes before its start";
    if (length > work->size - work->written)
        return TOO_MUCH;
    for (uint8_t *at = work->output + work->written, *end = at + length; at < end; at++)
        *at = *(at - distance);
    work->written += length;
    return NULL;
}

static const char *read_symbols(inflater *work)
{
    const char *problem = NULL;
    while (!problem && !is_past_the_end(work)) {
        heed_cancel(work);
        uint32_t symbol = take_symbol(work, &work->literals);
        if (symbol == DEFLATE_END)
            break;
        if (symbol > DEFLATE_END)
            problem = symbol < DEFLATE_SYMBOLS ? copy_match(work, symbol) : BAD_CODE;
        else if (work->written < work->size)
            work->output[work->written++] = (uint8_t)symbol;
        else
            problem = TOO_MUCH;
    }
    return problem;
}

static const char *read_stored(inflater *work)
{
    work->position = (work->position + 7) & ~(size_t)7;
    uint32_t length = take(work, 16), complement = take(work, 16);
    size_t start = work->position / 8;
    if (length + complement != 0xffff)
        return "its compressed data holds a block whose two lengths differ";
    if (start + length > work->stream.size)
        return CUT_SHORT;
    if (length > work->size - work->written)
        return TOO_MUCH;
    memcpy(work->output + work->written, work->stream.data + start, length);
    work->written += length;
    work->position += (size_t)8 * length;
    return NULL;
}

static const char *read_block(inflater *work)
{
    enum { STORED, FIXED, DYNAMIC };
    uint32_t kind = take(work, 2);
    if (kind == STORED)
        return read_stored(work);
    if (kind > DYNAMIC)
        return BAD_CODE;
    const char *problem = kind == FIXED ? use_fixed_tables(work) : read_tables(work);
    work->has_fixed_tables = kind == FIXED;
    return problem ? problem : read_symbols(work);
}

const char *inflate_zlib(context *ctx, bytes stream, uint8_t *into, size_t size, size_t *written)
{
    enum { DEFLATE_METHOD = 8, HAS_DICTIONARY = 32 };
    inflater *work = TEMP(ctx, inflater, 1);
    work->ctx = ctx;
    work->stream = stream;
    work->output = into;
    work->size = size;
    uint32_t method = take(work, 8), flags = take(work, 8);
    if (method % 16 != DEFLATE_METHOD || flags & HAS_DICTIONARY || (method << 8 | flags) % 31)
        return "its data is not compressed with zlib";
    for (bool last = false; !last;) {
        heed_cancel(work);
        last = take(work, 1);
        const char *problem = read_block(work);
        if (is_past_the_end(work))
            return CUT_SHORT;
        if (problem)
            return problem;
    }
    size_t end = (work->position + 7) / 8;
    if (written)
        size = *written = work->written;
    if (work->written < size || end + 4 > stream.size)
        return CUT_SHORT;
    return png_get_number(stream.data + end) == png_adler(1, into, size) ? NULL
                                                                         : "its compressed data fails its checksum";
}
