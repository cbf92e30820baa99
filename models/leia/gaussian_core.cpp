#include "models/leia/gaussian_core.h"

#include <bit>

#include "models/leia/binomial_sampler.h"
#include "models/leia/random_bits.h"

namespace pqvp::leia {

GaussianCore::GaussianCore(const Section& settings)
    : modules_(settings.number("samplers")),
      level_skipping_(settings.flag("level_skipping")),
      tree_level_(settings.cycles("tree_level")),
      cache_halfword_(settings.cycles("cache_halfword")),
      search_step_(settings.cycles("search_step")),
      miss_(settings.cycles("miss")),
      binomial_start_(settings.cycles("binomial_start")),
      binomial_sample_(settings.cycles("binomial_sample")) {}

Cycles GaussianCore::load_tree(std::span<const uint16_t> memory, uint32_t levels) {
    if (!tree_.load(memory, levels) || tree_.flaw()) return {};
    return cache_halfword_ * L1Cache(tree_, level_skipping_).halfwords(tree_);
}

Cycles GaussianCore::gaussian(const Key& key, uint32_t draw, std::span<uint32_t> samples) {
    RandomBits bits(chacha20_, key, draw);
    const L1Cache l1(tree_, level_skipping_);
    L2Arbiter arbiter;
    std::array<Cycles, max_modules> clocks{};
    const std::span<Cycles> free_at = std::span(clocks).first(modules_);
    for (uint32_t i = 0; i < samples.size(); ++i) {
        bits.begin_sample(i);
        const bool negative = bits.take(1);
        const DdgTree::Leaf leaf = tree_.walk(bits);
        samples[i] = negative ? -leaf.magnitude : leaf.magnitude;
        // The module that is free first takes the sample. All misses come equally long after their starts, so
        // they reach the arbiter in order.
        Cycles& module = *std::ranges::min_element(free_at);
        module = finish(leaf, module, l1, arbiter);
    }
    counts_.samples += std::ssize(samples);
    return std::ranges::max(free_at);
}

Cycles GaussianCore::finish(const DdgTree::Leaf& leaf, Cycles time, L1Cache l1, L2Arbiter& arbiter) {
    // The paper's two steps: the walk; then loading the leaf's row, and a binary search for its slice.
    const uint32_t walked = leaf.depth - l1.skipped();
    const Cycles load = cache_halfword_ * leaf.slices;
    const Cycles search = search_step_ * (leaf.slices > 1 ? std::bit_width(leaf.slices - 1) : 0);
    counts_.levels_walked += walked;
    if (l1.holds(leaf.depth)) return time + tree_level_ * walked + load + search;

    const Cycles asked = time + tree_level_ * L1Cache::capacity;
    const Cycles held = miss_ + tree_level_ * (walked - L1Cache::capacity) + load;
    const Cycles granted = arbiter.acquire(asked, held);
    ++counts_.misses;
    counts_.waited += granted - asked;
    return granted + held + search;
}

Cycles GaussianCore::binomial(uint32_t eta, const Key& key, uint32_t draw, std::span<uint32_t> samples) {
    std::array<uint32_t, binomial_words(max_eta, vector_words)> buffer;
    const auto bits = std::span(buffer).first(binomial_words(eta, samples.size()));
    chacha20_.keystream(key, draw, 0, bits);
    return binomial(eta, bits, samples);
}

Cycles GaussianCore::binomial(uint32_t eta, std::span<const uint32_t> bits,
                              std::span<uint32_t> samples) const {
    sample_binomial(eta, bits, samples);
    return binomial_start_ + binomial_sample_ * ((std::ssize(samples) + modules_ - 1) / modules_);
}

}  // namespace pqvp::leia
