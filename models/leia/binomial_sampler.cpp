#include "models/leia/binomial_sampler.h"

#include <bit>

#include "models/arithmetic/simd.h"

namespace pqvp::leia {

PQVP_SIMD void sample_binomial(uint32_t eta, std::span<const uint32_t> bits, std::span<uint32_t> samples) {
    const uint64_t half = (1U << eta) - 1;
    auto next = bits.begin();
    uint64_t pending = 0;
    uint32_t pending_bits = 0;
    for (uint32_t& sample : samples) {
        if (pending_bits < 2 * eta) {
            pending |= uint64_t{*next++} << pending_bits;
            pending_bits += 32;
        }
        sample = std::popcount(pending & half) - std::popcount(pending >> eta & half);
        pending >>= 2 * eta;
        pending_bits -= 2 * eta;
    }
}

}  // namespace pqvp::leia
