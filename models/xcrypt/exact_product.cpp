#include "models/xcrypt/exact_product.h"

#include "models/arithmetic/simd.h"

namespace pqvp::xcrypt {
namespace {

PQVP_SIMD void accumulate(const int32_t* input, const int32_t* secret, uint32_t modulus, Coefficients& sums) {
    std::array<int16_t, degree> reduced;
    std::array<int16_t, 2 * degree> reversed;  // Each output takes a window of it.
    for (int i = 0; i < degree; ++i) {
        reduced[i] = static_cast<int16_t>(residue(input[i], modulus));
        reversed[degree - 1 - i] = static_cast<int16_t>(secret[i]);
        reversed[2 * degree - 1 - i] = static_cast<int16_t>(-secret[i]);
    }
    for (int i = 0; i < degree; ++i) {
        int32_t sum = sums[i];
        for (int k = 0; k < degree; ++k) sum += reduced[k] * reversed[degree - 1 - i + k];
        sums[i] = sum;
    }
}

}  // namespace

Coefficients exact_product(std::span<const int32_t> inputs, std::span<const int32_t> secret,
                           uint32_t modulus) {
    Coefficients sums{};
    for (size_t first = 0; first < secret.size(); first += degree)
        accumulate(&inputs[first], &secret[first], modulus, sums);
    for (int32_t& sum : sums) sum = static_cast<int32_t>(residue(sum, modulus));
    return sums;
}

}  // namespace pqvp::xcrypt
