// The Saber KEM (round 3) on the core alone, in constant time. All byte strings are word-aligned.
#pragma once

#include "crypto/saber_level.h"

/// `coins` are 96 bytes: the matrix's seed, the secret's seed and z.
void saber_keygen(const SaberLevel* level, uint8_t* public_key, uint8_t* secret_key, const uint8_t* coins);

/// `coins` are 32 bytes.
void saber_encaps(const SaberLevel* level, uint8_t* ciphertext, uint8_t* shared_secret,
                  const uint8_t* public_key, const uint8_t* coins);

/// Whether every coefficient of the secret is one that key generation can produce.
bool saber_secret_key_is_valid(const SaberLevel* level, const uint8_t* secret_key);

/// The key must be valid. A bad ciphertext gives an unrelated shared secret, and no other sign.
void saber_decaps(const SaberLevel* level, uint8_t* shared_secret, const uint8_t* ciphertext,
                  const uint8_t* secret_key);
