// The ways into and out of native code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "vp/isa/state.h"

namespace pqvp::isa::jit {

class CodeBuffer;

struct Gateway {
    static constexpr size_t jump_slots = 4096;
    static size_t slot(uint32_t pc) { return pc / 2 % jump_slots; }

    /// Executes a step for native code, and returns the tally to go on with.
    using Assistant = uint64_t (*)(void* context, Step* step, uint64_t tally) noexcept;

    /// Emits the routines, and points every slot at `leave_to_block`.
    void build(CodeBuffer& buffer, const State& state, Assistant assistant, void* context);

    /// Runs native code from `entry`, and returns the tally with the blocks that it completed added.
    uint64_t (*enter)(const uint8_t* entry, uint64_t tally);
    const uint8_t* leave_to_block;  ///< With the block's address in eax.
    const uint8_t* leave_at_step;   ///< With the new cursor in rax.
    const uint8_t* leave;           ///< With the position already in the state.
    const uint8_t* assist;          ///< To be called, with the step in rax.
    /// Where an indirect jump goes, with its target in eax: to code that checks whether it is the right
    /// block.
    std::array<const uint8_t*, jump_slots> jump_table;
};

}  // namespace pqvp::isa::jit
