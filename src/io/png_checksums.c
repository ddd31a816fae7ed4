#include "io/png_parts.h"

#include <string.h>

enum { ADLER_MODULUS = 65521 };

const png_crc_tables *png_crc_prepare(context *ctx)
{
    png_crc_tables *tables = TEMP(ctx, png_crc_tables, 1);
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (uint32_t bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320U : 0);
        tables->of[0][byte] = crc;
    }
    /* Table n gives a byte's effect after n more zero bytes. */
    for (uint32_t n = 1; n < COUNT_OF(tables->of); n++)
        for (uint32_t byte = 0; byte < 256; byte++)
            tables->of[n][byte] = tables->of[n - 1][byte] >> 8 ^ tables->of[0][tables->of[n - 1][byte] & 255];
    return tables;
}

uint32_t png_crc(const png_crc_tables *tables, const uint8_t *data, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (; size >= 16; size -= 16, data += 16) {
        uint32_t next = 0;
#pragma GCC unroll 12
        for (uint32_t i = 4; i < 16; i++)
            next ^= tables->of[15 - i][data[i]];
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++)
            next ^= tables->of[15 - i][(crc >> 8 * i ^ data[i]) & 255];
        crc = next;
    }
    for (size_t i = 0; i < size; i++)
        crc = crc >> 8 ^ tables->of[0][(crc ^ data[i]) & 255];
    return ~crc;
}

typedef uint16_t eight_shorts __attribute__((vector_size(16)));

uint32_t png_adler(uint32_t adler, const uint8_t *data, size_t size)
{
    enum { STEPS = 22, BLOCK = 16 * STEPS }; /* the most for which a sum of sums of bytes fits 16 bits */
    const uint16_t one = 1;
    const uint32_t low_place = *(const uint8_t *)&one ? 0 : 1; /* of a short's low byte in memory */
    uint64_t sum = adler & 0xffff, sum_of_sums = adler >> 16;
    for (; size >= BLOCK; size -= BLOCK) {
        eight_shorts low = {0}, high = {0}, low_sums = {0}, high_sums = {0};
        for (uint32_t step = 0; step < STEPS; step++, data += 16) {
            eight_shorts pairs;
            memcpy(&pairs, data, sizeof pairs);
            low += pairs & 255;
            high += pairs >> 8;
            low_sums += low;
            high_sums += high;
        }
        sum_of_sums += BLOCK * sum;
        for (uint32_t lane = 0; lane < 8; lane++) {
            sum += (uint32_t)low[lane] + high[lane];
            sum_of_sums += 16U * (low_sums[lane] + high_sums[lane]) - (2 * lane + low_place) * low[lane] -
                           (2 * lane + 1 - low_place) * high[lane];
        }
        sum %= ADLER_MODULUS;
    }
    for (size_t i = 0; i < size; i++) {
        sum += data[i];
        sum_of_sums += sum;
    }
    return (uint32_t)(sum_of_sums % ADLER_MODULUS << 16 | sum % ADLER_MODULUS);
}

uint32_t png_adler_join(uint32_t first, uint32_t second, size_t second_size)
{
    uint64_t carried = (first & 0xffff) + ADLER_MODULUS - 1;
    uint64_t sum = carried + (second & 0xffff), sum_of_sums = (first >> 16) + (second >> 16) + carried * second_size;
    return (uint32_t)(sum_of_sums % ADLER_MODULUS << 16 | sum % ADLER_MODULUS);
}
