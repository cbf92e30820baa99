// Secret keys as the coprocessor holds them, and their conversion to and from the standard encoding.
//
// Such a key is an image of data memory, so that one copy loads it: the public key, 32 unused bytes, the
// public key's hash, z, and then s in its compact encoding.
#pragma once

#include "schemes/saber_secret.h"

static inline size_t saber_key_z_offset(const SaberLevel* level) {
    return level->public_key_bytes + 2 * SEED_BYTES;
}

static inline size_t saber_key_bytes(const SaberLevel* level) {
    return saber_key_z_offset(level) + SEED_BYTES + saber_compact_bytes(level);
}

/// Fails, leaving `key` zeroed, if a coefficient is out of range. Both directions take constant time.
bool saber_key_import(const SaberLevel* level, uint8_t* key, const uint8_t* standard);
void saber_key_export(const SaberLevel* level, uint8_t* standard, const uint8_t* key);
