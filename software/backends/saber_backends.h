// Saber's two backends.
#pragma once

#include "backends/kem.h"
#include "crypto/saber_level.h"

Result saber_software_open(Kem* kem, const Node* node, const char* scheme);
Result saber_coprocessor_open(Kem* kem, const Node* node, const char* scheme);

static inline KemSizes saber_sizes(const SaberLevel* level) {
    return (KemSizes){.keygen_coins = 3 * SABER_SEED_BYTES,
                      .public_key = level->public_key_bytes,
                      .secret_key = level->secret_key_bytes,
                      .ciphertext = level->ciphertext_bytes};
}
