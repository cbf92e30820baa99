#include "models/keccak/permutation.h"

#include <bit>
#include <cstddef>
#include <utility>

namespace pqvp::keccak {
namespace {

constexpr size_t rounds = 24;

/// Algorithm 2.
constexpr std::array<int, 25> rho_offsets = [] {
    std::array<int, 25> offsets{};
    for (int t = 0, x = 1, y = 0; t < 24; ++t) {
        offsets[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        x = std::exchange(y, (2 * x + 3 * y) % 5);
    }
    return offsets;
}();

/// Algorithms 5 and 6.
constexpr std::array<uint64_t, rounds> round_constants = [] {
    std::array<uint64_t, rounds> constants{};
    uint32_t lfsr = 1;
    for (uint64_t& constant : constants) {
        for (int j = 0; j < 7; ++j) {
            constant |= uint64_t{lfsr & 1} << ((1 << j) - 1);
            lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171;
        }
    }
    return constants;
}();

/// Makes one plane of the result at a time, so that few lanes are live. Unrolled, every index is a constant.
[[gnu::always_inline]] inline void round(const State& in, State& out, uint64_t constant) {
    std::array<uint64_t, 5> parity;
    std::array<uint64_t, 5> theta;
#pragma GCC unroll 5
    for (size_t x = 0; x < 5; ++x) parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
#pragma GCC unroll 5
    for (size_t x = 0; x < 5; ++x) theta[x] = parity[(x + 4) % 5] ^ std::rotl(parity[(x + 1) % 5], 1);
#pragma GCC unroll 5
    for (size_t y = 0; y < 5; ++y) {
        std::array<uint64_t, 5> plane;
#pragma GCC unroll 5
        for (size_t x = 0; x < 5; ++x) {
            const size_t from = (x + 3 * y) % 5 + 5 * x;  // pi
            plane[x] = std::rotl(in[from] ^ theta[from % 5], rho_offsets[from]);
        }
#pragma GCC unroll 5
        for (size_t x = 0; x < 5; ++x) out[x + 5 * y] = plane[x] ^ (~plane[(x + 1) % 5] & plane[(x + 2) % 5]);
    }
    out[0] ^= constant;
}

}  // namespace

#ifdef __x86_64__
[[gnu::target_clones("arch=x86-64-v3", "default")]]  // For and-not, and a rotation that keeps its source.
#endif
void permute(State& state) {
    State other;
    for (size_t index = 0; index < rounds; index += 2) {
        round(state, other, round_constants[index]);
        round(other, state, round_constants[index + 1]);
    }
}

}  // namespace pqvp::keccak
