// The centred binomial distribution: the difference of two Hamming weights.
#pragma once

#include <cstdint>
#include <span>

namespace pqvp::leia {

inline constexpr uint32_t max_eta = 16;

/// Whole, since a vector has a multiple of 64 samples.
constexpr uint32_t binomial_words(uint32_t eta, uint32_t samples) { return 2 * eta * samples / 32; }

/// Sample i, a signed word, has the 2 eta bits from bit 2 eta i: the ones in the first half less those in the
/// second.
void sample_binomial(uint32_t eta, std::span<const uint32_t> bits, std::span<uint32_t> samples);

}  // namespace pqvp::leia
