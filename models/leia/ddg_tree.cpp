#include "models/leia/ddg_tree.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "models/arithmetic/simd.h"

namespace pqvp::leia {
namespace {

PQVP_SIMD uint32_t count_ones(std::span<const uint16_t> halfwords) {
    uint32_t ones = 0;
    for (const uint16_t halfword : halfwords) ones += std::popcount(halfword);
    return ones;
}

/// One more than the largest magnitude in the level.
uint32_t width_of(const DdgTree::Level& level) {
    auto kept = level.slices.rbegin();
    for (size_t slice = 16 * level.masks.size(); slice-- > 0;) {
        if (!(level.masks[slice / 16] >> slice % 16 & 1)) continue;
        if (const uint16_t bits = *kept++) return slice * DdgTree::slice_bits + std::bit_width(bits);
    }
    return 0;
}

}  // namespace

bool DdgTree::load(std::span<const uint16_t> memory, uint32_t levels) {
    if (levels == wanted_levels_ && std::equal(image_.begin(), image_.end(), memory.begin())) return false;
    image_.assign(memory.begin(), memory.end());
    wanted_levels_ = levels;
    flaw_ = read_levels();
    if (!flaw_) flaw_ = check_sum();
    if (!flaw_) survey();
    return true;
}

const char* DdgTree::read_levels() {
    levels_.clear();
    if (wanted_levels_ == 0 || wanted_levels_ > max_levels) return "tree_levels is outside 1 to 256";
    constexpr const char* overrun = "the tree runs past the end of its memory";
    std::span<const uint16_t> rest = image_;
    while (levels_.size() < wanted_levels_) {
        if (rest.empty() || rest.size() - 1 < rest[0]) return overrun;
        Level level{.masks = rest.subspan(1, rest[0])};
        const uint32_t kept = count_ones(level.masks);
        if (rest.size() < level.halfwords() + kept) return overrun;
        level.slices = rest.subspan(level.halfwords(), kept);
        level.ones = count_ones(level.slices);
        rest = rest.subspan(level.halfwords());
        levels_.push_back(level);
    }
    image_.resize(image_.size() - rest.size());
    return nullptr;
}

const char* DdgTree::check_sum() const {
    int64_t width = 0;
    for (const Level& level : levels_) width = std::max<int64_t>(width, width_of(level));
    // The inner nodes of level l are what is missing from 1, in units of 2^-l. Truncation loses less than a
    // unit of the last level for each magnitude, and we allow as much again for the tail beyond them. A count
    // above that can only grow, so the bound holds at every level, and keeps a walk within 32 bits.
    int64_t inner_nodes = 1;
    for (const Level& level : levels_) {
        inner_nodes = 2 * inner_nodes - level.ones;
        if (inner_nodes < 0) return "the tree's probabilities add up to more than 1";
        if (inner_nodes > 2 * width)
            return "the tree's probabilities fall short of 1 by more than truncation explains";
    }
    // What is missing goes to 0, and must be too little to change the distribution's shape.
    if (std::ldexp(static_cast<double>(inner_nodes), 16 - static_cast<int>(levels_.size())) > 1)
        return "the tree has too few levels: its probabilities fall short of 1 by more than 2^-16";
    return nullptr;
}

void DdgTree::survey() {
    const auto first_leaf = std::ranges::find_if(levels_, [](const Level& level) { return level.ones != 0; });
    empty_levels_ = first_leaf - levels_.begin();
    double chance_of_zero = 0;
    double weight = 1;
    for (const Level& level : levels_) {
        weight /= 2;
        if (level.ones != 0 && level.masks[0] & level.slices[0] & 1) chance_of_zero += weight;
    }
    sigma_ = std::numbers::inv_sqrtpi / std::numbers::sqrt2 / chance_of_zero;
}

void DdgTree::unpack(Level& level) {
    level.magnitudes.reserve(level.ones);
    auto kept = level.slices.begin();
    for (uint32_t i = 0; i < level.masks.size(); ++i) {
        for (uint32_t mask = level.masks[i]; mask != 0; mask &= mask - 1) {
            const uint32_t slice = 16 * i + std::countr_zero(mask);
            for (uint32_t bits = *kept++; bits != 0; bits &= bits - 1)
                level.magnitudes.push_back(slice * slice_bits + std::countr_zero(bits));
        }
    }
}

}  // namespace pqvp::leia
