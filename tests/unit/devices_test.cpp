#include <numeric>

#include "registers/dma.h"
#include "registers/entropy.h"
#include "registers/plic.h"
#include "tests/unit/bench.h"
#include "vp/devices/dma/dma.h"
#include "vp/devices/entropy/entropy.h"

namespace pqvp {
namespace {

namespace dma = regs::dma;
namespace plic = regs::plic;

struct DmaTest : TimedTest {
    DmaTest() { std::iota(bench.ram.bytes().begin(), bench.ram.bytes().begin() + 1024, 1); }

    void start(uint32_t from, uint32_t to, uint32_t bytes) {
        bench.write(dma::interrupt_enable, 1);
        bench.write(dma::source, from);
        bench.write(dma::destination, to);
        bench.write(dma::length, bytes);
        ASSERT_TRUE(bench.write(dma::control, dma::control.start.mask));
    }
    /// How many bytes from the start of RAM have appeared at `offset`.
    long copied_to(uint32_t offset) {
        const auto source = bench.ram.bytes().first(1024);
        return std::ranges::mismatch(source, bench.ram.bytes().subspan(offset)).in1 - source.begin();
    }

    Bench bench{GetParam(), {}, [](Bench& self) {
                    self.install(std::make_unique<Dma>(DeviceContext{"dma", self.node, self.section("dma")}));
                }};
};
PQVP_BOTH_TIMINGS(DmaTest);

TEST_P(DmaTest, CopiesExactlyTheBytesAskedForAtAnyAlignment) {
    bench.run([&] {
        start(ram_base, ram_base + 4099, 201);
        bench.pause(10us);
        EXPECT_EQ(copied_to(4099), 201);
        EXPECT_EQ(bench.read(dma::status), 0);
    });
}

TEST_P(DmaTest, InterruptsAfterItsLastBurstAndUntilAcknowledged) {
    bench.run([&] {
        start(ram_base, ram_base + 4096, 128);
        bench.pause(4 * (10ns + 160ns) - 1ns);
        EXPECT_FALSE(bench.interrupt);
        bench.pause(1ns);
        EXPECT_TRUE(bench.interrupt);
        bench.write(dma::interrupt_status, 0);
        EXPECT_TRUE(bench.interrupt);
        bench.write(dma::interrupt_status, 1);
        EXPECT_FALSE(bench.interrupt);
    });
}

TEST_P(DmaTest, AfterAnAbortItIsIdleOnlyOnceItsLastResponseIsIn) {
    bench.run([&] {
        start(ram_base, ram_base + 4096, 1024);
        bench.pause(200ns);  // The first write burst is under way.
        bench.write(dma::control, dma::control.abort.mask);
        while (dma::status.busy.of(bench.read(dma::status))) bench.pause(1ns);
        EXPECT_GE(kernel_now(), 100ns + 2 * 170ns);
        EXPECT_EQ(bench.device->initiator()->payloads_in_use(), 0);
        const int64_t transactions = bench.bus.transactions();
        bench.pause(10us);
        EXPECT_EQ(bench.bus.transactions(), transactions);
        EXPECT_EQ(copied_to(4096), 64);
        EXPECT_EQ(bench.read(dma::status), dma::status.aborted.mask);
    });
}

TEST_P(DmaTest, ABusErrorEndsTheCopy) {
    bench.run([&] {
        start(ram_base, 0x1000, 128);
        bench.pause(10us);
        EXPECT_EQ(bench.read(dma::status), dma::status.failed.mask);
        EXPECT_TRUE(bench.interrupt);
    });
}

TEST_P(DmaTest, ARefusedWriteChangesNothing) {
    bench.run([&] {
        start(ram_base, ram_base + 4096, 1000);
        EXPECT_FALSE(bench.write(dma::control, dma::control.start.mask | dma::control.abort.mask));
        std::array<uint8_t, 8> across_two{};
        EXPECT_FALSE(bench.transfer(tlm::TLM_WRITE_COMMAND, Bench::address_of(dma::source), across_two));
        bench.pause(10us);
        EXPECT_EQ(copied_to(4096), 1000);
        EXPECT_EQ(bench.read(dma::source), ram_base);
    });
}

TEST_P(DmaTest, APartialWriteKeepsTheOtherBytesAndReadOnlyBitsStay) {
    bench.run([&] {
        bench.write(dma::source, 0x1122'3344);
        std::array<uint8_t, 1> byte{0xAB};
        bench.transfer(tlm::TLM_WRITE_COMMAND, Bench::address_of(dma::source) + 2, byte);
        EXPECT_EQ(bench.read(dma::source), 0x11AB'3344);
        bench.write(dma::status, ~0U);
        EXPECT_EQ(bench.read(dma::status), 0);
    });
}

using EntropyTest = TimedTest;
PQVP_BOTH_TIMINGS(EntropyTest);

TEST_P(EntropyTest, GivesEightWordsAtOnceThenStallsAtItsRate) {
    Bench bench(GetParam(), {{"entropy.costs.word_time", "1 us"}}, [](Bench& self) {
        self.install(std::make_unique<Entropy>(DeviceContext{"entropy", self.node, self.section("entropy")}));
    });
    bench.run([&] {
        bench.pause(100us);
        for (int word = 0; word < 8; ++word) bench.read(regs::entropy::data);
        EXPECT_EQ(kernel_now(), 100us + 8 * 20ns);
        for (int word = 0; word < 3; ++word) bench.read(regs::entropy::data);
        EXPECT_EQ(kernel_now(), 103us + 20ns);
    });
}

struct PlicTest : testing::Test {
    uint32_t peek_claim() {
        uint32_t value = 0;
        bench.host.peek(Bench::address_of(plic::claim), {reinterpret_cast<uint8_t*>(&value), 4});
        return value;
    }

    std::array<InterruptLine, 3> lines;
    Bench bench{Timing::lt, {}, [this](Bench& self) {
                    auto controller =
                        std::make_unique<Plic>(DeviceContext{"plic", self.node, self.section("plic")});
                    for (uint32_t i = 0; i < lines.size(); ++i) controller->connect(31 + i, lines[i]);
                    self.install(std::move(controller));
                }};
};

TEST_F(PlicTest, ClaimsByPriorityThenByLowestSourceAboveTheThreshold) {
    bench.run([&] {
        for (const auto& [source, priority] : {std::pair(31, 1), {32, 2}, {33, 2}})
            bench.write(plic::source_priority, priority, source);
        for (InterruptLine& line : lines) line.set(true);
        EXPECT_FALSE(bench.interrupt);
        for (const uint32_t word : {0, 1}) bench.write(plic::enabled, ~0U, word);
        bench.write(plic::priority_threshold, 1);
        EXPECT_TRUE(bench.interrupt);
        EXPECT_EQ(peek_claim(), 32);
        EXPECT_EQ(bench.read(plic::claim), 32);
        EXPECT_EQ(bench.read(plic::claim), 33);
        EXPECT_FALSE(bench.interrupt);
        bench.write(plic::priority_threshold, 0);
        EXPECT_EQ(bench.read(plic::claim), 31);
    });
}

TEST_F(PlicTest, ALineThatIsStillHighAsksAgainOnlyAfterCompletion) {
    bench.run([&] {
        bench.write(plic::source_priority, 1, 31);
        bench.write(plic::enabled, ~0U);
        lines[0].set(true);
        EXPECT_EQ(bench.read(plic::claim), 31);
        EXPECT_EQ(bench.read(plic::claim), 0);
        bench.write(plic::claim, 31);
        lines[0].set(false);
        EXPECT_EQ(bench.read(plic::claim), 31);
        bench.write(plic::claim, 31);
        EXPECT_FALSE(bench.interrupt);
    });
}

}  // namespace
}  // namespace pqvp
