// What a tile's product should be, against which its errors are counted. Firmware never sees it.
#pragma once

#include <array>
#include <span>

#include "models/xcrypt/algorithm.h"

namespace pqvp::xcrypt {

using Coefficients = std::array<int32_t, degree>;

/// The inner product of two vectors of polynomials. The modulus is at most 2^13, and the secret is small.
Coefficients exact_product(std::span<const int32_t> inputs, std::span<const int32_t> secret,
                           uint32_t modulus);

}  // namespace pqvp::xcrypt
