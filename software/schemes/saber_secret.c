// A conversion costs as much as a decapsulation on the coprocessor, so it works on eight nibbles at a time.
#include "schemes/saber_secret.h"

#define EACH_NIBBLE(value) ((value) * 0x11111111U)

/// The negation modulo 8 of the low three bits of each nibble whose sign is set; 8, not 0, where they are
/// zero.
ALWAYS_INLINE uint32_t negate_signed(uint32_t nibbles) {
    const uint32_t signs = nibbles & EACH_NIBBLE(8), ones = signs >> 3;
    return ((nibbles & EACH_NIBBLE(7)) ^ (signs - ones)) + ones;
}

bool saber_secret_compact(const SaberLevel* level, uint8_t* compact, const uint8_t* standard) {
    const uint32_t headroom = EACH_NIBBLE(7 - level->eta);
    uint32_t changes = 0;   // Where a bit differs from the next, in any pair of coefficients.
    uint32_t overflow = 0;  // A nibble's top bit is set if a magnitude is above eta.
    const Word* in = (const Word*)standard;
    Word* out = (Word*)compact;
    for (unsigned left = level->rank * SABER_DEGREE; left > 0; left -= 32, in += SABER_Q_BITS) {
#pragma GCC unroll 4
        for (unsigned word = 0; word < 4; word++) {
            uint32_t nibbles = 0;
#pragma GCC unroll 4
            for (unsigned i = 0; i < 4; i++) {
                const uint32_t pair = packed_field(in, 4 * word + i, 2 * SABER_Q_BITS);
                changes |= pair ^ pair >> 1;
                nibbles |= ((pair & 0x0F) | (pair >> (SABER_Q_BITS - 4) & 0xF0)) << 8 * i;
            }
            const uint32_t magnitudes = negate_signed(nibbles);
            overflow |= magnitudes + headroom;
            *out++ = magnitudes | (nibbles & EACH_NIBBLE(8));
        }
    }
    const uint32_t sign_extension = 0x0FF8;  // A coefficient fits a nibble if its bits 3 to 12 are all alike.
    return ((changes & (sign_extension | sign_extension << SABER_Q_BITS)) | (overflow & EACH_NIBBLE(8))) == 0;
}

void saber_secret_expand(const SaberLevel* level, uint8_t* standard, const uint8_t* compact) {
    const Word* in = (const Word*)compact;
    Word* out = (Word*)standard;
    for (unsigned left = level->rank * SABER_DEGREE; left > 0; left -= 32, out += SABER_Q_BITS) {
        uint32_t nibbles = 0, pending = 0;
#pragma GCC unroll 32
        for (unsigned i = 0; i < 32; i++) {
            if (i % 8 == 0) {
                nibbles = negate_signed(*in) ^ (*in & EACH_NIBBLE(8));  // A negative zero becomes zero.
                in++;
            }
            const int32_t value = (int32_t)(nibbles << (28 - i % 8 * 4)) >> 28;
            pending = pack_field(out, i, SABER_Q_BITS, (uint32_t)value, pending);
        }
    }
}

void saber_secret_unpack(const SaberLevel* level, int32_t* values, const uint8_t* standard) {
    const size_t count = level->rank * SABER_DEGREE;
    unpack_fields(values, standard, count, SABER_Q_BITS);
    for (const int32_t* end = values + count; values < end; values += 16) {
#pragma GCC unroll 16
        for (unsigned i = 0; i < 16; i++)
            values[i] = (int32_t)((uint32_t)values[i] << (32 - SABER_Q_BITS)) >> (32 - SABER_Q_BITS);
    }
}
