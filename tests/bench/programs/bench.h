// What the benchmark programs share. Each defines `run`, whose result is printed as its checksum.
#pragma once

#include <stdint.h>

uint32_t run(void);

/// Marsaglia's xorshift generator.
static inline uint32_t next_random(uint32_t* state) {
    uint32_t x = *state;
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
    return *state = x;
}

/// Folds a value into a checksum, as FNV-1a does with a byte.
static inline uint32_t mix(uint32_t checksum, uint32_t value) {
    return (checksum ^ value) * 16777619U + (checksum >> 15);
}
