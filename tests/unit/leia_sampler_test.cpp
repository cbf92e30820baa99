// LEIA's Gaussian core: its random bits, its tree, the distribution of its samples and its cycles.
#include <numbers>

#include "tests/unit/leia_rig.h"

namespace pqvp::leia {
namespace {

const double narrow_sigma = 11.32 / std::sqrt(2 * std::numbers::pi);

Words keystream(const Key& key, uint32_t draw, uint32_t stream, size_t count = 256) {
    Words words(count);
    ChaCha20().keystream(key, draw, stream, words);
    return words;
}

/// The manual's walk, over a table that was never compressed.
Words walk_by_the_manual(const GaussianTable& table, uint32_t levels, const Key& key, uint32_t draw) {
    std::vector<Words> streams, leaves(levels);
    for (uint32_t k = 0; k <= levels / 32; ++k) streams.push_back(keystream(key, draw, k));
    for (uint32_t level = 0; level < levels; ++level) {
        for (uint32_t k = 0; k < table.size(); ++k) {
            if (table[k][level]) leaves[level].push_back(k);
        }
    }
    Words samples(256);
    for (uint32_t i = 0; i < 256; ++i) {
        const auto bit = [&](uint32_t t) { return streams[t / 32][i] >> (31 - t % 32) & 1; };
        for (uint32_t level = 0, d = 0; level < levels; d -= leaves[level++].size()) {
            d = 2 * d + bit(level + 1);
            if (d >= leaves[level].size()) continue;
            samples[i] = bit(0) ? -leaves[level][d] : leaves[level][d];
            break;
        }
    }
    return samples;
}

/// Every one of `width` magnitudes has a leaf at each level from `first` to `last`.
GaussianTable uniform_table(size_t width, uint32_t first, uint32_t last) {
    GaussianTable::value_type bits;
    for (uint32_t level = first; level <= last; ++level) bits.set(level - 1);
    return GaussianTable(width, bits);
}

struct LeiaSamplerTest : testing::Test, Rig {
    LeiaSamplerTest() { configuration = {.ring = {.modulus = ~0U}, .key = {1, 2, 3, 4, 5, 6, 7, 8}}; }

    Words a_million_samples(double sigma) {
        put_gaussian(sigma, 128);
        Words samples;
        while (samples.size() < 1'000'000) {
            run(sampling_program(gaussian, 190));
            samples.insert(samples.end(), memories.data.begin(), memories.data.begin() + 190 * 256);
        }
        return samples;
    }
};

TEST_F(LeiaSamplerTest, KeystreamsAreThoseOfRfc8439) {
    EXPECT_EQ(keystream({}, 0, 0, 2), (Words{0xADE0B876, 0x903DF1A0}));  // A.1, vector 1.
    Key key;
    std::ranges::generate(bytes_of(key), [next = 0]() mutable { return next++; });
    const Words blocks = keystream(key, 0x0900'0000, 0x4A00'0000, 19);  // Section 2.3.2, which is block 1.
    EXPECT_EQ(Words(blocks.begin() + 16, blocks.end()), (Words{0xE4E7F110, 0x15593BD1, 0x1FDD0F50}));
}

TEST_F(LeiaSamplerTest, BinomialSamplesFollowTheirDefinitionFromEitherSource) {
    for (uint32_t eta = 1; eta <= 16; ++eta) {
        const Words bits = keystream(configuration.key, eta - 1, 0);
        Words expected(256);
        for (uint32_t t = 0; t < 512 * eta; ++t) {
            const uint32_t bit = bits[t / 32] >> t % 32 & 1;
            expected[t / (2 * eta)] += t / eta % 2 ? -bit : bit;
        }
        std::ranges::copy(bits, &memories.message[7]);
        for (const Source source : {Source::binomial, Source::binomial_of_message}) {
            EXPECT_EQ(run(sampling_program(Word::sample(source, eta).at(7), 1)), 262 + 20 + 16);
            EXPECT_EQ(get(0, 256), expected) << eta;
            EXPECT_EQ(configuration.draw, eta);
        }
    }
}

TEST_F(LeiaSamplerTest, TheTableAndItsTreeMatchPythonsDecimalArithmetic) {
    const GaussianTable table = gaussian_table(215, 256);
    constexpr std::string_view entry_1000 =
        "0000013fc6d1b7a0ecaa9e1793fa430800be5595220e8bafd1804f76081fa0b5";
    for (size_t level = 0; level < 256; ++level) {
        const int digit = std::stoi(std::string(1, entry_1000[level / 4]), nullptr, 16);
        ASSERT_EQ(table[1000][level], digit >> (3 - level % 4) & 1) << level;
    }
    EXPECT_EQ(compress(table, 256).size() * 2, 88'688);
}

TEST_F(LeiaSamplerTest, EveryStringOfBitsReachesTheLeafThatItShould) {
    struct Bits {
        uint32_t take(uint32_t count) { return string >> (left -= count) & ((1U << count) - 1); }
        uint32_t string;
        uint32_t left = 4;
    };
    // In sixteenths: 7 for magnitude 0, 5 for 17, 2 for 18 and 1 for 258, which leaves 1 over. Level 3 keeps
    // a slice that it need not.
    const std::vector<uint16_t> memory{0,     1, 0b11, 0b1,  0b10, 1,   0b111, 0b1,
                                       0b100, 0, 2,    0b11, 0b1,  0b1, 0b10,  0b100};
    DdgTree tree;
    tree.load(memory, 4);
    ASSERT_TRUE(std::string_view(tree.flaw()).starts_with("the tree has too few levels"));
    Words magnitudes, depths;
    for (uint32_t string = 0; string < 16; ++string) {
        Bits bits{string};
        const DdgTree::Leaf leaf = tree.walk(bits);
        magnitudes.push_back(leaf.magnitude);
        depths.push_back(leaf.depth);
    }
    EXPECT_EQ(magnitudes, (Words{0, 0, 0, 0, 17, 17, 17, 17, 0, 0, 18, 18, 0, 17, 258, 0}));
    EXPECT_EQ(depths, (Words{2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4}));
}

TEST_F(LeiaSamplerTest, SamplesAreBitForBitThoseOfTheManual) {
    for (const auto& [sigma, levels] :
         {std::pair(1.0, 256), {narrow_sigma, 96}, {215, 64}, {narrow_sigma, 21}}) {
        put_gaussian(sigma, levels);
        configuration.draw = ~0U;
        run(sampling_program(gaussian, 2));
        const GaussianTable table = gaussian_table(sigma, levels);
        EXPECT_EQ(get(0, 256), walk_by_the_manual(table, levels, configuration.key, ~0U));
        EXPECT_EQ(get(256, 256), walk_by_the_manual(table, levels, configuration.key, 0));
        EXPECT_EQ(configuration.draw, 1);
    }
}

TEST_F(LeiaSamplerTest, ALongWalkGoesOnIntoTheNextKeystream) {
    // A walk passes level 31 of this tree if its first 17 bits are ones.
    const GaussianTable table = uniform_table(1 << 14, 15, 44);
    put_tree(compress(table, 44), 44);
    const auto is_long = [](uint32_t word) { return (word | 0x8000'3FFF) == ~0U; };
    for (int found = 0; found < 4; ++found) {
        while (std::ranges::none_of(keystream(configuration.key, configuration.draw, 0), is_long))
            ++configuration.draw;
        run(sampling_program(gaussian, 1));
        EXPECT_EQ(get(0, 256), walk_by_the_manual(table, 44, configuration.key, configuration.draw - 1));
    }
}

TEST_F(LeiaSamplerTest, AMillionSamplesPassAChiSquareTestThatSigmaOffByTwoPercentFails) {
    for (const double sigma : {4.5, 215.0}) {
        EXPECT_TRUE(passes_chi_square(a_million_samples(sigma), sigma)) << sigma;
        for (const double error : {0.98, 1.02})
            EXPECT_FALSE(passes_chi_square(a_million_samples(sigma * error), sigma)) << sigma * error;
    }
}

TEST_F(LeiaSamplerTest, ModulesAndSkippingChangeTheCyclesButNoSample) {
    std::set<Words> samples;
    std::map<std::string, std::vector<int64_t>> cycles;
    for (const std::string skipping : {"true", "false"}) {
        for (const std::string modules : {"1", "2", "3", "4"}) {
            Rig rig({{"leia.samplers", modules}, {"leia.level_skipping", skipping}});
            rig.put_gaussian(215, 64);
            cycles[skipping].push_back(rig.run(sampling_program(gaussian, 8)));
            samples.insert(rig.get(0, 2048));
        }
    }
    EXPECT_EQ(samples.size(), 1);
    for (size_t i = 0; i < 4; ++i) {
        EXPECT_LT(cycles["true"][i], cycles["false"][i]);
        const double speed_up =
            static_cast<double>(cycles["true"][0]) / static_cast<double>(cycles["true"][i]);
        EXPECT_NEAR(speed_up, i + 1.0, 0.15);
    }
}

TEST_F(LeiaSamplerTest, TheArbiterSerialisesModulesThatMiss) {
    // Every walk ends at level 7, in a row of 8 slices: the L1 has it only if the six empty levels are
    // skipped.
    const auto sampling = [](const char* modules, const char* skipping) {
        Rig rig({{"leia.samplers", modules},
                 {"leia.level_skipping", skipping},
                 {"leia.costs.miss", "10"},
                 {"leia.costs.search_step", "2"}});
        rig.put_tree(compress(uniform_table(128, 7, 7), 7), 7);
        rig.run({gaussian});
        const GaussianCore::Counts& counts = rig.controller.gaussian_core().counts();
        return std::tuple(rig.steps[0].sampling.cycles.count(), counts.misses, counts.waited > Cycles());
    };
    constexpr int in_l1 = 6, in_l2 = 10 + 1 + 8, search = 3 * 2;
    EXPECT_EQ(sampling("4", "true"), std::tuple(64 * (1 + 8 + search), 0, false));
    EXPECT_EQ(sampling("1", "false"), std::tuple(256 * (in_l1 + in_l2 + search), 256, false));
    EXPECT_EQ(sampling("4", "false"), std::tuple(in_l1 + 256 * in_l2 + search, 256, true));
}

TEST_F(LeiaSamplerTest, TheCachesAreFilledOnlyWhenTheTreeHasChanged) {
    const auto fills = [&] {
        run({gaussian, gaussian});
        EXPECT_EQ(steps[1].cache_fill.cycles, Cycles());
        return steps[0].cache_fill.cycles.count();
    };
    // Six levels, each a count, a mask and two slices.
    put_tree(compress(uniform_table(32, 6, 24), 24), 24);
    EXPECT_EQ(fills(), 24);
    EXPECT_EQ(fills(), 0);
    memories.tree.back() = 1;
    EXPECT_EQ(fills(), 0);
    memories.tree[5 + 19 * 4 - 1] ^= 1;  // The last slice.
    EXPECT_EQ(fills(), 24);
    configuration.tree_levels = 23;
    EXPECT_EQ(fills(), 24);
}

TEST_F(LeiaSamplerTest, TreesFitUpToThePrecisionsInTheManual) {
    const auto fits = [&](double sigma, uint32_t levels) {
        return compress(gaussian_table(sigma, levels), levels).size() <= memories.tree.size();
    };
    for (const auto& [sigma, levels] : {std::pair(215, 212), {490, 128}, {1000, 84}, {1500, 68}}) {
        EXPECT_TRUE(fits(sigma, levels));
        EXPECT_FALSE(fits(sigma, levels + 1));
    }
    EXPECT_TRUE(fits(160, 256));
}

}  // namespace
}  // namespace pqvp::leia
