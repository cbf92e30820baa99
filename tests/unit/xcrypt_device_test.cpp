// XCRYPT on the bus, under both timings.
#include "models/xcrypt/engine.h"
#include "tests/unit/bench.h"

namespace pqvp::xcrypt {
namespace {

/// A command or a reset takes effect a bus cycle before its write ends.
constexpr Time bus_cycle = 10ns;
constexpr uint32_t decrypt_tile = 1 << 4, erase = 3;

uint32_t program(uint32_t rank = 3, uint32_t bound = 4) { return 1 | rank << 8 | bound << 12; }
uint32_t multiply(uint32_t modulus = 1024) { return 2 | modulus << 16; }

struct XcryptDeviceTest : TimedTest {
    void boot(const Overrides& overrides, const std::function<void()>& script) {
        Bench made(GetParam(), overrides, [](Bench& self) { self.install_model("xcrypt"); });
        bench = &made;
        made.run([&] {
            made.write(reg::interrupt_enable, 1);
            script();
        });
        bench = nullptr;
    }
    bool transfer(tlm::tlm_command command, const Window& window, uint32_t index, int32_t& value) {
        return bench->transfer(command, device_base + window.offset + 4 * index,
                               {reinterpret_cast<uint8_t*>(&value), 4});
    }
    bool put(uint32_t index, int32_t value) {
        return transfer(tlm::TLM_WRITE_COMMAND, reg::input_memory, index, value);
    }
    int32_t get(const Window& window, uint32_t index) {
        int32_t value = 0;
        return transfer(tlm::TLM_READ_COMMAND, window, index, value) ? value : -1;
    }
    Fault run(uint32_t command) {
        bench->write(reg::command, command);
        bench->pause(10us);
        EXPECT_TRUE(bench->interrupt);
        bench->write(reg::interrupt_status, 1);
        return static_cast<Fault>(reg::status.fault.of(bench->read(reg::status)));
    }
    void expect_to_take(uint32_t command, Time time, double picojoules) {
        const double before = spent();
        bench->write(reg::command, command);
        bench->pause(time - bus_cycle - 1ns);
        EXPECT_FALSE(bench->interrupt);
        bench->pause(1ns);
        EXPECT_TRUE(bench->interrupt);
        bench->write(reg::interrupt_status, 1);
        EXPECT_NEAR(spent() - before, picojoules, picojoules / 10'000);
    }
    uint32_t holding() { return reg::status.holding.of(bench->read(reg::status)); }
    double spent() const { return static_cast<double>(bench->energy(Kind::operation).count()) / 1e3; }

    Bench* bench = nullptr;
};
PQVP_BOTH_TIMINGS(XcryptDeviceTest);

TEST_P(XcryptDeviceTest, OperationsTakeThePapersTimeAndEnergy) {
    boot({{"xcrypt.costing", "as-published"}}, [&] {
        expect_to_take(program(), 128 * 25ns, 48 * 128 * 128 * 0.1);
        expect_to_take(multiply(1024), 10 * 8ns, 48 * 10 * 123.13);
        expect_to_take(multiply(8192), 13 * 8ns, 48 * 13 * 123.13);
        expect_to_take(erase, 128 * 25ns, 48 * 128 * 128 * 0.1);
    });
}

TEST_P(XcryptDeviceTest, EachTileKeepsItsOwnSecretThroughAReset) {
    boot({}, [&] {
        put(1, 3);  // 3 x
        EXPECT_EQ(run(program()), Fault::none);
        EXPECT_EQ(get(reg::input_memory, 1), 0);
        put(256, -2);
        EXPECT_EQ(run(program() | decrypt_tile), Fault::none);
        bench->write(reg::control, 1);
        EXPECT_EQ(holding(), 3);

        put(255, 5), put(256, 7);
        run(multiply());
        EXPECT_EQ(get(reg::output_memory, 0), 1024 - 15);
        run(multiply() | decrypt_tile);
        EXPECT_EQ(get(reg::output_memory, 0), 1024 - 14);
        run(erase);
        EXPECT_EQ(holding(), 2);
        EXPECT_EQ(run(multiply()), Fault::no_secret);
        bench->write(reg::control, 1);
        EXPECT_EQ(get(reg::output_memory, 0) | get(reg::input_memory, 255), 0);
    });
}

TEST_P(XcryptDeviceTest, ARefusedCommandCostsNothingAndLeavesTheSecret) {
    boot({}, [&] {
        put(0, 1);
        run(program());
        const double before = spent();
        EXPECT_EQ(run(0), Fault::operation);
        for (const uint32_t command : {program(0), program(5), program(3, 0)})
            EXPECT_EQ(run(command), Fault::shape);
        for (const int32_t value : {5, -5, INT32_MIN}) {
            put(767, value);
            EXPECT_EQ(run(program()), Fault::secret);
        }
        for (const uint32_t modulus : {0, 1, 3, 1000, 8209, 16384})
            EXPECT_EQ(run(multiply(modulus)), Fault::modulus);
        EXPECT_EQ(run(multiply() | decrypt_tile), Fault::no_secret);
        EXPECT_EQ(spent(), before);
        put(9, 77);
        EXPECT_EQ(run(multiply()), Fault::none);
        EXPECT_EQ(get(reg::output_memory, 9), 77);
    });
}

TEST_P(XcryptDeviceTest, WhileItIsBusyItsMemoriesAndCommandAreBusErrors) {
    boot({}, [&] {
        bench->write(reg::command, program());
        EXPECT_EQ(reg::status.busy.of(bench->read(reg::status)), 1);
        EXPECT_FALSE(put(0, 1));
        EXPECT_EQ(get(reg::output_memory, 0), -1);
        EXPECT_FALSE(bench->write(reg::command, erase));
    });
}

TEST_P(XcryptDeviceTest, AWriteThatIsCutShortIsChargedInPartAndLeavesNoUsableSecret) {
    boot({}, [&] {
        bench->write(reg::command, program());
        bench->pause(32 * 25ns - 2 * bus_cycle);
        bench->write(reg::control, 1);
        bench->pause(10us);
        EXPECT_FALSE(bench->interrupt);
        EXPECT_NEAR(spent(), 48 * 32 * 128 * 0.1, 48 * 128 * 0.1);
        EXPECT_EQ(holding(), 1);
        EXPECT_EQ(run(multiply()), Fault::no_secret);
    });
}

}  // namespace
}  // namespace pqvp::xcrypt
