// Runs blocks as native code once they have proved hot.
#pragma once

#include <cstdint>
#include <memory>

#include "vp/isa/jit/gateway.h"
#include "vp/isa/state.h"

namespace pqvp::isa {

/// Native code addresses this and the State from one base, so both must be parts of one object.
class Jit {
public:
    /// Throws if the configuration asks for the JIT and this host cannot run it.
    explicit Jit(State& state);
    ~Jit();

    /// Without direct memory, every access needs the Stepper, and native code gains little.
    bool is_usable() const {
        return state_.config.engine == Engine::jit && !state_.memory.view().range.empty();
    }

    /// Translates the block at the cursor if need be, and runs for as long as there is native code that fits
    /// in the budget. It stops between blocks, or with the cursor on a step for the interpreter.
    void run();

private:
    class Runner;

    State& state_;
    [[maybe_unused]] jit::Gateway gateway_;
    std::unique_ptr<Runner> runner_;  ///< Made when the first block is hot.
};

}  // namespace pqvp::isa
