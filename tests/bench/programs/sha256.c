// The SHA-256 compression function of FIPS 180-4, in rolled loops.
#include "bench.h"

enum { ROUNDS = 64 };

static uint32_t rotate(uint32_t x, int by) { return x >> by | x << (32 - by); }

/// Any constants do for timing, so these are not the standard's.
static uint32_t constants[ROUNDS];

static void compress(uint32_t* hash, uint32_t* w) {
    for (int t = 16; t < ROUNDS; ++t) {
        const uint32_t s0 = rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ w[t - 15] >> 3;
        const uint32_t s1 = rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ w[t - 2] >> 10;
        w[t] = w[t - 16] + s0 + w[t - 7] + s1;
    }
    uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3], e = hash[4], f = hash[5], g = hash[6],
             h = hash[7];
    for (int t = 0; t < ROUNDS; ++t) {
        const uint32_t t1 =
            h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + constants[t] + w[t];
        const uint32_t t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
    }
    hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d, hash[4] += e, hash[5] += f, hash[6] += g,
        hash[7] += h;
}

uint32_t run(void) {
    uint32_t seed = 6, hash[8] = {0}, schedule[ROUNDS];
    for (int t = 0; t < ROUNDS; ++t) constants[t] = next_random(&seed);
    for (int block = 0; block < 900000; ++block) {
        for (int t = 0; t < 16; ++t) schedule[t] = next_random(&seed);
        compress(hash, schedule);
    }
    return hash[0];
}
