// The three parameter sets of round-3 Saber, and the layout of their keys.
#pragma once

#include "crypto/poly.h"

enum {
    SABER_Q_BITS = 13,
    SABER_P_BITS = 10,
    SABER_SEED_BYTES = 32,  ///< Also the size of the message, of each hash, of z and of the shared secret.
    SABER_MAX_RANK = 4,
    SABER_MAX_NOISE_BYTES = 768,
    SABER_MAX_CIPHERTEXT_BYTES = 1472,
};

typedef struct {
    const char* name;
    unsigned rank;    ///< l
    unsigned eta;     ///< mu / 2: a secret coefficient is from -eta to eta.
    unsigned t_bits;  ///< epsilon_T, the width of c_m.
    size_t noise_bytes;
    size_t matrix_bytes;
    size_t vector_bytes;      ///< A rounded vector, with which a public key and a ciphertext both begin.
    size_t public_key_bytes;  ///< The vector b, then the matrix's seed.
    size_t ciphertext_bytes;  ///< The vector b', then c_m.
    size_t secret_bytes;      ///< The secret vector, at 13 bits a coefficient.
    size_t secret_key_bytes;  ///< The secret vector, the public key, its hash, then z.
} SaberLevel;

/// `lightsaber`, `saber` or `firesaber`; otherwise NULL.
const SaberLevel* saber_level_named(const char* name);
