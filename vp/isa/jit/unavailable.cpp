// Takes the place of the JIT on hosts other than x86-64.
#include <stdexcept>

#include "vp/isa/jit/jit.h"

namespace pqvp::isa {

bool jit_available() { return false; }

class Jit::Runner {};

Jit::Jit(State& state) : state_(state) {
    if (state.config.engine == Engine::jit) throw std::invalid_argument("this build has no JIT");
}

Jit::~Jit() = default;

void Jit::run() {}

}  // namespace pqvp::isa
