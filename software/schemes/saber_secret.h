// The secret vector s in its standard encoding of 13 bits a coefficient, and in a compact one of four: a
// magnitude with the sign on top. Everything here takes constant time.
#pragma once

#include "schemes/saber_level.h"

static inline size_t saber_compact_bytes(const SaberLevel* level) {
    return packed_bytes(level->rank * SABER_DEGREE, 4);
}

/// Returns whether every coefficient is one that key generation can produce. If not, `compact` is
/// meaningless.
bool saber_secret_compact(const SaberLevel* level, uint8_t* compact, const uint8_t* standard);

void saber_secret_expand(const SaberLevel* level, uint8_t* standard, const uint8_t* compact);

/// The standard encoding, as signed values.
void saber_secret_unpack(const SaberLevel* level, int32_t* values, const uint8_t* standard);
