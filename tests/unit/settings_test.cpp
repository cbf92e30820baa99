#include "vp/core/settings.h"

#include <gtest/gtest.h>

#include <random>

#include "vp/core/input.h"

namespace pqvp {
namespace {

TEST(Quantity, ReadsTheWaysPeopleWriteIt) {
    for (const char* text : {"50 us", "50us", "50 \u00b5s", "50 \u03bcs", " 50 US ", "0.05 ms", "5e4 ns",
                             "50_000 ns", "50\u00a0us", "50\u202fus"}) {
        EXPECT_EQ(parse_quantity(text, Dimension::time), 50'000'000) << text;
    }
    EXPECT_EQ(parse_quantity("128 MiB", Dimension::bytes), 134'217'728);
    EXPECT_EQ(parse_quantity("0x100", Dimension::bytes), 256);
    EXPECT_EQ(parse_quantity("1 Mb/s", Dimension::bit_rate), 1'000'000);
    EXPECT_EQ(parse_quantity("1 MB/s", Dimension::bit_rate), 8'000'000);
    EXPECT_EQ(parse_quantity("9223372036854775807", Dimension::count), INT64_MAX);
}

TEST(Quantity, RefusesWhatIsAmbiguousOrWouldBeRounded) {
    for (const char* text :
         {"50", "50 MHz", "1,500 us", "0.5 ps", "-1 us", "nan us", "inf us", "1e30 s", "us", ""}) {
        EXPECT_THROW(parse_quantity(text, Dimension::time), InputError) << text;
    }
    EXPECT_THROW(parse_quantity("1 mb/s", Dimension::bit_rate), InputError);
    EXPECT_THROW(parse_quantity("1.5", Dimension::count), InputError);
}

TEST(Quantity, ReadsBackExactlyWhatItWrites) {
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 20'000; ++trial) {
        auto value = static_cast<int64_t>(random() >> (24 + random() % 40));
        for (uint64_t zeros = random() % 7; zeros > 0; --zeros) value *= 10;
        for (const Dimension dimension :
             {Dimension::count, Dimension::bytes, Dimension::time, Dimension::energy}) {
            ASSERT_EQ(parse_quantity(format_quantity(value, dimension), dimension), value);
        }
    }
}

const std::vector<std::string> cost_lines{
    "about = 'An addition'",  "value = 0.1",        "unit = 'pJ'",
    "range = [0.05, 0.2]",    "source = 'A paper'", "technology = '45 nm'",
    "provenance = 'measured'"};

std::string cost_without(size_t omitted) {
    std::string text = "[add]\n";
    for (size_t line = 0; line < cost_lines.size(); ++line)
        text += line == omitted ? "" : cost_lines[line] + "\n";
    return text;
}

TEST(Costs, AnEntryThatOmitsAnythingIsRefused) {
    EXPECT_EQ(parse_costs(cost_without(SIZE_MAX)).at(0).number, 100);
    for (size_t line = 0; line < cost_lines.size(); ++line) {
        EXPECT_THROW(parse_costs(cost_without(line)), InputError) << cost_lines[line];
    }
}

TEST(Costs, AChangedValueLosesItsProvenance) {
    const std::string costs = cost_without(SIZE_MAX);
    Settings settings;
    settings.declare("", {"alu", {}, {costs}});
    const Section alu(settings, "alu");
    settings.assign("alu.costs.add", "100 fJ", "test");
    EXPECT_EQ(alu.cost("add").provenance, Provenance::measured);
    settings.assign("alu.costs.add", "1 pJ", "test");
    EXPECT_EQ(alu.cost("add").provenance, Provenance::assumed);
    EXPECT_EQ(alu.cost("add").value, 1000);
}

}  // namespace
}  // namespace pqvp
