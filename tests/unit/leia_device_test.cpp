// LEIA on the bus, under both timings.
#include "tests/unit/leia_rig.h"

namespace pqvp::leia {
namespace {

constexpr Time period(3333);
/// A start or a reset takes effect a bus cycle before its write ends.
constexpr Time bus_cycle = 10ns;

/// The paper's milliwatts at 300 MHz, over so many cycles.
double femtojoules(double milliwatts, double cycles) { return milliwatts * cycles * 1e6 / 300; }

struct LeiaDeviceTest : TimedTest {
    void boot(const Overrides& overrides, const std::function<void()>& script) {
        Bench made(GetParam(), overrides, [](Bench& self) { self.install_model("leia"); });
        bench = &made;
        made.run([&] {
            made.write(reg::modulus, ring_256.modulus);
            made.write(reg::root, ring_256.root);
            made.write(reg::interrupt_enable, 1);
            script();
        });
        bench = nullptr;
    }
    bool in_bursts(tlm::tlm_command command, const Window& window, std::span<uint8_t> bytes) {
        for (size_t at = 0; at < bytes.size(); at += 64) {
            const auto burst = bytes.subspan(at, std::min<size_t>(64, bytes.size() - at));
            if (!bench->transfer(command, device_base + window.offset + at, burst)) return false;
        }
        return true;
    }
    bool put(const Window& window, auto words) {
        return in_bursts(tlm::TLM_WRITE_COMMAND, window, bytes_of(words));
    }
    Words data(size_t count) {
        Words words(count);
        EXPECT_TRUE(in_bursts(tlm::TLM_READ_COMMAND, reg::data_memory, bytes_of(words)));
        return words;
    }
    void put_gaussian(double sigma, uint32_t levels) {
        put(reg::tree_memory, compress(gaussian_table(sigma, levels), levels));
        bench->write(reg::tree_levels, levels);
    }
    void start(Program program) {
        program.emplace_back();
        put(reg::program_memory, program);
        bench->write(reg::control, reg::control.start.mask);
    }
    void run(const Program& program) {
        start(program);
        bench->pause(50ms);
        EXPECT_EQ(bench->read(reg::status), 0);
    }
    bool reset() { return bench->write(reg::control, reg::control.reset.mask); }
    double energy() const { return static_cast<double>(bench->energy(Kind::operation).count()); }

    Bench* bench = nullptr;
};
PQVP_BOTH_TIMINGS(LeiaDeviceTest);

TEST_P(LeiaDeviceTest, AProgramTakesTableOnesCyclesDrawsTableTwosPowerAndInterrupts) {
    boot({}, [&] {
        put(reg::data_memory, Words{5});
        start({load(0, 0), ntt, store(0, 0)});
        bench->pause(192 * period - bus_cycle - 1ns);
        EXPECT_FALSE(bench->interrupt);
        bench->pause(1ns);
        EXPECT_TRUE(bench->interrupt);
        EXPECT_EQ(bench->read(reg::status), 0);
        EXPECT_EQ(bench->read(reg::cycles), 192);
        EXPECT_EQ(data(256), Words(256, 5));
        EXPECT_NEAR(energy(), femtojoules(216.5 - 101.2, 192), 100);
        bench->write(reg::interrupt_status, 1);
        EXPECT_FALSE(bench->interrupt);
    });
}

TEST_P(LeiaDeviceTest, SamplingDrawsOnlyTheModulesThatAreEnabled) {
    boot({{"leia.samplers", "2"}}, [&] {
        put_gaussian(4.5, 64);
        run({gaussian});
        const double sampling = bench->read(reg::cycles) - 20.0;
        EXPECT_NEAR(energy(), femtojoules(101.2 / 2 + 56.4, sampling) + femtojoules(58.9 + 56.4, 20), 1000);
        EXPECT_EQ(bench->device->caveats.extrapolations, std::set<std::string>{"fewer than four samplers"});
    });
}

TEST_P(LeiaDeviceTest, WhileAProgramRunsOnlyResetAndTheInterruptMayBeWritten) {
    boot({}, [&] {
        start(Program(100, ntt));
        for (const Window& window :
             {reg::program_memory, reg::message_memory, reg::tree_memory, reg::data_memory})
            EXPECT_FALSE(put(window, Words{0})) << window.name;
        for (const Register& one : reg::map.registers)
            EXPECT_EQ(bench->write(one, 1), std::string_view(one.name).starts_with("interrupt")) << one.name;
        EXPECT_EQ(bench->read(reg::status), 1);
        EXPECT_EQ(bench->read(reg::instruction), ntt.bits);
        const uint32_t so_far = bench->read(reg::cycles);
        bench->pause(1us);
        EXPECT_NEAR(bench->read(reg::cycles) - so_far, 305, 5);
        EXPECT_TRUE(reset());
        EXPECT_TRUE(put(reg::data_memory, Words{0}));
    });
}

TEST_P(LeiaDeviceTest, AResetInMidProgramIsChargedOnlyTheCyclesThatPassed) {
    boot({}, [&] {
        start({ntt, Word::sample(Source::binomial, 2), ntt});
        bench->pause(1us - 2 * bus_cycle);
        reset();
        bench->pause(10us);
        EXPECT_FALSE(bench->interrupt);
        EXPECT_EQ(bench->read(reg::status), 0);
        EXPECT_EQ(bench->read(reg::cycles), 300);
        bench->device->charge_until(kernel_now());
        EXPECT_NEAR(energy(), femtojoules(58.9 + 56.4, 160) + femtojoules(101.2 + 56.4, 140), 1000);
    });
}

TEST_P(LeiaDeviceTest, TheEndOfTheRunChargesTheWorkSoFar) {
    boot({}, [&] {
        start({ntt});
        bench->pause(100 * period - bus_cycle);
        bench->device->charge_until(kernel_now());
        EXPECT_NEAR(energy(), femtojoules(58.9 + 56.4, 100), 100);
    });
}

TEST_P(LeiaDeviceTest, ResetWipesTheKeyAndTheRegistersButNotTheMemories) {
    boot({}, [&] {
        const auto first_draw = [&] {
            bench->write(reg::draw, 0);
            run(sampling_program(Word::sample(Source::binomial, 16), 1));
            EXPECT_EQ(bench->read(reg::draw), 1);
            return data(256);
        };
        const Words under_no_key = first_draw();
        bench->write(reg::key, 1, 7);
        const Words under_a_key = first_draw();
        EXPECT_NE(under_a_key, under_no_key);
        EXPECT_EQ(bench->read(reg::key, 7), 0);
        reset();
        EXPECT_EQ(data(256), under_a_key);
        run({store(0, 0)});
        EXPECT_EQ(data(256), Words(256));
        EXPECT_EQ(first_draw(), under_no_key);
    });
}

TEST_P(LeiaDeviceTest, RegistersLastFromProgramToProgramUntilTheModulusIsWritten) {
    boot({}, [&] {
        put(reg::data_memory, Words{9, 0});
        run({load(1, 0)});
        run({store(1, 1)});
        EXPECT_EQ(data(2), (Words{9, 9}));
        bench->write(reg::modulus, ring_256.modulus);
        run({store(1, 1)});
        EXPECT_EQ(data(2), (Words{9, 0}));
    });
}

TEST_P(LeiaDeviceTest, TheDegreeAndHashRegistersReachTheProgram) {
    boot({}, [&] {
        bench->write(reg::modulus, ~0U);
        bench->write(reg::degree, 6);
        put(reg::message_memory, std::string("abcd"));
        bench->write(reg::hash_bytes, 3);
        bench->write(reg::hash_output, 100);
        run({Word::of(Opcode::sha256), in_message(load(0, 100)), store(0, 0)});
        EXPECT_EQ(data(1), Words{0xBF1678BA});
        EXPECT_EQ(bench->read(reg::cycles), 64 + 4 + 4);
        bench->write(reg::modulus, 3329);
        bench->write(reg::root, 17);
        bench->write(reg::degree, reg::degree.paired.mask | 8);
        run({ntt});
        EXPECT_EQ(bench->read(reg::cycles), 140);
    });
}

TEST_P(LeiaDeviceTest, AFaultInterruptsSetsTheStatusAndWarnsOfItsCause) {
    boot({}, [&] {
        bench->write(reg::modulus, 3329);
        start({load(0, 0), load(1, 0), ntt});
        bench->pause(1us);
        EXPECT_TRUE(bench->interrupt);
        EXPECT_EQ(bench->read(reg::status), 2 << 16 | 6 << 4);
        EXPECT_EQ(bench->read(reg::cycles), 32);
        EXPECT_EQ(
            bench->simulation.diagnostics.in_order().at(0).message,
            "stopped at slot 2: power 256 of the root 2401 is not -1 modulo 3329; no number's is, since "
            "512 does not divide q - 1");
        run({});
    });
}

TEST_P(LeiaDeviceTest, SamplesAtBothEndsOfThePapersRangeOfSigma) {
    boot({}, [&] {
        bench->write(reg::modulus, 1 << 20);
        for (const auto& [sigma, levels] : {std::pair(1, 256), {1500, 68}}) {
            put_gaussian(sigma, levels);
            run(sampling_program(gaussian, 195));
            const Words samples = data(195 * 256);
            EXPECT_TRUE(passes_chi_square(samples, sigma)) << sigma;
            EXPECT_FALSE(passes_chi_square(samples, sigma * 1.1)) << sigma;
        }
    });
}

}  // namespace
}  // namespace pqvp::leia
