// Measures what XCRYPT's paper reports, under the paper's own costing.
#pragma once

#include "vp/core/figure.h"

namespace pqvp::xcrypt {

Measurements measure();

}  // namespace pqvp::xcrypt
