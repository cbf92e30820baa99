// Runs the controller to measure each figure that published.toml lists.
#pragma once

#include "vp/core/figure.h"

namespace pqvp::leia {

Measurements measure();

}  // namespace pqvp::leia
