// The Keccak-f[1600] permutation of FIPS 202, each round unrolled: long blocks that use every register.
#include "bench.h"

enum { ROUNDS = 24 };

static const int rotations[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                  25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
static uint64_t round_constants[ROUNDS];

static inline uint64_t rotate(uint64_t lane, int by) { return lane << by | lane >> (-by & 63); }

static void permute(uint64_t* lanes) {
    for (int round = 0; round < ROUNDS; ++round) {
        uint64_t parity[5] = {0}, moved[25];
#pragma GCC unroll 25
        for (int i = 0; i < 25; ++i) parity[i % 5] ^= lanes[i];
#pragma GCC unroll 25
        for (int i = 0; i < 25; ++i) {
            const int x = i % 5, y = i / 5;
            const uint64_t lane = lanes[i] ^ parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
            moved[y + 5 * ((2 * x + 3 * y) % 5)] = rotate(lane, rotations[i]);
        }
#pragma GCC unroll 25
        for (int i = 0; i < 25; ++i) {
            const int row = i - i % 5;
            lanes[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
        }
        lanes[0] ^= round_constants[round];
    }
}

uint32_t run(void) {
    for (unsigned bit = 0, lfsr = 1; bit < 7 * ROUNDS; ++bit, lfsr = (lfsr << 1) ^ (lfsr >> 7) * 0x171) {
        round_constants[bit / 7] |= (uint64_t)(lfsr & 1) << ((1 << bit % 7) - 1);
    }
    uint64_t lanes[25] = {0};
    uint32_t checksum = 0;
    for (int block = 0; block < 80000; ++block) {
        permute(lanes);
        checksum = mix(checksum, (uint32_t)lanes[block % 21]);
    }
    return checksum;
}
