// The secret key of a scheme with implicit rejection: the secret itself, the public key, its hash, then z.
#pragma once

#include "schemes/scheme.h"

static inline const uint8_t* key_z(const Scheme* scheme, const uint8_t* secret_key) {
    return secret_key + scheme->sizes.secret_key - SEED_BYTES;
}

static inline const uint8_t* key_hash(const Scheme* scheme, const uint8_t* secret_key) {
    return key_z(scheme, secret_key) - SEED_BYTES;
}

static inline const uint8_t* key_public(const Scheme* scheme, const uint8_t* secret_key) {
    return key_hash(scheme, secret_key) - scheme->sizes.public_key;
}

/// Appends the last three parts. z is the end of key generation's coins.
static inline void key_complete(const Scheme* scheme, Engines* engines, Sha3Function function,
                                uint8_t* secret_key, const uint8_t* public_key, const uint8_t* coins) {
    const size_t bytes = scheme->sizes.public_key;
    uint8_t* copy = (uint8_t*)key_public(scheme, secret_key);
    memcpy(copy, public_key, bytes);
    hash_once(engines, function, copy + bytes, SEED_BYTES, public_key, bytes);
    memcpy(copy + bytes + SEED_BYTES, coins + scheme->sizes.keygen_coins - SEED_BYTES, SEED_BYTES);
}
