// Turns one block into x86-64 code.
#pragma once

#include <cstdint>
#include <vector>

#include "vp/isa/jit/frame.h"
#include "vp/isa/jit/gateway.h"

namespace pqvp::isa::jit {

/// A jump to another block, which leaves native code until somebody points it at that block's code.
struct OpenJump {
    uint32_t target;
    asmjit::Label end;  ///< Just past its 32-bit displacement.
};

/// A block's code starts with the entry for indirect jumps, which checks that eax holds the block's address.
/// Those who know that enter this much later.
inline constexpr size_t indirect_entry_bytes = 12;

/// The code is good for as long as the block and the view of direct memory stay as they are.
std::vector<OpenJump> translate(x86::Assembler& assembler, const State& state, const Gateway& gateway,
                                const Step* block);

}  // namespace pqvp::isa::jit
