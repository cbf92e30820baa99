#include "vp/isa/jit/jit.h"

#include <exception>
#include <stdexcept>
#include <utility>

#include "vp/isa/jit/native_blocks.h"
#include "vp/isa/stepper.h"

namespace pqvp::isa {

bool jit_available() {
    const auto& has = asmjit::CpuInfo::host().features().x86();
    return has.hasBMI() && has.hasBMI2() && has.hasLZCNT() && has.hasPOPCNT();
}

/// Keeps the state's accounts while native code runs on a tally.
class Jit::Runner {
public:
    Runner(State& state, jit::Gateway& gateway)
        : state_(state), gateway_(gateway), blocks_(state, gateway, assist, this) {}

    void run() {
        const uint8_t* entry = blocks_.entry(*state_.cursor);
        settle(gateway_.enter(entry, open_tally(state_.budget())));
        if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
        if (state_.cursor) blocks_.notice_stop(*state_.cursor);
    }

private:
    /// During the call the state is exact, so the System may block, and others may look at the hart
    /// meanwhile.
    static uint64_t assist(void* context, Step* at, uint64_t tally) noexcept {
        auto& self = *static_cast<Runner*>(context);
        State& state = self.state_;
        state.cursor = at;
        self.settle(tally);
        try {
            step(state);
        } catch (...) {  // Native code has no unwind tables.
            self.exception_ = std::current_exception();
        }
        const bool goes_on = state.cursor == at + 1 && state.may_proceed() && self.blocks_.fit_memory();
        return self.open_tally(goes_on ? state.budget() : 0);
    }

    /// Native code tallies up to the start of the current block.
    Tally into_block() const { return state_.cursor ? state_.cursor->before : Tally{}; }

    uint64_t open_tally(uint32_t budget) {
        opening_ = Tally::of_cycles(Tally::max_cycles - budget);
        return (opening_ - into_block()).bits;
    }

    void settle(uint64_t tally) {
        accumulate(state_.activity, (Tally{tally} + into_block() - opening_).unpack());
    }

    State& state_;
    jit::Gateway& gateway_;
    jit::NativeBlocks blocks_;
    Tally opening_{};
    std::exception_ptr exception_;
};

Jit::Jit(State& state) : state_(state) {
    if (state.config.engine == Engine::jit && !jit_available()) {
        throw std::invalid_argument("the JIT needs an x86-64 processor with BMI2");
    }
}

Jit::~Jit() = default;

void Jit::run() {
    if (!runner_) runner_ = std::make_unique<Runner>(state_, gateway_);
    runner_->run();
}

}  // namespace pqvp::isa
