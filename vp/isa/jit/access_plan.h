// Decides which loads and stores of a block check their address, so that one check covers many accesses.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "vp/isa/block.h"

namespace pqvp::isa::jit {

/// Bytes from `low` up to, and without, `high`, counted from the address of the access that checks.
struct Reach {
    int64_t low = INT32_MAX;
    int64_t high = INT32_MIN;

    bool empty() const { return high <= low; }
    void include(int64_t offset, uint32_t bytes) {
        low = std::min(low, offset);
        high = std::max(high, offset + bytes);
    }
};

/// What a step must check. If its own address is aligned, so are those of all the accesses that it covers.
struct AccessCheck {
    Reach all;  ///< Empty if an earlier step's check covers this one.
    Reach stores;
};

/// One check for each step.
std::vector<AccessCheck> plan_accesses(std::span<const Step> block);

}  // namespace pqvp::isa::jit
