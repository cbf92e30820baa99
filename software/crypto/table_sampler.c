#include "crypto/table_sampler.h"

enum { ABREAST = 8 };  // Samples that share each load of a bound.

bool table_sampler_init(TableSampler* table, const Distribution* distribution) {
    if (distribution->bits > TABLE_SAMPLER_BITS || distribution->count - 1 >= TABLE_SAMPLER_MAGNITUDES)
        return false;
    table->count = distribution->count;
    for (uint32_t k = 0, sum = 0; k < table->count; k++)
        table->bounds[k] = sum += distribution->probabilities[k] >> 1;
    return true;
}

void table_sample(const TableSampler* table, int32_t* words, size_t count) {
    const unsigned largest = table->count - 1;
    for (const int32_t* end = words + count; words < end; words += ABREAST) {
        uint32_t fraction[ABREAST], magnitude[ABREAST];
#pragma GCC unroll 8
        for (unsigned i = 0; i < ABREAST; i++) fraction[i] = words[i] & INT32_MAX, magnitude[i] = largest;
#pragma GCC unroll 4
        for (const uint32_t* bound = table->bounds; bound < table->bounds + largest; bound++) {
#pragma GCC unroll 8
            for (unsigned i = 0; i < ABREAST; i++) magnitude[i] -= fraction[i] < *bound;
        }
#pragma GCC unroll 8
        for (unsigned i = 0; i < ABREAST; i++) {
            const int32_t negative = words[i] >> 31;
            words[i] = ((int32_t)magnitude[i] ^ negative) - negative;
        }
    }
}
