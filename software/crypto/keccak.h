// The permutation Keccak-f[1600] of FIPS 202, arranged for a 32-bit core with no rotate and no and-not.
#pragma once

#include <stdint.h>

enum { KECCAK_LANES = 25 };

typedef struct {
    uint32_t low, high;
} KeccakLane;

typedef struct {
    KeccakLane lanes[KECCAK_LANES];  ///< The state: lane (x, y) is at x + 5y.
    KeccakLane
        scratch[KECCAK_LANES];  ///< The state after odd rounds. It is here so that one wipe clears both.
} Keccak;

void keccak_permute(Keccak* keccak);
