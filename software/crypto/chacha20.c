#include "crypto/chacha20.h"

ALWAYS_INLINE void mix(uint32_t* sum, uint32_t term, uint32_t* rotated, unsigned bits) {
    *sum += term;
    *rotated ^= *sum;
    *rotated = *rotated << bits | *rotated >> (32 - bits);
}

void chacha20_block(Word* out, const Word* key, uint32_t counter, const Word* nonce) {
    static const WORD_ALIGNED char constants[] = "expand 32-byte k";
    uint32_t x[CHACHA20_BLOCK_WORDS];
#pragma GCC unroll 16
    for (unsigned i = 0; i < CHACHA20_BLOCK_WORDS; i++) {
        out[i] = x[i] = i < 4     ? ((const Word*)constants)[i]
                        : i < 12  ? key[i - 4]
                        : i == 12 ? counter
                                  : nonce[i - 13];
    }
    for (unsigned double_round = 0; double_round < 10; double_round++) {
#pragma GCC unroll 8
        for (unsigned quarter = 0; quarter < 8; quarter++) {
            const unsigned a = quarter % 4, slant = quarter / 4;  // Four columns, then four diagonals.
            const unsigned b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
            mix(&x[a], x[b], &x[d], 16);
            mix(&x[c], x[d], &x[b], 12);
            mix(&x[a], x[b], &x[d], 8);
            mix(&x[c], x[d], &x[b], 7);
        }
    }
#pragma GCC unroll 16
    for (unsigned i = 0; i < CHACHA20_BLOCK_WORDS; i++) out[i] += x[i];
}
