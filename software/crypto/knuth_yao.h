// Knuth-Yao sampling on the core. It takes constant time, so every walk goes down the whole tree.
#pragma once

#include "crypto/distribution.h"
#include "runtime/memory.h"

enum { KNUTH_YAO_LEVELS = 31 };

typedef struct {
    struct KnuthYaoLevel {
        uint32_t change;  ///< Its leaves, XORed with those of the level above.
        int32_t leaves;   ///< How many it has.
    } levels[KNUTH_YAO_LEVELS];
} KnuthYao;

/// The distribution has KNUTH_YAO_LEVELS bits, and at most 32 magnitudes.
void knuth_yao_init(KnuthYao* tree, const Distribution* distribution);

/// Replaces each random word by a sample. From the top, its bits are the sign and then a branch for each
/// level. `count` is a multiple of four.
void knuth_yao_sample(const KnuthYao* tree, int32_t* words, size_t count);
