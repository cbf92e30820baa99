// A distribution over the integers that is symmetric about zero, such as a discrete Gaussian.
#pragma once

#include <stdint.h>

typedef struct {
    /// The probability of each magnitude from 0, both signs together. Each is a binary fraction of as many
    /// words as hold `bits`, the most significant first.
    const uint32_t* probabilities;
    unsigned count;
    unsigned bits;
} Distribution;

/// The Knuth-Yao tree's leaves at a level, from 1, for up to 32 magnitudes from `first`: bit k is that of the
/// probability of `first` + k.
static inline uint32_t distribution_plane(const Distribution* distribution, unsigned level, unsigned first,
                                          unsigned count) {
    const unsigned words = (distribution->bits + 31) / 32;
    const uint32_t* word = distribution->probabilities + first * words + (level - 1) / 32;
    uint32_t plane = 0;
    for (unsigned k = 0; k < count && first + k < distribution->count; k++, word += words)
        plane |= (*word >> (31 - (level - 1) % 32) & 1) << k;
    return plane;
}
