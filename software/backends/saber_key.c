#include "backends/saber_key.h"

bool saber_key_import(const SaberLevel* level, uint8_t* key, const uint8_t* standard) {
    const uint8_t* public_key = standard + level->secret_bytes;
    memcpy(key, public_key, level->public_key_bytes);
    memset(key + level->public_key_bytes, 0, SEED_BYTES);
    memcpy(key + level->public_key_bytes + SEED_BYTES, public_key + level->public_key_bytes, 2 * SEED_BYTES);
    const bool valid = saber_secret_compact(level, key + saber_key_z_offset(level) + SEED_BYTES, standard);
    if (!valid) wipe(key, saber_key_bytes(level));
    return valid;
}

void saber_key_export(const SaberLevel* level, uint8_t* standard, const uint8_t* key) {
    uint8_t* public_key = standard + level->secret_bytes;
    memcpy(public_key, key, level->public_key_bytes);
    memcpy(public_key + level->public_key_bytes, key + level->public_key_bytes + SEED_BYTES, 2 * SEED_BYTES);
    saber_secret_expand(level, standard, key + saber_key_z_offset(level) + SEED_BYTES);
}
