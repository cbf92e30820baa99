// The discrete distribution generation tree of the paper's Fig. 5, read from its compressed bit-planes, and
// Knuth and Yao's walk over it. docs/leia.md gives the format.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pqvp::leia {

class DdgTree {
public:
    static constexpr uint32_t max_levels = 256;
    static constexpr uint32_t slice_bits = 16;

    /// A bit-plane. Each of its ones is a leaf, which the paper calls a non-empty node.
    struct Level {
        uint32_t halfwords() const { return 1 + masks.size() + slices.size(); }

        std::span<const uint16_t> masks;
        std::span<const uint16_t> slices;
        uint32_t ones = 0;
        std::vector<uint32_t> magnitudes;  ///< Of the ones. Unpacked when a walk first ends here, as few do.
    };
    struct Leaf {
        uint32_t magnitude;
        uint32_t depth;   ///< The bits that the walk used.
        uint32_t slices;  ///< In its row; 0 for a walk that passed the last level.
    };

    DdgTree() = default;
    DdgTree(const DdgTree&) = delete;

    /// Takes a copy of the tree in `memory`, unless it has that one already. Returns whether it did.
    bool load(std::span<const uint16_t> memory, uint32_t levels);
    /// Why the tree cannot be walked, or null.
    const char* flaw() const { return flaw_; }

    std::span<const Level> levels() const { return levels_; }
    /// Above the first leaf.
    uint32_t empty_levels() const { return empty_levels_; }
    /// Of the Gaussian that gives 0 as often as this tree does.
    double sigma() const { return sigma_; }

    /// `bits.take(n)` supplies the next n random bits, the first of them highest.
    Leaf walk(auto& bits) {
        uint32_t distance = bits.take(empty_levels_);
        for (uint32_t depth = empty_levels_; depth < levels_.size(); ++depth) {
            Level& level = levels_[depth];
            distance = 2 * distance + bits.take(1);
            if (distance < level.ones) {
                if (level.magnitudes.empty()) unpack(level);
                return {level.magnitudes[distance], depth + 1, static_cast<uint32_t>(level.slices.size())};
            }
            distance -= level.ones;
        }
        return {0, static_cast<uint32_t>(levels_.size()), 0};
    }

private:
    const char* read_levels();
    const char* check_sum() const;
    void survey();
    static void unpack(Level& level);

    std::vector<uint16_t> image_;  ///< As much of the memory as the tree depends on.
    uint32_t wanted_levels_ = UINT32_MAX;
    std::vector<Level> levels_;
    const char* flaw_ = nullptr;
    uint32_t empty_levels_ = 0;
    double sigma_ = 0;
};

}  // namespace pqvp::leia
