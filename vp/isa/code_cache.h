// The blocks that a hart has decoded, with the counts from which its profile follows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "vp/isa/block.h"
#include "vp/isa/profile.h"

namespace pqvp::isa {

/// How a step's history differs from its usual cost times its runs. The sums wrap, to stand for less as well.
struct Irregular {
    uint64_t cycles = 0;
    uint64_t memory_accesses = 0;
    uint64_t abandoned = 0;  ///< How often a trap left the block just before this step.
};

class CodeCache {
public:
    static constexpr size_t capacity = size_t{1} << 19;

    explicit CodeCache(const CycleCosts& costs) : taken_penalty_(taken_penalty(costs)) {}

    /// The first step of the block at `pc`, if that block was in use lately.
    Step* find_recent(uint32_t pc) const {
        Step* block = recent_[slot(pc)];
        return block && block->pc == pc ? block : nullptr;
    }
    Step* find(uint32_t pc);

    /// Room for a block, made by a flush if need be. Fill it, then call `add`.
    std::span<Step, max_block_steps> reserve();
    Step* add(size_t steps);

    /// Forgets every block and keeps its counts. No block may be in progress.
    void flush();
    /// Changes with every flush.
    uint64_t generation() const { return generation_; }

    Irregular& irregular(Step& step) {
        if (step.irregular == 0) add_irregular(step);
        return irregulars_[step.irregular - 1];
    }
    /// Adds work that belongs to no step.
    void charge(uint32_t pc, const Activity& activity) { history_.add(pc, activity); }
    /// `cursor` is the next step of the block in progress, if there is one.
    std::vector<ProfileEntry> profile(const Step* cursor) const;

private:
    static constexpr size_t recent_slots = 4096;
    static size_t slot(uint32_t pc) { return pc / 2 % recent_slots; }

    void add_irregular(Step& step);
    void fold_into(Profile& profile, const Step* cursor) const;

    Tally taken_penalty_;
    uint64_t generation_ = 0;
    std::unordered_map<uint32_t, Step*> blocks_;
    std::vector<Irregular> irregulars_;
    Profile history_;
    std::array<Step*, recent_slots> recent_{};
    size_t used_ = 0;
    /// Left uninitialised, so that only the pages in use are touched. Held in place, so that native code
    /// reaches the counters from the same base as the registers.
    std::array<Step, capacity> steps_;
};

}  // namespace pqvp::isa
