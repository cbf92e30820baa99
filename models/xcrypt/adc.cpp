#include "models/xcrypt/adc.h"

#include <cmath>

#include "models/arithmetic/simd.h"

namespace pqvp::xcrypt {
namespace {

double power_of_two(int exponent) { return static_cast<double>(int64_t{1} << exponent); }

PQVP_SIMD int64_t quantise(std::span<double> sums, double step, double top) {
    const double scale = 1 / step;
    int64_t saturated = 0;
    for (double& sum : sums) {
        const double code = std::floor(sum * scale + 0.5) * step;
        saturated += code > top;
        sum = std::max(std::min(code, top), 0.0);
    }
    return saturated;
}

PQVP_SIMD void wrap(std::span<double> codes, double modulus) {
    const double scale = 1 / modulus;
    for (double& code : codes) code -= std::floor(code * scale) * modulus;
}

}  // namespace

int64_t convert(const AdcSettings& adc, const Conversion& conversion, std::span<double> sums) {
    const int resolved = std::min(conversion.range_bits, adc.most_bits);
    const double top = power_of_two(resolved) - (resolved == adc.most_bits ? 1 : 0);
    if (conversion.width == resolved) return quantise(sums, 1, top);
    const double codes = power_of_two(conversion.width);
    if (adc.kind == AdcKind::clipping) return quantise(sums, 1, codes - 1);
    if (adc.kind == AdcKind::coarse) return quantise(sums, power_of_two(resolved) / codes, top);
    const int64_t saturated = quantise(sums, 1, top);
    wrap(sums, codes);
    return saturated;
}

}  // namespace pqvp::xcrypt
