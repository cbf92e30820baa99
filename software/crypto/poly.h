// Polynomials of 256 coefficients, and their little-endian bit strings. All byte strings are word-aligned.
#pragma once

#include "runtime/memory.h"

enum { POLY_DEGREE = 256 };

typedef struct {
    int32_t at[POLY_DEGREE];
} Poly;

/// The size of a polynomial packed at `width` bits a coefficient.
static inline size_t poly_bytes(unsigned width) { return POLY_DEGREE / 8 * width; }

/// Field number `index` of a string of `width`-bit fields. It takes two to five instructions if both are
/// constant.
ALWAYS_INLINE uint32_t packed_field(const Word* words, unsigned index, unsigned width) {
    const unsigned word = index * width / 32, shift = index * width % 32;
    if (shift + width <= 32) return words[word] << (32 - shift - width) >> (32 - width);
    return words[word] >> shift | words[word + 1] << (64 - shift - width) >> (64 - shift - width)
                                                                                 << (32 - shift);
}

/// The reverse, for fields 0 to 31 in turn. Takes and returns the bits that do not yet fill a word.
ALWAYS_INLINE uint32_t pack_field(Word* words, unsigned index, unsigned width, uint32_t value,
                                  uint32_t pending) {
    const uint32_t field = value & ((1U << width) - 1);
    const unsigned shift = index * width % 32;
    if (shift + width < 32) return pending | field << shift;
    words[index * width / 32] = pending | field << shift;
    return shift + width == 32 ? 0 : field >> (32 - shift);
}

/// `width` is 1, 3, 4, 6, 10 or 13.
void poly_unpack(Poly* poly, const uint8_t* bytes, unsigned width);

/// Packs the low `width` bits of (coefficient + offset) >> shift. The widths are those of poly_unpack.
void poly_pack(uint8_t* bytes, const Poly* poly, unsigned width, int32_t offset, unsigned shift);

/// The centred binomial distribution: from 2 eta bits, the ones in the first half less those in the second.
/// `eta` is 3, 4 or 5.
void poly_sample_binomial(Poly* poly, const uint8_t* bytes, unsigned eta);
