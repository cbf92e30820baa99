// Turns one block into x86-64 code.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "vp/isa/jit/code_buffer.h"
#include "vp/isa/jit/gateway.h"

namespace pqvp::isa::jit {

/// A jump to another block, which leaves native code until somebody points it at that block's code.
struct OpenJump {
    uint32_t target;
    uint8_t* end;  ///< Just past its 32-bit displacement.
};

/// A block's code starts with the entry for indirect jumps, which checks that eax holds the block's address.
/// Those who know that enter this much later.
inline constexpr size_t indirect_entry_bytes = 12;

/// Begins a piece of the buffer. The code is good for as long as the block and the view of direct memory stay
/// as they are.
std::vector<OpenJump> translate(CodeBuffer& buffer, const State& state, const Gateway& gateway,
                                std::span<const Step> block);

}  // namespace pqvp::isa::jit
