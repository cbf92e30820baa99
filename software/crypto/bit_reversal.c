#include "crypto/bit_reversal.h"

typedef uint16_t __attribute__((may_alias)) Halfword;

ALWAYS_INLINE unsigned reverse_five(unsigned x) {
    return (x & 1) << 4 | (x & 2) << 2 | (x & 4) | (x & 8) >> 2 | (x & 16) >> 4;
}

/// The low five bits of an index become the top five, at offsets that are constants.
ALWAYS_INLINE void reverse(void* out, const void* in, unsigned log_count, bool words) {
    const unsigned rows = 1U << (log_count - 5);
    for (unsigned row = 0; row < rows; row++) {
        const unsigned column = reverse_five(row) >> (10 - log_count);
        Word* to_words = (Word*)out + column;
        Halfword* to_halfwords = (Halfword*)out + column;
#pragma GCC unroll 32
        for (unsigned i = 0; i < 32; i++) {
            if (words) {
                to_words[reverse_five(i) * rows] = ((const Word*)in + 32 * row)[i];
            } else {
                to_halfwords[reverse_five(i) * rows] = ((const Halfword*)in + 32 * row)[i];
            }
        }
    }
}

void bit_reverse_words(int32_t* out, const int32_t* in, unsigned log_count) {
    log_count == 9 ? reverse(out, in, 9, true) : reverse(out, in, 10, true);
}

void bit_reverse_halfwords(uint8_t* out, const uint8_t* in, unsigned log_count) {
    log_count == 9 ? reverse(out, in, 9, false) : reverse(out, in, 10, false);
}
