// XCRYPT's datapath: exact when its devices are ideal, and wrong in the expected ways when they are not.
#include <cmath>
#include <random>

#include "models/xcrypt/efficiency.h"
#include "models/xcrypt/failures.h"
#include "models/xcrypt/tile.h"
#include "tests/unit/bench.h"

namespace pqvp::xcrypt {
namespace {

using Values = std::vector<int32_t>;

Settings settings_with(const Overrides& overrides) {
    Settings settings;
    settings.declare("", Configuration::specification());
    for (const auto& [key, value] : overrides) settings.assign("xcrypt." + key, value, "test");
    return settings;
}

Configuration configured(const Overrides& overrides, Role role = Role::decrypt) {
    const Settings settings = settings_with(overrides);
    return {{settings, "xcrypt"}, role};
}

Values uniform(int rank, int least, int most, unsigned seed = 1) {
    std::mt19937 random(seed);
    Values values(rank * degree);
    for (int32_t& value : values) value = least + static_cast<int32_t>(random() % (most - least + 1));
    return values;
}

Coefficients schoolbook(const Values& inputs, const Values& secret, int64_t modulus) {
    std::vector<int64_t> sums(2 * degree);
    int64_t* sum = sums.data();
    for (size_t i = 0; i < secret.size(); ++i) {
        const int64_t input = inputs[i];
        const int32_t* row = &secret[i - i % degree];
        for (int j = 0; j < degree; ++j) sum[i % degree + j] += input * row[j];
    }
    Coefficients product;
    for (int i = 0; i < degree; ++i)
        product[i] = static_cast<int32_t>(((sum[i] - sum[degree + i]) % modulus + modulus) % modulus);
    return product;
}

/// A tile that holds a secret of Saber's shape.
struct Programmed {
    explicit Programmed(const Overrides& overrides, uint64_t seed = 1) : tile(configured(overrides), seed) {
        tile.program(secret, {});
    }
    Coefficients multiply() { return tile.multiply(inputs, 1024); }
    bool is_right() { return multiply() == schoolbook(inputs, secret, 1024); }

    Values secret = uniform(3, -4, 4), inputs = uniform(3, 0, 1023, 2);
    Tile tile;
};

class XcryptDesignTest : public testing::TestWithParam<size_t> {};
INSTANTIATE_TEST_SUITE_P(, XcryptDesignTest, testing::Range<size_t>(0, 45), [](const auto& info) {
    std::string name = designs().at(info.param).name();
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST_P(XcryptDesignTest, ProductsAreExactAlsoAtTheExtremes) {
    for (const Shape shape : {Shape{3, 4}, Shape{2, 5}, Shape{4, 7}, Shape{1, 1}}) {
        const int size = shape.rank * degree;
        const std::vector<std::pair<Values, Values>> cases{
            {uniform(shape.rank, -shape.bound, shape.bound), uniform(shape.rank, -20000, 20000, 2)},
            {Values(size, shape.bound), Values(size, -1)},
            {Values(size, -shape.bound), uniform(shape.rank, -1, 0)}};
        for (const auto& [secret, inputs] : cases) {
            for (const uint32_t modulus : {2, 1024, 8192, 3329}) {
                const Coefficients expected = schoolbook(inputs, secret, modulus);
                for (const char* adc : {"modulo", "full"}) {
                    Tile tile(configured({{"design", designs()[GetParam()].name()}, {"adc", adc}},
                                         modulus == 1024 ? Role::decrypt : Role::encrypt),
                              1);
                    tile.program(secret, shape);
                    ASSERT_EQ(tile.multiply(inputs, modulus), expected)
                        << shape.rank << " " << modulus << " " << adc;
                    ASSERT_EQ(tile.saturated_samples(), 0);
                }
            }
        }
    }
}

TEST(XcryptTileTest, NoRealAdcCanDropTheHighBits) {
    for (const char* adc : {"clipping", "coarse"}) {
        EXPECT_EQ(count_failures(configured({{"design", "sb-adcshare"}, {"adc", adc}}), 1, 20), 20);
        EXPECT_EQ(count_failures(configured({{"adc", adc}}), 1, 20), 0);
    }
}

TEST(XcryptTileTest, SixBitsSaturateOnlyWhenEveryRowIsDriven) {
    Programmed six(Overrides{{"adc_bits", "6"}});
    EXPECT_TRUE(six.is_right());
    EXPECT_EQ(six.tile.saturated_samples(), 0);
    std::ranges::fill(six.inputs, 1023);
    EXPECT_FALSE(six.is_right());
    EXPECT_GT(six.tile.saturated_samples(), 0);
}

TEST(XcryptTileTest, ACellKeepsItsErrorUntilItIsWrittenAgain) {
    Programmed noisy(Overrides{{"cell_sigma", "5%"}}), twin(Overrides{{"cell_sigma", "5%"}});
    const Coefficients first = noisy.multiply();
    EXPECT_EQ(noisy.multiply(), first);
    EXPECT_EQ(twin.multiply(), first);
    EXPECT_NE(Programmed({{"cell_sigma", "5%"}}, 2).multiply(), first);
    noisy.tile.program(noisy.secret, {});
    EXPECT_NE(noisy.multiply(), first);
}

TEST(XcryptTileTest, ReadNoiseIsNewAtEachRead) {
    Programmed noisy(Overrides{{"read_sigma", "5%"}});
    const Coefficients first = noisy.multiply();
    EXPECT_NE(noisy.multiply(), first);
}

TEST(XcryptTileTest, StuckCellsAndSacWeightsBelongToTheChip) {
    for (const char* defect : {"stuck_on", "stuck_off", "weight_sigma"}) {
        const Overrides overrides{{"design", "sb-sac-basic"}, {defect, "1%"}};
        Programmed chip(overrides);
        const Coefficients first = chip.multiply();
        EXPECT_FALSE(chip.is_right());
        chip.tile.program(chip.secret, {});
        EXPECT_EQ(chip.multiply(), first);
        EXPECT_NE(Programmed(overrides, 2).multiply(), first);
    }
    EXPECT_TRUE(Programmed(Overrides{{"weight_sigma", "1%"}}).is_right());
}

/// With every row driven.
std::vector<float> currents_of(Rows column, const Overrides& overrides) {
    constexpr size_t columns = 4096;
    const Cells cells = configured(overrides).cells;
    Normal noise(Uniform{1});
    Crossbar crossbar;
    crossbar.write(std::vector(columns, column), false, {128, 1, Uniform{2}}, cells, noise);
    std::vector<float> currents(columns);
    crossbar.read(0, ~Rows{0}, cells, noise, currents);
    return currents;
}

void expect_moments(const std::vector<float>& samples, double mean, double deviation) {
    const auto count = static_cast<double>(samples.size());
    double sum = 0, squares = 0;
    for (const double sample : samples) sum += sample - mean, squares += std::pow(sample - mean, 2);
    EXPECT_NEAR(sum / count, 0, 4 * deviation / std::sqrt(count) + 1e-4);
    EXPECT_NEAR(std::sqrt(squares / count), deviation, 4 * deviation / std::sqrt(count) + 1e-4);
}

TEST(XcryptCrossbarTest, ABitlineSumsItsCellsAndTheirErrors) {
    constexpr Rows thirty_six = (Rows{1} << 36) - 1;
    expect_moments(currents_of(thirty_six, {{"cell_sigma", "5%"}}), 36, 0.3);
    expect_moments(currents_of(thirty_six, {{"read_sigma", "5%"}}), 36, 0.3);
    expect_moments(currents_of(thirty_six, {{"on_off_ratio", "46"}}), 38, 0);
    expect_moments(currents_of(0, {{"on_off_ratio", "2"}, {"cell_sigma", "10%"}}), 64, 0.05 * std::sqrt(128));
    expect_moments(currents_of(thirty_six, {{"stuck_on", "10%"}}), 36 + 9.2, std::sqrt(92 * 0.1 * 0.9));
    expect_moments(currents_of(thirty_six, {{"stuck_off", "10%"}}), 36 - 3.6, std::sqrt(36 * 0.1 * 0.9));
}

TEST(XcryptTileTest, CellsThatAreOffSpoilAProductUnlessTheirCurrentIsCancelled) {
    EXPECT_TRUE(Programmed(Overrides{{"on_off_ratio", "257"}}).is_right());
    EXPECT_FALSE(Programmed(Overrides{{"on_off_ratio", "50"}}).is_right());
    for (const char* design : {"sb", "tc4k2-sac-all"}) {
        EXPECT_TRUE(Programmed({{"design", design}, {"on_off_ratio", "7"}, {"cancel_off_current", "true"}})
                        .is_right());
    }
}

TEST(XcryptTileTest, CellsWearOutAfterTheirLastWrite) {
    Programmed chip(Overrides{{"endurance", "3"}});
    chip.tile.erase(3);
    chip.tile.program(chip.secret, {});
    EXPECT_TRUE(chip.is_right());
    chip.tile.program(chip.secret, {});
    EXPECT_FALSE(chip.is_right());
    EXPECT_EQ(chip.tile.most_writes(), 4);

    Programmed cascade({{"design", "sb-cascade"}, {"endurance", "2"}});
    EXPECT_TRUE(cascade.is_right());
    EXPECT_TRUE(cascade.is_right());
    EXPECT_FALSE(cascade.is_right());
}

TEST(XcryptNoiseTest, NumbersAreNormalIntoTheTailsAndUncorrelated) {
    std::vector<float> numbers(1 << 21);
    Normal(Uniform{7}).fill(numbers);
    const auto count = static_cast<double>(numbers.size());
    for (const double edge : {-4.0, -3.0, -1.5, -0.5, 0.0, 0.3, 1.0, 2.0, 3.5, 4.0}) {
        const double share = std::erfc(edge / std::sqrt(2)) / 2;
        double above = 0;
        for (const float number : std::span(numbers.data(), numbers.size())) above += number > edge;
        EXPECT_NEAR(above, share * count, 4 * std::sqrt(count * share * (1 - share))) << edge;
    }
    for (const size_t lag : {1, 16, 32}) {
        double products = 0;
        for (size_t i = lag; i < numbers.size(); ++i) products += numbers[i] * numbers[i - lag];
        EXPECT_NEAR(products, 0, 4 * std::sqrt(count)) << lag;
    }
}

TEST(XcryptTileTest, FailureRatesAgreeWithAnIndependentSimulation) {
    // Each was measured over 500 decryptions by another program, with the same encoding.
    const std::vector<std::tuple<const char*, const char*, double>> rates{
        {"sb", "1%", 0},           {"sb", "2%", 0.05},           {"sb", "2.5%", 0.83},     {"sb", "6%", 1},
        {"sb-sac-all", "0.1%", 0}, {"sb-sac-all", "0.2%", 0.57}, {"sb-sac-all", "0.5%", 1}};
    for (const auto& [design, sigma, rate] : rates) {
        const int64_t trials = rate == 0 || rate == 1 ? 20 : 200;
        const auto failures =
            count_failures(configured({{"design", design}, {"cell_sigma", sigma}}), 1, trials);
        EXPECT_NEAR(static_cast<double>(failures) / static_cast<double>(trials), rate,
                    3 * std::sqrt(rate * (1 - rate) * (1.0 / 200 + 1.0 / 500)))
            << design << " " << sigma;
    }
}

TEST(XcryptBillTest, ExactCostingChargesToomCooksWiderOperands) {
    // Its 21 parts need 130 cells a coefficient and not 84, and its four products 61 cycles and not 49.
    const Settings settings = settings_with({});
    const Efficiency exact({settings, "xcrypt"}, Role::encrypt, design_named("tc4k2"));
    EXPECT_EQ(exact.nanoseconds, 32 * 25 + 61 * 8);
    EXPECT_NEAR(exact.write_nanojoules, 3 * 130 * 32 * 32 * 1e-4, 1e-6);
}

TEST(XcryptBillTest, EachBitlineThatASacTakesCostsATia) {
    const auto tias = [](const char* costing) {
        return bill_for_product(configured({{"design", "sb-sac-basic"}, {"costing", costing}}), {}, 1024)
            .events[tia];
    };
    EXPECT_EQ(tias("exact"), 48 * 128 * 10);
    EXPECT_EQ(tias("as-published"), 0);
}

}  // namespace
}  // namespace pqvp::xcrypt
