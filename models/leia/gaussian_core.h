// The parallel Knuth-Yao sampler of the paper's Fig. 7, whose modules also make binomial noise.
#pragma once

#include "models/leia/chacha20.h"
#include "models/leia/tree_caches.h"
#include "vp/core/settings.h"

namespace pqvp::leia {

/// Samples are signed words, up to a vector of them at a time. Each operation returns its cycles.
class GaussianCore {
public:
    static constexpr uint32_t max_modules = 4;

    /// Of all Gaussian samples so far.
    struct Counts {
        int64_t samples = 0;
        int64_t levels_walked = 0;
        int64_t misses = 0;
        Cycles waited;  ///< For the arbiter.
    };

    explicit GaussianCore(const Section& settings);

    /// Fills the L1 caches, if the tree has changed and has no flaw.
    Cycles load_tree(std::span<const uint16_t> memory, uint32_t levels);
    Cycles gaussian(const Key& key, uint32_t draw, std::span<uint32_t> samples);
    Cycles binomial(uint32_t eta, const Key& key, uint32_t draw, std::span<uint32_t> samples);
    Cycles binomial(uint32_t eta, std::span<const uint32_t> bits, std::span<uint32_t> samples) const;

    const DdgTree& tree() const { return tree_; }
    const Counts& counts() const { return counts_; }
    uint32_t modules() const { return modules_; }
    bool level_skipping() const { return level_skipping_; }

private:
    /// When a module that starts on a sample at `time` has finished it.
    Cycles finish(const DdgTree::Leaf& leaf, Cycles time, L1Cache l1, L2Arbiter& arbiter);

    uint32_t modules_;
    bool level_skipping_;
    Cycles tree_level_;
    Cycles cache_halfword_;
    Cycles search_step_;
    Cycles miss_;
    Cycles binomial_start_;
    Cycles binomial_sample_;
    DdgTree tree_;
    ChaCha20 chacha20_;
    Counts counts_;
};

}  // namespace pqvp::leia
