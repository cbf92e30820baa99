// The two cache levels of the paper's Fig. 7. Each sampling module has an L1 with the top of the tree; tree
// memory is the L2, which they share through an arbiter.
#pragma once

#include <algorithm>

#include "models/leia/ddg_tree.h"
#include "vp/trace/units.h"

namespace pqvp::leia {

/// Every module's is the same, and they are filled together.
class L1Cache {
public:
    static constexpr uint32_t capacity = 6;  ///< In levels.

    L1Cache(const DdgTree& tree, bool level_skipping) : skipped_(level_skipping ? tree.empty_levels() : 0) {}

    uint32_t skipped() const { return skipped_; }
    bool holds(uint32_t depth) const { return depth <= skipped_ + capacity; }
    uint32_t halfwords(const DdgTree& tree) const {
        uint32_t sum = 0;
        for (uint32_t depth = skipped_ + 1; depth <= tree.levels().size() && holds(depth); ++depth)
            sum += tree.levels()[depth - 1].halfwords();
        return sum;
    }

private:
    uint32_t skipped_;
};

/// Gives the L2 to one module at a time. Requests must come in order of time.
class L2Arbiter {
public:
    /// Returns when the request is granted.
    Cycles acquire(Cycles asked, Cycles held) {
        const Cycles granted = std::max(asked, free_);
        free_ = granted + held;
        return granted;
    }

private:
    Cycles free_;
};

}  // namespace pqvp::leia
