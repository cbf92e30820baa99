// The three parameter sets of round-3 Saber, and the layout of their keys.
#pragma once

#include "crypto/packing.h"
#include "schemes/scheme.h"

enum {
    SABER_DEGREE = 256,
    SABER_Q_BITS = 13,
    SABER_P_BITS = 10,
    SABER_MAX_RANK = 4,
    SABER_MAX_NOISE_BYTES = 768,
    SABER_MAX_CIPHERTEXT_BYTES = 1472,
};

typedef struct {
    unsigned rank;    ///< l
    unsigned eta;     ///< mu / 2: a secret coefficient is from -eta to eta.
    unsigned t_bits;  ///< epsilon_T, the width of c_m.
    size_t noise_bytes;
    size_t matrix_bytes;
    size_t vector_bytes;      ///< A rounded vector, with which a public key and a ciphertext both begin.
    size_t public_key_bytes;  ///< The vector b, then the matrix's seed.
    size_t ciphertext_bytes;  ///< The vector b', then c_m.
    size_t secret_bytes;      ///< The secret vector, at 13 bits a coefficient.
} SaberLevel;

/// NULL for a scheme that is not one of Saber's.
const SaberLevel* saber_level_of(const Scheme* scheme);
