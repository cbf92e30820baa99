// What LEIA's tests share: a controller with no bus, and statistics that owe nothing to the model.
#pragma once

#include <cmath>
#include <numeric>
#include <random>

#include "models/leia/controller.h"
#include "models/leia/gaussian_table.h"
#include "tests/unit/bench.h"

namespace pqvp::leia {

using Words = std::vector<uint32_t>;
using Program = std::vector<Word>;

constexpr Word load(uint32_t d, uint32_t address) { return Word::of(Opcode::reg_rd, d).at(address); }
constexpr Word store(uint32_t a, uint32_t address) { return Word::of(Opcode::reg_st, 0, a).at(address); }
constexpr Word centred(Word word) { return word.with(reg::instruction.centred); }
constexpr Word in_message(Word word) { return word.with(reg::instruction.message); }

inline constexpr Word ntt = Word::of(Opcode::ntt);
inline constexpr Word intt = Word::of(Opcode::intt);
inline constexpr Word gaussian = Word::sample(Source::gaussian);

/// Table II's modulus.
inline constexpr Ring ring_256{.modulus = 12289, .log2_degree = 8, .root = 2401};

inline Words random_words(size_t count, uint32_t seed) {
    Words words(count);
    std::ranges::generate(words, std::mt19937(seed));
    return words;
}

/// Leaves so many vectors of signed samples at the start of data memory.
inline Program sampling_program(Word sample, uint32_t vectors) {
    Program program;
    for (uint32_t i = 0; i < vectors; ++i)
        program.insert(program.end(), {sample, centred(store(0, 256 * i))});
    return program;
}

struct Rig {
    explicit Rig(const Overrides& overrides = {}) : settings(chip_settings(overrides)) {}

    /// Expects no fault, and returns the cycles.
    int64_t run(const Program& program) {
        steps = controller.run(configuration, program);
        EXPECT_EQ(steps.back().cause, "");
        configuration = controller.configuration();
        Cycles total;
        for (const Step& step : steps) total += step.cycles();
        return total.count();
    }
    void put(uint32_t address, const Words& words) { std::ranges::copy(words, &memories.data[address]); }
    Words get(uint32_t address, size_t count) const {
        return {memories.data.begin() + address, memories.data.begin() + address + count};
    }
    void put_tree(const std::vector<uint16_t>& tree, uint32_t levels) {
        ASSERT_LE(tree.size(), memories.tree.size());
        std::ranges::copy(tree, memories.tree.begin());
        configuration.tree_levels = levels;
    }
    void put_gaussian(double sigma, uint32_t levels) {
        put_tree(compress(gaussian_table(sigma, levels), levels), levels);
    }

    Settings settings;
    Controller controller{Section(settings, "leia")};
    Memories& memories = controller.memories;
    Configuration configuration{.ring = ring_256};
    std::vector<Step> steps;
};

/// Pearson's test against the discrete Gaussian, which true samples fail once in ten thousand times.
inline bool passes_chi_square(const Words& samples, double sigma) {
    const int reach = static_cast<int>(12 * sigma);
    std::vector<double> weights;
    for (int x = -reach; x <= reach; ++x) weights.push_back(std::exp(-x / sigma * x / sigma / 2));
    const auto count = static_cast<double>(samples.size());
    const double scale = count / std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<int> seen(weights.size());
    for (const uint32_t sample : samples) ++seen.at(sample + reach);

    // Neighbours share a bin until it expects 20, and the last bin takes the tail.
    double statistic = 0, freedom = -1, expected = 0, observed = 0, left = count;
    for (size_t i = 0; i < weights.size(); ++i) {
        expected += weights[i] * scale;
        left -= weights[i] * scale;
        observed += seen[i];
        if ((expected < 20 || left < 20) && i + 1 < weights.size()) continue;
        statistic += (observed - expected) * (observed - expected) / expected;
        freedom += 1;
        expected = observed = 0;
    }
    // Wilson and Hilferty's approximation of the quantile.
    const double variance = 2 / (9 * freedom);
    return statistic < freedom * std::pow(1 - variance + 3.72 * std::sqrt(variance), 3);
}

}  // namespace pqvp::leia
