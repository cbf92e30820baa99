// The coprocessor's programs for the Saber KEM, and where their inputs and outputs lie in its data memory.
#pragma once

#include "drivers/saber.h"
#include "schemes/saber_level.h"

/// Word addresses, the same at every level. FireSaber's matrix fills everything from MATRIX up to RHO, so it
/// overwrites whatever else lies between them.
enum {
    SABER_AT_PRODUCTS = 0,    ///< The rows of A s, then the ciphertext made from them.
    SABER_AT_MATRIX = 64,     ///< Before it is expanded: the noise, or an unpacked vector.
    SABER_AT_PUBLIC = 448,    ///< Nothing secret ever lies from here up to RHO.
    SABER_AT_RECEIVED = 544,  ///< The ciphertext to decapsulate.
    SABER_AT_RHO = 896,       ///< The matrix's seed: the end of the public key, whose vector lies just below.
    SABER_AT_MESSAGE = 900,   ///< m, or the coins that it or the secret comes from.
    SABER_AT_KEY_HASH = 904,
    SABER_AT_Z = 908,
    SABER_AT_SECRET = 912,  ///< s, as four-bit sign and magnitude.
    SABER_AT_PRE_KEY = 976,
    SABER_AT_NOISE_SEED = 980,  ///< Later the hash of the ciphertext.
    SABER_AT_C_M = 984,
    SABER_AT_SHARED_SECRET = 1008,
};

typedef struct {
    const SaberLevel* level;
    unsigned public_key;  ///< The word at which the public key starts.
    unsigned ciphertext;  ///< The word at which encapsulation leaves its ciphertext.
    SaberProgram keygen, encaps, decaps;
    /// If the matrix overwrites the received ciphertext, `decaps` stops after re-encrypting; the host loads
    /// the ciphertext again and runs `decaps_rest`.
    bool decaps_is_split;
    SaberProgram decaps_rest;
} SaberPrograms;

/// Each program ends by overwriting its secrets, other than its outputs: keygen's s, and the shared secret.
void saber_programs_build(SaberPrograms* programs, const SaberLevel* level);
