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
