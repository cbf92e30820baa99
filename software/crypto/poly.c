// Each loop handles 32 fields, which fill whole words, and is compiled once for each width.
#include "crypto/poly.h"

#define FOR_EACH_WIDTH(CASE) CASE(1) CASE(3) CASE(4) CASE(6) CASE(10) CASE(13)

ALWAYS_INLINE void unpack(int32_t* restrict out, const Word* restrict in, unsigned width) {
    for (const int32_t* end = out + POLY_DEGREE; out < end; out += 32, in += width) {
#pragma GCC unroll 32
        for (unsigned i = 0; i < 32; i++) out[i] = (int32_t)packed_field(in, i, width);
    }
}

void poly_unpack(Poly* poly, const uint8_t* bytes, unsigned width) {
#define UNPACK(WIDTH) \
    case WIDTH: unpack(poly->at, (const Word*)bytes, WIDTH); break;
    switch (width) {
        FOR_EACH_WIDTH(UNPACK)
        default: __builtin_trap();
    }
}

ALWAYS_INLINE void pack(Word* out, const int32_t* in, unsigned width, int32_t offset, unsigned shift) {
    for (const int32_t* end = in + POLY_DEGREE; in < end; in += 32, out += width) {
        uint32_t pending = 0;
#pragma GCC unroll 32
        for (unsigned i = 0; i < 32; i++)
            pending = pack_field(out, i, width, (uint32_t)(in[i] + offset) >> shift, pending);
    }
}

void poly_pack(uint8_t* bytes, const Poly* poly, unsigned width, int32_t offset, unsigned shift) {
#define PACK(WIDTH) \
    case WIDTH: pack((Word*)bytes, poly->at, WIDTH, offset, shift); break;
    switch (width) {
        FOR_EACH_WIDTH(PACK)
        default: __builtin_trap();
    }
}

/// Counts the ones of four eta-bit fields, which make two coefficients, side by side in one register.
ALWAYS_INLINE void sample_binomial(int32_t* out, const Word* in, unsigned eta) {
    const uint32_t lowest_bits = 1 | 1U << eta | 1U << 2 * eta | 1U << 3 * eta, mask = (1U << eta) - 1;
    for (const int32_t* end = out + POLY_DEGREE; out < end; out += 16, in += eta) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++) {
            const uint32_t bits = packed_field(in, i, 4 * eta);
            uint32_t ones = 0;
#pragma GCC unroll 5
            for (unsigned j = 0; j < eta; j++) ones += bits >> j & lowest_bits;
            out[2 * i] = (int32_t)(ones & mask) - (int32_t)(ones >> eta & mask);
            out[2 * i + 1] = (int32_t)(ones >> 2 * eta & mask) - (int32_t)(ones >> 3 * eta);
        }
    }
}

void poly_sample_binomial(Poly* poly, const uint8_t* bytes, unsigned eta) {
    switch (eta) {
        case 3: sample_binomial(poly->at, (const Word*)bytes, 3); break;
        case 4: sample_binomial(poly->at, (const Word*)bytes, 4); break;
        case 5: sample_binomial(poly->at, (const Word*)bytes, 5); break;
        default: __builtin_trap();
    }
}
