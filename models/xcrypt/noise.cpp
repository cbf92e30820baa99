#include "models/xcrypt/noise.h"

#include <bit>
#include <cmath>
#include <numbers>

#include "models/arithmetic/simd.h"

namespace pqvp::xcrypt {
namespace {

uint32_t next(Normal::State& state, size_t lane) {
    uint32_t &a = state[0][lane], &b = state[1][lane], &c = state[2][lane], &d = state[3][lane];
    const uint32_t result = std::rotl(a + d, 7) + a, shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 11);
    return result;
}

/// sqrt(-2 ln u), for u = (bits + 1/2) / 2^31.
float radius(uint32_t bits) {
    // u is 2^exponent times a mantissa within a factor of sqrt 2 of 1, whose logarithm is 2 atanh(s).
    const auto u = std::bit_cast<int32_t>((static_cast<float>(static_cast<int32_t>(bits)) + 0.5F) * 0x1p-31F);
    const int32_t exponent = (u - std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2)) >> 23;
    const auto mantissa = std::bit_cast<float>(u - exponent * (1 << 23));
    const float s = (mantissa - 1) / (mantissa + 1), square = s * s;
    const float atanh = s * (1 + square * (1.0F / 3 + square * (1.0F / 5 + square * (1.0F / 7))));
    return std::sqrt(-4 * atanh - 2 * std::numbers::ln2_v<float> * static_cast<float>(exponent));
}

PQVP_SIMD void draw_bits(Normal::State& kept, std::span<float> numbers) {
    Normal::State state = kept;
    for (size_t at = 0; at < numbers.size(); at += Normal::lanes) {
        float* row = &numbers[at];
        for (size_t lane = 0; lane < Normal::lanes; ++lane)
            row[lane] = std::bit_cast<float>(next(state, lane));
    }
    kept = state;
}

PQVP_SIMD void transform(std::span<float> numbers) {
    for (size_t at = 0; at < numbers.size(); at += 2 * Normal::lanes) {
        float* pairs = &numbers[at];
        for (size_t lane = 0; lane < Normal::lanes; ++lane) {
            const auto first = std::bit_cast<uint32_t>(pairs[lane]),
                       second = std::bit_cast<uint32_t>(pairs[lane + Normal::lanes]);
            // An angle within an eighth of a turn of 0, which two more bits move to any quadrant.
            const float angle =
                static_cast<float>(static_cast<int32_t>(second)) * (std::numbers::pi_v<float> * 0x1p-33F);
            const float square = angle * angle;
            const float sine =
                angle * (1 - square * (1.0F / 6 - square * (1.0F / 120 - square * (1.0F / 5040))));
            const float cosine =
                1 - square * (0.5F - square * (1.0F / 24 - square * (1.0F / 720 - square * (1.0F / 40320))));
            const float length = first & 1 ? radius(first >> 1) : -radius(first >> 1);
            pairs[lane] = length * (second & 1 ? sine : cosine);
            pairs[lane + Normal::lanes] = length * (second & 1 ? cosine : sine);
        }
    }
}

}  // namespace

Normal::Normal(Uniform seeds) {
    for (auto& words : state_) {
        for (uint32_t& word : words) word = static_cast<uint32_t>(seeds());
    }
}

void Normal::fill(std::span<float> numbers) {
    draw_bits(state_, numbers);
    transform(numbers);
}

}  // namespace pqvp::xcrypt
