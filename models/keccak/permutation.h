// Keccak-f[1600] (FIPS 202, section 3).
#pragma once

#include <array>
#include <cstdint>

namespace pqvp::keccak {

/// Lane (x, y) is at x + 5y.
using State = std::array<uint64_t, 25>;

void permute(State& state);

}  // namespace pqvp::keccak
