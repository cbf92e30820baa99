#include "vp/isa/jit/native_blocks.h"

#include "vp/isa/jit/translator.h"

namespace pqvp::isa::jit {
namespace {

/// A rare operation calls the Stepper in any case.
bool wants_assistance(const Step& step) { return step.awkward && !is_rare(step.instruction.op); }

}  // namespace

NativeBlocks::NativeBlocks(State& state, Gateway& gateway, Gateway::Assistant assistant, void* context)
    : state_(state), gateway_(gateway), assistant_(assistant), context_(context) {
    reset();
}

const uint8_t* NativeBlocks::entry(Step& block) {
    if (generation_ != state_.code.generation() || !fit_memory() || !buffer_.has_room()) reset();
    if (block.native == 0) add(block);
    gateway_.jump_table[Gateway::slot(block.pc)] = code_of(block) - indirect_entry_bytes;
    return code_of(block);
}

void NativeBlocks::notice_stop(Step& step) {
    if (step.assisted || !wants_assistance(step) || !fit_memory() || !buffer_.has_room()) return;
    Step& block = step.block();
    uint8_t* old_code = code_of(block);
    add(block);
    CodeBuffer::divert(old_code, code_of(block));
}

void NativeBlocks::reset() {
    if (generation_ == state_.code.generation()) {
        for (const auto& [pc, block] : blocks_) block->native = 0;
    }
    blocks_ = decltype(blocks_)();
    waiting_ = decltype(waiting_)();
    generation_ = state_.code.generation();
    memory_ = state_.memory.view();
    buffer_.clear();
    gateway_.build(buffer_, state_, assistant_, context_);
}

void NativeBlocks::add(Step& block) {
    Step* end = &block;
    for (; !end->is_end(); ++end) end->assisted = wants_assistance(*end);
    const std::vector<OpenJump> jumps = translate(buffer_, state_, gateway_, {&block, end + 1});
    block.native = static_cast<uint32_t>(buffer_.commit() - buffer_.data());
    blocks_[block.pc] = &block;

    for (const OpenJump& jump : jumps) {
        if (const auto target = blocks_.find(jump.target); target != blocks_.end()) {
            CodeBuffer::redirect(jump.end, code_of(*target->second));
        } else {
            waiting_[jump.target].push_back(jump.end);
        }
    }
    if (const auto waiting = waiting_.extract(block.pc)) {
        for (uint8_t* jump : waiting.mapped()) CodeBuffer::redirect(jump, code_of(block));
    }
}

uint8_t* NativeBlocks::code_of(const Step& block) const {
    return buffer_.data() + block.native + indirect_entry_bytes;
}

}  // namespace pqvp::isa::jit
