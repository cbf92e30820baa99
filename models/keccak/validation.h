// Runs the engine to measure each figure that published.toml lists.
#pragma once

#include "models/keccak/engine.h"
#include "vp/core/figure.h"

namespace pqvp::keccak {

/// The core's cycles for one whole hash, when memory takes no time.
Cycles core_cycles(Engine& engine, const Function& function, uint32_t input_length, uint32_t output_length);

Measurements measure();

}  // namespace pqvp::keccak
