#include "io/sha256.h"

#include <string.h>

#ifdef SINEW_HAS_AVX2
#include <cpuid.h>
#include <immintrin.h>
#endif

enum { BLOCK = 64, BYTES_BETWEEN_CANCELS = 1 << 20 };

/* The fractions of the cube roots of the first 64 primes. */
static const uint32_t round_keys[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t x, int by)
{
    return x >> by | x << (32 - by);
}

static void absorb(uint32_t state[8], const uint8_t *block)
{
    uint32_t words[64];
    for (int i = 0; i < 16; i++, block += 4)
        words[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 | block[3];
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
#pragma GCC unroll 64
    for (int i = 0; i < 64; i++) {
        if (i >= 16) {
            uint32_t far = words[i - 15], near = words[i - 2];
            words[i] = words[i - 16] + (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) + words[i - 7] +
                       (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
        }
        uint32_t first =
            h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (g ^ (e & (f ^ g))) + round_keys[i] + words[i];
        uint32_t second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (b ^ ((a ^ b) & (b ^ c)));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    const uint32_t mixed[8] = {a, b, c, d, e, f, g, h};
    for (int i = 0; i < 8; i++)
        state[i] += mixed[i];
}

#ifdef SINEW_HAS_AVX2
/* Six times as quick, which keeps the hash of a GLB to 1 % of its build. The state is held as ABEF and CDGH. */
__attribute__((target("sha,ssse3"))) static void absorb_in_hardware(uint32_t state[8], const uint8_t *block)
{
    const __m128i big_endian = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
    __m128i low = _mm_shuffle_epi32(_mm_loadu_si128((const __m128i *)state), 0x1b);
    __m128i high = _mm_shuffle_epi32(_mm_loadu_si128((const __m128i *)state + 1), 0x1b);
    const __m128i first_abef = _mm_unpackhi_epi64(high, low), first_cdgh = _mm_unpacklo_epi64(high, low);
    __m128i abef = first_abef, cdgh = first_cdgh, words[16];
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++) {
        words[i] = i < 4 ? _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)block + i), big_endian)
                         : _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(words[i - 4], words[i - 3]),
                                                              _mm_alignr_epi8(words[i - 1], words[i - 2], 4)),
                                                words[i - 1]);
        __m128i keyed = _mm_add_epi32(words[i], _mm_loadu_si128((const __m128i *)round_keys + i));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, keyed);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(keyed, 0x0e));
    }
    abef = _mm_add_epi32(abef, first_abef);
    cdgh = _mm_add_epi32(cdgh, first_cdgh);
    _mm_storeu_si128((__m128i *)state, _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1b));
    _mm_storeu_si128((__m128i *)state + 1, _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1b));
}
#endif

typedef void (*absorber)(uint32_t state[8], const uint8_t *block);

static absorber choose_absorber(const context *ctx)
{
#ifdef SINEW_HAS_AVX2
    unsigned a, b, c, d;
    if (ctx->vectors != SINEW_VECTORS_PORTABLE && __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_SHA)
        return absorb_in_hardware;
#endif
    (void)ctx;
    return absorb;
}

const char *sha256_text(context *ctx, bytes data)
{
    uint32_t state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                         0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    size_t rest = data.size % BLOCK, whole = data.size - rest, padded = rest < BLOCK - 8 ? BLOCK : 2 * BLOCK;
    absorber quickest = choose_absorber(ctx);
    for (size_t at = 0; at < whole; at += BLOCK) {
        if (at % BYTES_BETWEEN_CANCELS == 0)
            context_heed_cancel(ctx);
        quickest(state, data.data + at);
    }
    uint8_t tail[2 * BLOCK] = {0};
    if (rest)
        memcpy(tail, data.data + whole, rest);
    tail[rest] = 0x80;
    for (size_t i = 0; i < 8; i++)
        tail[padded - 1 - i] = (uint8_t)((uint64_t)data.size * 8 >> 8 * i);
    for (size_t at = 0; at < padded; at += BLOCK)
        absorb(state, tail + at);
    char *text = NEW(ctx, char, 65);
    for (int i = 0; i < 64; i++)
        text[i] = "0123456789abcdef"[state[i / 8] >> (28 - 4 * (i % 8)) & 15];
    return text;
}
