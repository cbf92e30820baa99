#include "vp/isa/jit/jit.h"

#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "vp/isa/jit/code_buffer.h"
#include "vp/isa/jit/translator.h"

namespace pqvp::isa {

bool jit_available() {
    const auto& has = asmjit::CpuInfo::host().features().x86();
    return has.hasBMI() && has.hasBMI2() && has.hasLZCNT() && has.hasPOPCNT();
}

/// The native code of the hot blocks, and the jumps between them.
class Jit::Translations {
public:
    Translations(State& state, jit::Gateway& gateway) : state_(state), gateway_(gateway) { reset(); }

    /// The entry of the block's code, which is made now if need be.
    const uint8_t* entry(Step& block) {
        if (generation_ != state_.code.generation() || memory_ != state_.memory.view()) reset();
        if (block.native <= 0) add(block);
        const uint8_t* start = buffer_.data() + block.native;
        gateway_.jump_table[jit::Gateway::slot(block.pc)] = start;
        return start + jit::indirect_entry_bytes;
    }

private:
    void reset() {
        if (generation_ == state_.code.generation()) {
            for (const auto& [pc, block] : blocks_) block->native = 0;
        }
        blocks_ = decltype(blocks_)();
        waiting_ = decltype(waiting_)();
        generation_ = state_.code.generation();
        memory_ = state_.memory.view();
        buffer_.clear();
        gateway_.build(buffer_, state_);
    }

    void add(Step& block) {
        if (!buffer_.has_room()) reset();
        const std::vector<jit::OpenJump> jumps = jit::translate(buffer_.begin(), state_, gateway_, &block);
        block.native = static_cast<int32_t>(buffer_.commit() - buffer_.data());
        blocks_[block.pc] = &block;

        for (const jit::OpenJump& jump : jumps) {
            if (const auto target = blocks_.find(jump.target); target != blocks_.end()) {
                link(buffer_.address_of(jump.end), *target->second);
            } else {
                waiting_[jump.target].push_back(buffer_.address_of(jump.end));
            }
        }
        if (const auto waiting = waiting_.extract(block.pc)) {
            for (uint8_t* jump : waiting.mapped()) link(jump, block);
        }
    }

    void link(uint8_t* jump, const Step& block) {
        jit::CodeBuffer::redirect(jump, buffer_.data() + block.native + jit::indirect_entry_bytes);
    }

    State& state_;
    jit::Gateway& gateway_;
    jit::CodeBuffer buffer_;
    // What the code was made for.
    uint64_t generation_ = 0;
    MemoryView memory_;

    std::unordered_map<uint32_t, Step*> blocks_;
    std::unordered_map<uint32_t, std::vector<uint8_t*>>
        waiting_;  ///< Jumps, by the block that they wait for.
};

Jit::Jit(State& state) : state_(state) {
    if (state.config.engine == Engine::jit && !jit_available()) {
        throw std::invalid_argument("the JIT needs an x86-64 processor with BMI2");
    }
}

Jit::~Jit() = default;

void Jit::run() {
    Step& block = *state_.cursor;
    if (block.native <= 0 && -block.native < state_.config.warm_up_runs) {
        --block.native;
        return;
    }
    if (!translations_) translations_ = std::make_unique<Translations>(state_, gateway_);
    const uint8_t* entry = translations_->entry(block);

    const Tally start = Tally::of_cycles(Tally::max_cycles - state_.budget());
    Tally done = Tally{gateway_.enter(entry, start.bits)} - start;
    if (state_.cursor) done = done + state_.cursor->before;
    accumulate(state_.activity, done.unpack());
}

}  // namespace pqvp::isa
