// Runs decoded blocks for as long as every instruction has its usual cost and stays inside the hart.
#pragma once

#include "vp/isa/state.h"

namespace pqvp::isa {

/// Runs from the cursor until the budget is spent, or the next block is not at hand or is one for the JIT.
/// Returns true if it stopped instead at an instruction that is due but needs the Stepper.
bool interpret(State& state, bool yield_to_jit);

}  // namespace pqvp::isa
