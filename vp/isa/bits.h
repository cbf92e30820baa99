// Bit fields of a word.
#pragma once

#include <cstdint>

namespace pqvp::isa {

/// Bits `high` down to `low` of the word, moved to start at bit `to`.
constexpr uint32_t field(uint32_t word, unsigned high, unsigned low, unsigned to = 0) {
    return ((word >> low) & ((2U << (high - low)) - 1)) << to;
}

constexpr uint32_t sign_extend(uint32_t value, unsigned bits) {
    return static_cast<uint32_t>(static_cast<int32_t>(value << (32 - bits)) >> (32 - bits));
}

}  // namespace pqvp::isa
