// The sponge against libcrypto and the RTL's cycles, and the Keccak engine on the bus.
#include <openssl/evp.h>

#include <random>

#include "models/keccak/validation.h"
#include "models/saber/shipped_programs.h"
#include "tests/unit/bench.h"

namespace pqvp::keccak {
namespace {

namespace reg = regs::keccak;
using reg::Algorithm;
using Bytes = std::vector<uint8_t>;

Bytes reference(const Function& function, std::span<const uint8_t> input, size_t length) {
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    Bytes output(length);
    EXPECT_TRUE(EVP_DigestInit(context.get(), EVP_get_digestbyname(std::string(function.name).c_str())));
    EXPECT_TRUE(EVP_DigestUpdate(context.get(), input.data(), input.size()));
    EXPECT_TRUE(function.digest != 0 ? EVP_DigestFinal(context.get(), output.data(), nullptr)
                                     : EVP_DigestFinalXOF(context.get(), output.data(), length));
    return output;
}

struct SpongeTest : testing::Test {
    /// Hands `data` to `step` in random pieces, some of them empty.
    Cycles in_pieces(std::span<uint8_t> data, const std::function<Cycles(std::span<uint8_t>)>& step) {
        Cycles cycles;
        for (size_t piece = 0; !data.empty(); data = data.subspan(piece)) {
            piece = std::min<size_t>(data.size(), random() % (random() % 2 ? 10 : 400));
            cycles += step(data.first(piece));
        }
        return cycles;
    }

    Settings settings = chip_settings({});
    Engine engine{Section(settings, "keccak")};
    std::mt19937 random{1};
};

TEST_F(SpongeTest, GivesLibcryptosHashesAndTheSameCyclesHoweverTheyAreDivided) {
    Sponge& sponge = engine.sponge;
    for (const Function& function : functions) {
        for (uint32_t length = 0; length <= 2 * function.rate + 1; ++length) {
            Bytes input(length);
            Bytes output(function.digest != 0 ? function.digest : length + 1);
            std::ranges::generate(input, std::ref(random));
            Cycles cycles = sponge.timing.hash_start + sponge.begin(function);
            cycles += in_pieces(input, [&](auto piece) { return sponge.absorb(piece); });
            cycles += sponge.pad();
            cycles += in_pieces(output, [&](auto piece) { return sponge.squeeze(piece); });
            ASSERT_EQ(output, reference(function, input, output.size())) << function.name << ' ' << length;
            ASSERT_EQ(cycles, core_cycles(engine, function, length, output.size()));
        }
    }
}

TEST_F(SpongeTest, TheEngineAndTheSaberCoprocessorBothTakeTheRtlsCycles) {
    saber::Engine coprocessor{Section(settings, "saber")};
    for (const auto& [number, rate, fill] : {std::tuple(0, 136, 17), {1, 72, 21}, {2, 168, 21}}) {
        for (int trial = 0; trial < 100; ++trial) {
            const uint32_t in = random() % 4049;
            const uint32_t out = number == 2 ? 8 * (1 + random() % 512) : 32U << number;
            const Cycles rtl(7 + fill + 24 * (in / rate + 1) + out / 8 + 28 * ((out + 167) / 168 - 1));
            const saber::Program program{saber::Word::lengths(in, out),
                                         saber::Word::command(static_cast<saber::Opcode>(number + 1))};
            ASSERT_EQ(run(coprocessor, program).front().busy, rtl);
            ASSERT_EQ(core_cycles(engine, functions.at(number), in, out), rtl);
        }
    }
}

constexpr uint32_t go_on = reg::control.start.mask;
constexpr uint32_t begin(Algorithm function) {
    return go_on | reg::control.begin.mask | static_cast<uint32_t>(function) << reg::control.function.shift;
}
constexpr uint32_t shake128 = begin(Algorithm::shake128);
constexpr uint32_t output_offset = 4099;

struct KeccakTest : TimedTest {
    void boot(const Overrides& overrides, const std::function<void()>& script) {
        bench =
            std::make_unique<Bench>(GetParam(), overrides, [](Bench& self) { self.install_model("keccak"); });
        std::ranges::generate(ram(0, 2048), std::mt19937(2));
        bench->run([&] {
            bench->write(reg::interrupt_enable, 1);
            script();
        });
    }
    std::span<uint8_t> ram(uint32_t offset, uint32_t bytes) {
        return bench->ram.bytes().subspan(offset, bytes);
    }

    void start(uint32_t control, uint32_t in_bytes, uint32_t out_bytes, uint32_t from = ram_base,
               uint32_t to = ram_base + output_offset) {
        bench->write(reg::source, from);
        bench->write(reg::input_length, in_bytes);
        bench->write(reg::destination, to);
        bench->write(reg::output_length, out_bytes);
        ASSERT_TRUE(bench->write(reg::control, control));
    }
    /// Stays off the bus until the interrupt, and returns how long that took.
    Time await() {
        const Time began = kernel_now();
        while (!bench->interrupt && kernel_now() < began + 100us) bench->pause(1ns);
        return kernel_now() - began;
    }
    Fault finish() {
        await();
        const uint32_t status = bench->read(reg::status);
        EXPECT_TRUE(bench->interrupt && !reg::status.busy.of(status));
        return static_cast<Fault>(reg::status.fault.of(status));
    }
    bool window(tlm::tlm_command command, const Window& which, Bytes& data) {
        bool ok = true;
        for (size_t done = 0; done < data.size(); done += 8)
            ok &=
                bench->transfer(command, device_base + which.offset + done, std::span(data).subspan(done, 8));
        return ok;
    }
    bool is_clear() {
        Bytes state(200, 1), buffer(168, 1);
        return window(tlm::TLM_READ_COMMAND, reg::state, state) && state == Bytes(200) &&
               window(tlm::TLM_READ_COMMAND, reg::buffer, buffer) && buffer == Bytes(168) &&
               bench->read(reg::progress) == 0;
    }
    bool holds_shake128(uint32_t in_bytes, uint32_t out_bytes) {
        return std::ranges::equal(ram(output_offset, out_bytes),
                                  reference(functions[2], ram(0, in_bytes), out_bytes));
    }

    std::unique_ptr<Bench> bench;
};
PQVP_BOTH_TIMINGS(KeccakTest);

TEST_P(KeccakTest, AShortHashTakesABurstTheRtlsCyclesAndABurst) {
    boot({}, [&] {
        start(begin(Algorithm::sha3_256), 32, 32, ram_base, ram_base + 64);
        EXPECT_EQ(await(), 90ns + 52 * 4ns + 90ns);
        EXPECT_TRUE(std::ranges::equal(ram(64, 32), reference(functions[0], ram(0, 32), 32)));
        EXPECT_EQ(bench->energy(Kind::operation), Energy(52 * 88'000 + 64 * 500));
        EXPECT_TRUE(bench->device->caveats.extrapolations.empty());
        bench->write(reg::interrupt_status, 1);
        EXPECT_FALSE(bench->interrupt);
    });
}

TEST_P(KeccakTest, InputOverlapsThePermutationAndOutputDoesNot) {
    boot({}, [&] {
        constexpr Time block = (3 + 42) * 10ns;  // Three bursts.
        start(shake128, 5 * 168, 2 * 168, ram_base, ram_base + 4096);
        // The fifth block and the padding are permuted after the last burst of input.
        EXPECT_EQ(await(), 7 * block + (24 + 24 + 21 + 28 + 21) * 4ns);
    });
}

TEST_P(KeccakTest, OnAFastBusItTakesTheRtlsTime) {
    boot({{"bus.clock", "5 GHz"}, {"bus.width", "64"}}, [&] {
        start(begin(Algorithm::sha3_256), 1088, 32);
        const Time time = await();
        EXPECT_GT(time, 244 * 4ns);
        EXPECT_LE(time, 245 * 4ns);
    });
}

TEST_P(KeccakTest, ABufferedCommandStaysOffTheBus) {
    boot({}, [&] {
        Bytes data(ram(0, 168).begin(), ram(0, 168).end());
        window(tlm::TLM_WRITE_COMMAND, reg::buffer, data);
        start(shake128 | reg::control.buffered.mask, 167, 168, 0, 0);
        EXPECT_EQ(await(), (7 + 21 + 24 + 21) * 4ns);
        window(tlm::TLM_READ_COMMAND, reg::buffer, data);
        EXPECT_EQ(data, reference(functions[2], ram(0, 167), 168));
    });
}

TEST_P(KeccakTest, ARestoredHashGoesOnAfterAClear) {
    boot({}, [&] {
        start(shake128, 200, 0);
        ASSERT_EQ(finish(), Fault::none);
        Bytes state(200);
        window(tlm::TLM_READ_COMMAND, reg::state, state);
        const uint32_t progress = bench->read(reg::progress);
        EXPECT_EQ(reg::progress.position.of(progress), 200 - 168);
        EXPECT_FALSE(is_clear());
        bench->write(reg::control, reg::control.clear.mask);
        EXPECT_TRUE(is_clear());

        window(tlm::TLM_WRITE_COMMAND, reg::state, state);
        bench->write(reg::progress, progress);
        start(go_on, 301, 400, ram_base + 200);
        EXPECT_EQ(finish(), Fault::none);
        EXPECT_TRUE(holds_shake128(501, 400));
    });
}

TEST_P(KeccakTest, GoesOnOnlyFromAPositionWithinTheBlock) {
    boot({}, [&] {
        constexpr std::array rates{136, 72, 168, 136, 144, 104, -1, -1};
        for (int function = 0; function < 8; ++function) {
            const int rate = rates.at(function);
            for (const int position : {0, (rate - 1) & 255, rate & 255, (rate + 1) & 255, 255}) {
                for (const int squeezing : {0, 1}) {
                    bench->write(reg::progress, 1 << 13 | squeezing << 12 | function << 8 | position);
                    start(go_on, 0, 9);
                    EXPECT_EQ(finish(), position < rate + squeezing ? Fault::none : Fault::no_hash);
                }
            }
        }
    });
}

TEST_P(KeccakTest, ACommandThatFailsSaysWhyAndClearsTheEngine) {
    boot({}, [&] {
        constexpr uint32_t buffered = shake128 | reg::control.buffered.mask;
        for (const auto& [fault, control, in, out, from, to] :
             {std::tuple(Fault::no_such_function, begin(Algorithm{6}), 1, 1, ram_base, ram_base),
              {Fault::input_after_output, go_on, 1, 0, ram_base, ram_base},
              {Fault::buffer_overrun, buffered, 169, 0, 0, 0},
              {Fault::buffer_overrun, buffered, 0, 169, 0, 0},
              {Fault::bus_error, shake128, 8, 8, 0x1000, ram_base},
              {Fault::bus_error, shake128, 8, 8, ram_base, 0x1000},
              {Fault::bus_error, shake128, 8, 8, device_base + reg::state.offset, ram_base},
              {Fault::bus_error, shake128, 8, 8, ram_base, device_base + reg::buffer.offset}}) {
            start(shake128, 300, 300);
            ASSERT_EQ(finish(), Fault::none);
            ASSERT_TRUE(holds_shake128(300, 300));
            start(control, in, out, from, to);
            EXPECT_EQ(finish(), fault);
            EXPECT_TRUE(is_clear());
        }
        EXPECT_EQ(bench->simulation.diagnostics.in_order().at(0).message,
                  "refused a command: there is no such function");
    });
}

TEST_P(KeccakTest, WhileBusyItRefusesTheHostAndKeepsItsAddresses) {
    boot({}, [&] {
        start(shake128, 2000, 500);
        Bytes word(8);
        EXPECT_FALSE(bench->write(reg::control, shake128 | reg::control.clear.mask));
        EXPECT_FALSE(bench->write(reg::progress, 0));
        EXPECT_EQ(bench->read(reg::progress), 0xBAD);
        EXPECT_FALSE(window(tlm::TLM_READ_COMMAND, reg::state, word));
        EXPECT_FALSE(window(tlm::TLM_WRITE_COMMAND, reg::buffer, word));
        EXPECT_TRUE(bench->write(reg::destination, 0));
        EXPECT_EQ(finish(), Fault::none);
        EXPECT_TRUE(holds_shake128(2000, 500));
    });
}

TEST_P(KeccakTest, AnAbortOrAClearAtAnyMomentGivesTheRightHashOrAFault) {
    boot({}, [&] {
        for (const uint32_t stop : {reg::control.abort.mask, reg::control.clear.mask}) {
            std::set<Fault> seen;
            for (Time delay{}; delay < 2us; delay += 23ns) {
                std::ranges::fill(ram(output_offset, 200), 0);
                start(shake128, 200, 200);
                bench->pause(delay);
                bench->write(reg::control, stop);
                const Fault fault = finish();
                seen.insert(fault);
                const int64_t transactions = bench->bus.transactions();
                bench->pause(1us);
                ASSERT_EQ(bench->bus.transactions(), transactions);
                ASSERT_EQ(bench->device->initiator()->payloads_in_use(), 0);
                ASSERT_EQ(holds_shake128(200, 200), fault == Fault::none);
                ASSERT_EQ(is_clear(), fault == Fault::aborted || stop == reg::control.clear.mask);
            }
            EXPECT_EQ(seen, (std::set{Fault::none, Fault::aborted}));
        }
    });
}

TEST_P(KeccakTest, TheEndOfARunChargesOnlyTheCyclesThatPassed) {
    boot({}, [&] {
        start(shake128 | reg::control.buffered.mask, 168, 0);
        bench->pause(10 * 4ns + 1ns);
        bench->device->charge_until(kernel_now());
        EXPECT_EQ(bench->energy(Kind::operation), Energy(10 * 88'000));
    });
}

}  // namespace
}  // namespace pqvp::keccak
