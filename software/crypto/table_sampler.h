// Sampling on the core from a table of cumulative probabilities. Every sample is compared with every entry,
// so it takes constant time.
#pragma once

#include <stdbool.h>

#include "crypto/distribution.h"
#include "runtime/memory.h"

enum { TABLE_SAMPLER_BITS = 31, TABLE_SAMPLER_MAGNITUDES = 256 };

typedef struct {
    unsigned count;
    uint32_t bounds[TABLE_SAMPLER_MAGNITUDES];  ///< Entry k is the probability of a magnitude up to k.
} TableSampler;

/// False if the distribution has more bits or magnitudes than the table.
bool table_sampler_init(TableSampler* table, const Distribution* distribution);

/// Replaces each random word by a sample. Its top bit is the sign, and the magnitude is the number of bounds
/// but the last that the rest reaches. `count` is a multiple of eight.
void table_sample(const TableSampler* table, int32_t* words, size_t count);
