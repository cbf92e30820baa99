#include "backends/saber_key.h"

enum { SEED = SABER_SEED_BYTES };

/// Turns eight four-bit numbers from two's complement into sign and magnitude, or back: it is its own
/// inverse.
static uint32_t swap_sign_form(uint32_t nibbles) {
    const uint32_t signs = nibbles & 0x88888888, ones = signs >> 3;
    return (nibbles ^ (signs - ones)) + ones;
}

bool saber_key_import(const SaberLevel* level, uint8_t* key, const uint8_t* standard) {
    const uint8_t* public_key = standard + level->secret_bytes;
    memcpy(key, public_key, level->public_key_bytes);
    memset(key + level->public_key_bytes, 0, SEED);
    memcpy(key + level->public_key_bytes + SEED, public_key + level->public_key_bytes, 2 * SEED);

    Word* out = (Word*)(key + saber_key_z_offset(level) + SEED);
    Poly s;
    bool valid = true;
    for (unsigned i = 0; i < level->rank; i++) {
        valid &= saber_unpack_secret(level, &s, standard + i * poly_bytes(SABER_Q_BITS));
        poly_pack((uint8_t*)out, &s, 4, 0, 0);
        for (const Word* end = out + POLY_DEGREE / 8; out < end; out++) *out = swap_sign_form(*out);
    }
    wipe(&s, sizeof s);
    if (!valid) wipe(key, saber_key_bytes(level));
    return valid;
}

void saber_key_export(const SaberLevel* level, uint8_t* standard, const uint8_t* key) {
    uint8_t* public_key = standard + level->secret_bytes;
    memcpy(public_key, key, level->public_key_bytes);
    memcpy(public_key + level->public_key_bytes, key + level->public_key_bytes + SEED, 2 * SEED);

    const Word* in = (const Word*)(key + saber_key_z_offset(level) + SEED);
    Poly s;
    for (unsigned i = 0; i < level->rank; i++) {
        for (int32_t* out = s.at; out < s.at + POLY_DEGREE; out += 8) {
            const uint32_t nibbles = swap_sign_form(*in++);
#pragma GCC unroll 8
            for (unsigned j = 0; j < 8; j++) out[j] = (int32_t)(nibbles << (28 - 4 * j)) >> 28;
        }
        poly_pack(standard + i * poly_bytes(SABER_Q_BITS), &s, SABER_Q_BITS, 0, 0);
    }
    wipe(&s, sizeof s);
}
