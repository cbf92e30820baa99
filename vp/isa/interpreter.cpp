#include "vp/isa/interpreter.h"

#include <cstring>

#include "vp/isa/semantics.h"

namespace pqvp::isa {
namespace {

class Interpreter : public ConcreteMachine {
public:
    enum class Flow { proceed, left_block, needs_stepper };

    Interpreter(State& state, bool chain)
        : ConcreteMachine(state), step_(state.cursor), tally_(Tally{} - step_->before), chain_(chain) {}

    bool run() {
        const uint32_t ceiling = Tally::of_cycles(state_.budget()).low_half();
        Flow flow = Flow::proceed;
        while ((tally_ + step_->before).low_half() < ceiling) {
            flow = execute(*this, step_->instruction, step_->pc);
            if (flow != Flow::proceed) break;
        }
        if (flow != Flow::left_block) {
            tally_ = tally_ + step_->before;
            state_.cursor = step_;
        }
        accumulate(state_.activity, tally_.unpack());
        return flow == Flow::needs_stepper;
    }

    Flow set(uint8_t rd, uint32_t value) {
        state_.x[rd] = value;
        return advance();
    }

    Flow divide(uint8_t rd, Binary op, uint32_t a, uint32_t b, uint32_t /*by_zero*/) {
        return b == 0 ? Flow::needs_stepper : set(rd, apply(op, a, b));
    }

    Flow load(Width width, uint8_t rd, uint32_t base, uint32_t offset) {
        const uint32_t address = base + offset;
        if (!is_ordinary(address, width)) return Flow::needs_stepper;
        uint32_t value = 0;
        std::memcpy(&value, memory().at(address), width.bytes);
        return set(rd, width.extend(value));
    }

    Flow store(Width width, uint32_t base, uint32_t offset, uint32_t value) {
        const uint32_t address = base + offset;
        if (!is_ordinary(address, width) || memory().watched.overlaps(address, width.bytes))
            return Flow::needs_stepper;
        std::memcpy(memory().at(address), &value, width.bytes);
        return advance();
    }

    Flow branch(Condition condition, uint32_t a, uint32_t b, uint32_t target) {
        if (!holds(condition, a, b)) return advance();
        return leave(target, step_->next().before + taken_penalty(state_.config.costs));
    }

    Flow jump(uint32_t target, uint8_t rd, uint32_t link) {
        state_.x[rd] = link;
        return step_->continues_at(target) ? advance() : leave(target, step_->next().before);
    }

    Flow end_block(uint32_t next) { return leave(next, step_->before); }

    static Flow rare(const auto& /*action*/) { return Flow::needs_stepper; }

private:
    const MemoryView& memory() const { return state_.memory.view(); }

    bool is_ordinary(uint32_t address, Width width) const {
        return address % width.bytes == 0 && memory().range.contains(address, width.bytes);
    }

    Flow advance() {
        ++step_;
        return Flow::proceed;
    }

    Flow leave(uint32_t target, Tally cost) {
        ++step_->exits;
        tally_ = tally_ + cost;
        step_ = chain_ ? state_.code.find_recent(target) : nullptr;
        if (step_) return Flow::proceed;
        state_.leave_block(target);
        return Flow::left_block;
    }

    Step* step_;
    Tally tally_;  ///< The work of this call, up to the start of the current block.
    bool chain_;
};

}  // namespace

// Flattening lets the machine's members live in host registers.
[[gnu::flatten]] bool interpret(State& state, bool chain) { return Interpreter(state, chain).run(); }

}  // namespace pqvp::isa
