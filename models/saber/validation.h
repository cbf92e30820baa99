// Runs the engine to measure each figure that published.toml lists.
#pragma once

#include "vp/core/figure.h"

namespace pqvp::saber {

Measurements measure();

}  // namespace pqvp::saber
