#include "vp/isa/code_cache.h"

namespace pqvp::isa {

Step* CodeCache::find(uint32_t pc) {
    const auto found = blocks_.find(pc);
    if (found == blocks_.end()) return nullptr;
    return recent_[slot(pc)] = found->second;
}

std::span<Step, max_block_steps> CodeCache::reserve() {
    if (used_ + max_block_steps > capacity) flush();
    return std::span(steps_).subspan(used_).first<max_block_steps>();
}

Step* CodeCache::add(size_t steps) {
    Step* block = &steps_[used_];
    used_ += steps;
    return recent_[slot(block->pc)] = blocks_[block->pc] = block;
}

void CodeCache::flush() {
    fold_into(history_, nullptr);
    for (const auto& [pc, block] : blocks_) recent_[slot(pc)] = nullptr;
    blocks_ =
        decltype(blocks_)();  // clear() would walk the buckets of the largest map so far, at every fence.i.
    irregulars_.clear();
    used_ = 0;
    ++generation_;
}

void CodeCache::add_irregular(Step& step) {
    irregulars_.emplace_back();
    step.irregular = static_cast<uint32_t>(irregulars_.size());
}

std::vector<ProfileEntry> CodeCache::profile(const Step* cursor) const {
    Profile profile = history_;
    fold_into(profile, cursor);
    return profile.sorted();
}

// A step retired once for each time that its block was left at it or after it, so one backward pass finds all
// counts.
void CodeCache::fold_into(Profile& profile, const Step* cursor) const {
    uint64_t arrivals = 0;  // At the step after this one.
    for (size_t index = used_; index-- > 0;) {
        const Step& step = steps_[index];
        const Irregular irregular = step.irregular ? irregulars_[step.irregular - 1] : Irregular{};
        const uint64_t retired = step.exits + (step.is_end() ? 0 : arrivals);
        arrivals = retired + irregular.abandoned + (&step == cursor ? 1 : 0);
        if (step.is_end()) continue;

        const uint64_t taken = step.instruction.kind == Kind::branch ? step.exits : 0;
        Activity activity{.cycles = irregular.cycles, .memory_accesses = irregular.memory_accesses};
        accumulate(activity, step.usual_cost().unpack(), retired - taken);
        accumulate(activity, (step.usual_cost() + taken_penalty_).unpack(), taken);
        profile.add(step.pc, activity);
    }
}

}  // namespace pqvp::isa
