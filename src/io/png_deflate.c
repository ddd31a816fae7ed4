/* A deflate writer for filtered pixels: a Huffman code for the bytes, and runs of zeros. Searching for other matches
 * would take most of the time and gains next to nothing on noisy textures. */
#include "base/sort.h"
#include "io/png_parts.h"

#include <string.h>

enum {
    LONGEST_CODE = 14, /* so that four codes and seven waiting bits fit one word */
    LEAST_RUN = 16,
    WORD = 8,
};

static uint32_t reversed(uint32_t code, uint32_t length)
{
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    code = (code & 0x00ff) << 8 | code >> 8;
    return code >> (16 - length);
}

void deflate_assign_codes(const uint8_t *lengths, uint32_t count, uint16_t *codes)
{
    uint32_t counts[16] = {0}, next[16] = {0};
    for (uint32_t i = 0; i < count; i++)
        counts[lengths[i]]++;
    for (uint32_t length = 2; length < 16; length++)
        next[length] = 2 * (next[length - 1] + counts[length - 1]);
    for (uint32_t i = 0; i < count; i++)
        codes[i] = lengths[i] ? (uint16_t)reversed(next[lengths[i]]++, lengths[i]) : 0;
}

static inline bool is_zero_word(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word == 0;
}

/* How many zeros, in whole words, to write as one zero and a match; 0 if too few start here. */
static inline uint32_t run_at(const uint8_t *at, const uint8_t *end)
{
    uint64_t words[2];
    if (end - at < LEAST_RUN)
        return 0;
    memcpy(words, at, sizeof words);
    if (words[0] | words[1])
        return 0;
    uint32_t run = LEAST_RUN;
    while (run + WORD <= DEFLATE_LONGEST_MATCH && end - at >= run + WORD && is_zero_word(at + run))
        run += WORD;
    return run;
}

typedef struct match {
    uint32_t symbol, extra, extra_bits;
} match;

/* For lengths from 11 to 257. */
static match match_of(uint32_t length)
{
    uint32_t above = length - 3, extra_bits = 29 - (uint32_t)__builtin_clz(above);
    return (match){DEFLATE_FIRST_LENGTH + 4 * extra_bits + (above >> extra_bits), above & ((1U << extra_bits) - 1),
                   extra_bits};
}

void deflate_count(deflate_tally *tally, const uint8_t *data, size_t size)
{
    const uint8_t *end = data + size;
    while (end - data >= WORD) {
        uint32_t run = run_at(data, end);
        if (run) {
            tally->counts[0][0]++;
            tally->counts[0][match_of(run - 1).symbol]++;
            data += run;
            continue;
        }
#pragma GCC unroll 8
        for (uint32_t i = 0; i < WORD; i++)
            tally->counts[i % 4][data[i]]++;
        data += WORD;
    }
    for (; data < end; data++)
        tally->counts[0][*data]++;
}

/* Huffman's method with two queues, over weights in rising order. Gives the greatest length. */
static uint32_t huffman_lengths(const uint32_t *counts, const uint32_t *order, uint32_t least, uint8_t *lengths)
{
    enum { NODES = 2 * DEFLATE_SYMBOLS - 1 };
    uint32_t weights[NODES], parents[NODES], depths[NODES], leaf = 0, branch = DEFLATE_SYMBOLS;
    for (uint32_t i = 0; i < DEFLATE_SYMBOLS; i++)
        weights[i] = counts[order[i]] > least ? counts[order[i]] : least;
    for (uint32_t node = DEFLATE_SYMBOLS; node < NODES; node++) {
        weights[node] = 0;
        for (uint32_t i = 0; i < 2; i++) {
            bool from_leaves = leaf < DEFLATE_SYMBOLS && (branch == node || weights[leaf] <= weights[branch]);
            uint32_t child = from_leaves ? leaf++ : branch++;
            weights[node] += weights[child];
            parents[child] = node;
        }
    }
    depths[NODES - 1] = 0;
    for (uint32_t node = NODES - 1; node-- > 0;)
        depths[node] = depths[parents[node]] + 1;
    for (uint32_t i = 0; i < DEFLATE_SYMBOLS; i++)
        lengths[order[i]] = (uint8_t)depths[i];
    return depths[0];
}

deflate_code deflate_fit_code(context *ctx, const deflate_tally *tally)
{
    uint32_t counts[DEFLATE_SYMBOLS], total = 0;
    float keys[DEFLATE_SYMBOLS];
    for (uint32_t i = 0; i < DEFLATE_SYMBOLS; i++) {
        counts[i] = tally->counts[0][i] + tally->counts[1][i] + tally->counts[2][i] + tally->counts[3][i];
        keys[i] = (float)counts[i];
        total += counts[i];
    }
    const uint32_t *order = sort_order(ctx, keys, DEFLATE_SYMBOLS);
    deflate_code code = {0};
    /* Raising the rarest symbols' weights shortens the longest code. */
    uint32_t least = (total >> LONGEST_CODE) + 1;
    while (huffman_lengths(counts, order, least, code.lengths) > LONGEST_CODE)
        least += least / 2 + 1;
    deflate_assign_codes(code.lengths, DEFLATE_SYMBOLS, code.codes);
    for (uint32_t i = 0; i < DEFLATE_SYMBOLS; i++)
        code.tally_bits += (uint64_t)counts[i] * code.lengths[i];
    return code;
}

size_t deflate_room(size_t size)
{
    enum { FRAME = 256 };
    return size * LONGEST_CODE / 8 + FRAME;
}

static inline void put(bit_writer *out, uint64_t bits, uint32_t count)
{
    out->bits |= bits << out->count;
    out->count += count;
}

/* Stores a whole word and keeps the odd bits, which is quicker than asking how many bytes are ready. */
static inline void flush(bit_writer *out)
{
    uint64_t word = out->bits;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    memcpy(out->at, &word, sizeof word);
    out->at += out->count / 8;
    out->bits >>= out->count & ~7U;
    out->count %= 8;
}

static inline void put_symbol(bit_writer *out, const deflate_code *code, uint32_t symbol)
{
    put(out, code->codes[symbol], code->lengths[symbol]);
}

static inline void put_four(bit_writer *out, const deflate_code *code, const uint8_t *data)
{
    bit_writer four = {0};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; i++)
        put_symbol(&four, code, data[i]);
    put(out, four.bits, four.count);
    flush(out);
}

bit_writer deflate_begin_block(uint8_t *to, const deflate_code *code)
{
    enum { DYNAMIC = 2, DISTANCES = 2, LENGTH_CODES = 19 };
    bit_writer out = {0};
    out.at = to;
    put(&out, DYNAMIC << 1, 3);
    put(&out, DEFLATE_SYMBOLS - DEFLATE_FIRST_LENGTH, 5);
    put(&out, DISTANCES - 1, 5);
    put(&out, LENGTH_CODES - 4, 4);
    /* Lengths are written as plain four-bit numbers, with no repeats. */
    for (uint32_t i = 0; i < LENGTH_CODES; i++) {
        put(&out, DEFLATE_LENGTH_ORDER[i] < 16 ? 4 : 0, 3);
        flush(&out);
    }
    for (uint32_t i = 0; i < DEFLATE_SYMBOLS + DISTANCES; i++) {
        put(&out, reversed(i < DEFLATE_SYMBOLS ? code->lengths[i] : 1, 4), 4);
        flush(&out);
    }
    return out;
}

void deflate_write(bit_writer *out, const deflate_code *code, const uint8_t *data, size_t size)
{
    bit_writer own = *out; /* a copy stays in registers */
    const uint8_t *end = data + size;
    while (end - data >= WORD) {
        uint32_t run = run_at(data, end);
        if (run) {
            match repeat = match_of(run - 1);
            put_symbol(&own, code, 0);
            put_symbol(&own, code, repeat.symbol);
            put(&own, repeat.extra, repeat.extra_bits + 1); /* and a zero bit: the code for distance 1 */
            flush(&own);
            data += run;
        } else {
            put_four(&own, code, data);
            put_four(&own, code, data + 4);
            data += WORD;
        }
    }
    for (; data < end; data++) {
        put_symbol(&own, code, *data);
        flush(&own);
    }
    *out = own;
}

uint8_t *deflate_end_block(bit_writer *out, const deflate_code *code)
{
    /* An empty stored block: three zero bits, zeros up to a whole byte, then its length and the length's complement. */
    put_symbol(out, code, DEFLATE_END);
    out->count = (out->count + 3 + 7) & ~7U;
    put(out, 0xffff0000U, 32);
    flush(out);
    return out->at;
}
