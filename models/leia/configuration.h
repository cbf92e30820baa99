// The registers that a program runs under.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace pqvp::leia {

/// The most that the routers span. A longer polynomial is several vectors.
inline constexpr uint32_t vector_words = 256;

using Key = std::array<uint32_t, 8>;

struct Ring {
    uint32_t degree() const { return 1U << log2_degree; }
    uint32_t vector_length() const { return std::min(degree(), vector_words); }
    uint32_t layers() const { return log2_degree - paired; }

    uint32_t modulus = 0;
    uint32_t log2_degree = 8;
    uint32_t root = 0;
    bool paired = false;
};

struct Configuration {
    Ring ring;
    uint32_t tree_levels = 0;
    uint32_t draw = 0;
    uint32_t hash_bytes = 0;
    uint32_t hash_output = 0;
    Key key{};
};

}  // namespace pqvp::leia
