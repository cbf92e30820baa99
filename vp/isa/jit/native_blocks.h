// The native code of a hart's hot blocks, and the jumps between them.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "vp/isa/jit/code_buffer.h"
#include "vp/isa/jit/gateway.h"

namespace pqvp::isa::jit {

class NativeBlocks {
public:
    NativeBlocks(State& state, Gateway& gateway, Gateway::Assistant assistant, void* context);

    /// The entry of the block's code, which is made now if need be. No native code may be running.
    const uint8_t* entry(Step& block);
    /// Whether the code was made for direct memory as it is now.
    bool fit_memory() const { return memory_ == state_.memory.view(); }
    /// Native code has stopped at this step. If that is going to keep happening, translates its block again.
    void notice_stop(Step& step);

private:
    void reset();
    void add(Step& block);
    uint8_t* code_of(const Step& block) const;

    State& state_;
    Gateway& gateway_;
    Gateway::Assistant assistant_;
    void* context_;
    CodeBuffer buffer_;
    // What the code was made for.
    uint64_t generation_ = 0;
    MemoryView memory_;

    std::unordered_map<uint32_t, Step*> blocks_;
    std::unordered_map<uint32_t, std::vector<uint8_t*>>
        waiting_;  ///< Jumps, by the block that they wait for.
};

}  // namespace pqvp::isa::jit
