// The converters, from a current in units of one cell to a whole number.
#pragma once

#include <span>

#include "models/xcrypt/schedule.h"

namespace pqvp::xcrypt {

/// Replaces each sum by its code, and returns how many were too large for it.
///
/// A sum can reach 2^range_bits, one more than those bits hold. Unless `adc_bits` limits it, an ADC is taken
/// to have that further level.
int64_t convert(const AdcSettings& adc, const Conversion& conversion, std::span<double> sums);

}  // namespace pqvp::xcrypt
