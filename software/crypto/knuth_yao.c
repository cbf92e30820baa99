#include "crypto/knuth_yao.h"

enum { ABREAST = 4 };  // Walks that share each level's loads.

void knuth_yao_init(KnuthYao* tree, const Distribution* distribution) {
    uint32_t above = 0;
    for (unsigned level = 0; level < KNUTH_YAO_LEVELS; level++) {
        const uint32_t plane = distribution_plane(distribution, level + 1, 0, 32);
        tree->levels[level] = (struct KnuthYaoLevel){plane ^ above, __builtin_popcount(plane)};
        above = plane;
    }
}

/// The position of the one in `plane` that has `above` ones above it: a binary search with masks for
/// branches.
static uint32_t position_of_one(uint32_t plane, uint32_t above) {
    static const uint32_t lower_halves[] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF};
    uint32_t ones[5] = {plane};  // In each field of 1, 2, 4, 8 and 16 bits.
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        ones[i + 1] = (ones[i] & lower_halves[i]) + (ones[i] >> (1U << i) & lower_halves[i]);

    uint32_t position = 0;
#pragma GCC unroll 5
    for (int i = 4; i >= 0; i--) {
        const uint32_t width = 1U << i, upper = ones[i] >> (position + width) & ((1U << width) - 1);
        const uint32_t is_upper = (uint32_t)((int32_t)(above - upper) >> 31);
        position += width & is_upper;
        above -= upper & ~is_upper;
    }
    return position;
}

void knuth_yao_sample(const KnuthYao* tree, int32_t* words, size_t count) {
    for (const int32_t* end = words + count; words < end; words += ABREAST) {
        // `place` is -1 less the walk's index among the inner nodes of its level. Once it has met a leaf it
        // stays at the number of leaves above that one, and `plane` at the leaves of that level.
        int32_t place[ABREAST];
        uint32_t plane[ABREAST], branches[ABREAST];
#pragma GCC unroll 4
        for (unsigned i = 0; i < ABREAST; i++) place[i] = -1, plane[i] = 0, branches[i] = ~(uint32_t)words[i];

        for (const struct KnuthYaoLevel* level = tree->levels; level < tree->levels + KNUTH_YAO_LEVELS;
             level++) {
#pragma GCC unroll 4
            for (unsigned i = 0; i < ABREAST; i++) {
                const int32_t walking = place[i] >> 31;
                branches[i] <<= 1;
                place[i] += (place[i] + (int32_t)(branches[i] >> 31) + level->leaves) & walking;
                plane[i] ^= level->change & (uint32_t)walking;
            }
        }
#pragma GCC unroll 4
        for (unsigned i = 0; i < ABREAST; i++) {
            // A walk that passes the last level gives 0.
            const int32_t magnitude =
                (int32_t)position_of_one(plane[i], (uint32_t)place[i]) & ~(place[i] >> 31);
            const int32_t negative = words[i] >> 31;
            words[i] = (magnitude ^ negative) - negative;
        }
    }
}
