// Ring-LWE encryption with Gaussian noise at the parameters that LEIA's paper measures, as docs/schemes.md
// specifies it.
#include "schemes/lpr.h"

enum { Q = 7681, Q_BITS = 13, POLY_BYTES = 256 * Q_BITS / 8 };

/// For sigma = 11.32 / sqrt(2 pi), from `tools/gaussian_table.py 4.516026614144218 31`.
static const uint32_t probabilities[] = {
    0x169D6638, 0x2C226120, 0x29013734, 0x24462FB2, 0x1E8DC970, 0x188110F2, 0x12B64288, 0x0D9AEBB4,
    0x096B3374, 0x06356208, 0x03E58974, 0x02541F16, 0x01533130, 0x00B7C3C4, 0x005ECB6E, 0x002E8F4C,
    0x0015C634, 0x0009B21A, 0x00041C5A, 0x0001A8D2, 0x0000A34A, 0x00003BC2, 0x000014D2, 0x000006E8,
    0x0000022E, 0x000000A8, 0x00000030, 0x0000000C, 0x00000002,
};
static const Distribution gaussian = {probabilities, sizeof probabilities / sizeof *probabilities, 31};

static void noise(Engines* engines, unsigned count, const uint8_t* seed) {
    RING(&engines->ring, gaussian, 0, count, seed);
}

const Scheme ring_lwe_schemes[] = {
    {"ring-lwe",
     &lpr_cpa_operations,
     &(const RingSpec){Q, {.prime = Q, .root = 62, .log_degree = 8}, &gaussian},
     {.keygen_coins = SEED_BYTES,
      .public_key = POLY_BYTES + SEED_BYTES,
      .secret_key = POLY_BYTES,
      .ciphertext = 2 * POLY_BYTES},
     &(const LprLevel){DIVISOR(Q, 12), Q_BITS, Q_BITS, 128, false, noise}},
    {0}};
