// Runs decoded blocks for as long as every instruction has its usual cost and stays inside the hart.
#pragma once

#include "vp/isa/state.h"

namespace pqvp::isa {

/// Runs from the cursor until the budget is spent or the next block is not at hand; without `chain`, at most
/// to the end of this block. Returns true if it stopped instead at an instruction that is due but needs the
/// Stepper.
bool interpret(State& state, bool chain);

}  // namespace pqvp::isa
