// The coprocessor's behaviour at its edges, as seen on the RTL. `pqvp kat` covers its arithmetic, and
// `pqvp validate` its cycles.
#include <random>

#include "models/saber/shipped_programs.h"
#include "tests/unit/bench.h"

namespace pqvp::saber {
namespace {

namespace reg = regs::saber;

constexpr Word clear = Word::command(Opcode::clear);
constexpr Word end = Word::command(Opcode::end);

struct EngineTest : testing::Test {
    EngineTest() { std::ranges::generate(memory.bytes(), std::mt19937(1)); }
    Fault fault_of(const Program& program) { return run(engine, program).back().fault; }

    Settings settings = chip_settings({});
    Engine engine{Section(settings, "saber")};
    DataMemory& memory = engine.datapath.memory;
};

TEST_F(EngineTest, MultipliesInTheNegacyclicRingWithMagnitudesAboveFiveAsFive) {
    const PolynomialVector factors = memory.read_polynomials(0, 3, 13);
    const PolynomialVector secrets = memory.read_polynomials(200, 3, 4);
    constexpr std::array value{0, 1, 2, 3, 4, 5, 5, 5, 0, -1, -2, -3, -4, -5, -5, -5};
    std::array<int, 512> product{};
    for (size_t k = 0; k < 3; ++k) {
        for (size_t i = 0; i < 256; ++i) {
            for (size_t j = 0; j < 256; ++j) product[i + j] += factors[k][i] * value[secrets[k][j]];
        }
    }
    run(engine, {Word::command(Opcode::vmul13, 0, 200, 0), end});
    const Polynomial result = memory.read_polynomials(0, 1, 16)[0];
    for (size_t i = 0; i < 256; ++i) ASSERT_EQ(result[i], (product[i] - product[i + 256]) & 8191) << i;
}

TEST_F(EngineTest, UnpackHasTheThresholdsOfTheSpecification) {
    // Honest ciphertexts are too far from the thresholds for known answers to check h2.
    for (const auto& [mode, h2] : {std::pair(0, 228), {1, 196}, {2, 252}}) {
        engine.datapath.scheme = schemes.at(mode);
        Polynomial v{};
        std::ranges::transform(std::array{511, 512, 1023, 1024}, v.begin(),
                               [h2](int sum) { return sum - h2; });
        memory.write_polynomials(0, {v}, 16);
        memory.write_polynomials(100, {Polynomial{}}, 6);
        run(engine, {Word::command(Opcode::unpack, 0, 100, 200), end});
        EXPECT_EQ(memory.read(200, 1)[0], 0b0110);
    }
}

TEST_F(EngineTest, HashesNothingToTheDigestInFips202) {
    run(engine, {Word::lengths(0, 32), Word::command(Opcode::sha3_256, 0, 0, 0), end});
    EXPECT_EQ(memory.read(0, 4), (std::vector<uint8_t>{0xA7, 0xFF, 0xC6, 0xF8}));
}

TEST_F(EngineTest, AddressesWrap) {
    const std::vector<uint8_t> source = memory.read(100, 32);
    run(engine, {Word::command(Opcode::copy, 100, 4, 1022), end});
    EXPECT_TRUE(std::ranges::equal(memory.bytes().first(16), std::span(source).last(16)));
}

TEST_F(EngineTest, ARepeatedOpcodeDoesNothingUntilAClear) {
    const Word first = Word::command(Opcode::copy, 0, 1, 10);
    const Word second = Word::command(Opcode::copy, 0, 1, 20);
    EXPECT_EQ(run(engine, {first, second, end}).back().ignored_slot, 2);
    EXPECT_NE(memory.read(20, 8), memory.read(0, 8));
    run(engine, {first, clear, second, end});
    EXPECT_EQ(memory.read(20, 8), memory.read(0, 8));
}

TEST_F(EngineTest, ResetKeepsTheEqualFlag) {
    for (const uint32_t other : {0, 1}) {
        run(engine, {Word::lengths(4, 0), Word::command(Opcode::verify, 0, other), end});
        run(engine, {Word::command(Opcode::cmov, 10, 20, 30), end});
        EXPECT_EQ(memory.read(30, 32), memory.read(other == 0 ? 20 : 10, 32));
    }
}

TEST_F(EngineTest, ALengthWordIsNeverTakenForEnd) {
    EXPECT_EQ(run(engine, {Word::lengths(31, 32), Word::command(Opcode::sha3_256), end}).size(), 2);
}

TEST_F(EngineTest, StopsWithAFaultWhereTheRtlWouldHangOrRunWild) {
    const Word shake = Word::command(Opcode::shake128);
    for (const uint32_t opcode : {4, 5, 16, 30}) {
        EXPECT_EQ(fault_of({Word::command(static_cast<Opcode>(opcode)), end}), Fault::unassigned_opcode);
    }
    for (const uint32_t output : {0, 12, 33, 4104})
        EXPECT_EQ(fault_of({Word::lengths(32, output), shake, end}), Fault::hash_length);
    EXPECT_EQ(fault_of({Word::lengths(32, 32), shake, Word::command(Opcode::sha3_256), end}),
              Fault::hash_not_cleared);
    EXPECT_EQ(fault_of({Word::lengths(512, 0), Word::command(Opcode::verify), end}), Fault::verify_length);
    EXPECT_EQ(fault_of({Word{12}, end}), Fault::idle_wait);
    EXPECT_EQ(fault_of({clear}), Fault::no_end);
}

TEST_F(EngineTest, TheAuthorsProgramsAgreeOnAKeyButAnswerABadCiphertextWithZ) {
    run(engine, shipped_keygen());
    const auto z = memory.read(768, 32), pk_hash = memory.read(772, 32), pk = memory.read(776, 992),
               secret = memory.read(900, 384);
    memory.write(0, pk);
    run(engine, shipped_encaps());
    auto ciphertext = memory.read(800, 1088);
    const auto key = memory.read(936, 32);
    for (const auto& expected : {key, z}) {
        for (const auto& [address, bytes] :
             {std::pair(0, pk), {124, z}, {128, secret}, {200, ciphertext}, {340, pk_hash}}) {
            memory.write(address, bytes);
        }
        run(engine, shipped_decaps());
        EXPECT_EQ(memory.read(1008, 32), expected);
        ciphertext[0] ^= 1;
    }
}

struct CoprocessorTest : TimedTest {
    void boot(const Overrides& overrides, const Program& program, const std::function<void(Bench&)>& script) {
        Bench bench(GetParam(), overrides, [](Bench& self) { self.install_model("saber"); });
        bench.run([&] {
            // As the authors' driver does it.
            for (uint32_t slot = 1; slot <= program.size(); ++slot) {
                bench.write(reg::write_data, program[slot - 1].bits, 0);
                bench.write(reg::write_data, program[slot - 1].bits >> 32, 1);
                bench.write(reg::address, reg::address.program.mask | reg::address.write_enable.mask | slot);
                bench.write(reg::address, 0);
            }
            bench.write(reg::interrupt_enable, 1);
            bench.write(reg::control, 1);
            bench.write(reg::control, 2);
            script(bench);
        });
    }
};
PQVP_BOTH_TIMINGS(CoprocessorTest);

TEST_P(CoprocessorTest, KeygenTakesTheRtlsCyclesAndDrawsVivadosPower) {
    boot({}, shipped_keygen(), [](Bench& bench) {
        bench.pause(5654 * 4ns - 10ns - 1ns);  // The start took effect a bus cycle before its write ended.
        EXPECT_FALSE(bench.interrupt);
        bench.pause(1ns);
        EXPECT_TRUE(bench.interrupt);
        EXPECT_EQ(bench.read(reg::status), 5654 << 1 | 1);
        const double milliwatts = static_cast<double>(bench.energy(Kind::operation).count()) / (5654 * 4000);
        EXPECT_NEAR(milliwatts, 486, 2);
    });
}

TEST_P(CoprocessorTest, WithClockGatingOnlyTheUnitAtWorkDraws) {
    boot({{"saber.clock_gating", "true"}, {"saber.multipliers", "512"}}, {Word::command(Opcode::vmul13), end},
         [](Bench& bench) {
             bench.pause(10us);
             constexpr int64_t busy = 892 - 3 * 128;
             EXPECT_EQ(bench.energy(Kind::operation),
                       Energy(1000) * (busy * 2 * 840 + (4 + busy + 6) * (112 + 8)));
         });
}

TEST_P(CoprocessorTest, RefusesTheHostWhileItRunsAndStopsAtReset) {
    boot({}, shipped_keygen(), [](Bench& bench) {
        std::array<uint8_t, 8> data{};
        const auto window = [&] {
            return bench.transfer(tlm::TLM_READ_COMMAND, device_base + reg::data_memory.offset, data);
        };
        EXPECT_FALSE(window());
        EXPECT_EQ(bench.read(reg::read_data), 0xBAD);
        EXPECT_FALSE(bench.write(reg::mode, 1));
        EXPECT_FALSE(bench.write(reg::address, reg::address.write_enable.mask));
        bench.write(reg::control, 1);
        EXPECT_TRUE(window());
        bench.pause(100us);
        EXPECT_FALSE(bench.interrupt);
        EXPECT_EQ(bench.read(reg::status), 0);
        EXPECT_EQ(bench.read(reg::mode), 0);
    });
}

TEST_P(CoprocessorTest, AResetInMidInstructionIsChargedOnlyTheCyclesThatPassed) {
    boot({}, {Word::command(Opcode::vmul13), end}, [](Bench& bench) {
        bench.pause(380ns);
        bench.write(reg::control, 1);
        bench.pause(10us);
        EXPECT_EQ(bench.energy(Kind::operation), Energy(1'938'000) * 100);
    });
}

TEST_P(CoprocessorTest, MemoryCostsTheSameThroughRegistersAsThroughTheWindow) {
    boot({{"saber.costs.register_access", "0"},
          {"bus.costs.address_cycle", "0"},
          {"bus.costs.data_byte", "0"}},
         {end}, [](Bench& bench) {
             const Energy one_word = bench.energy(Kind::transaction);
             bench.pause(1us);
             std::array<uint8_t, 8> word{};
             bench.transfer(tlm::TLM_READ_COMMAND, device_base + reg::data_memory.offset, word);
             EXPECT_EQ(bench.energy(Kind::transaction), one_word * 2);
             for (const uint32_t half : {0, 1}) bench.read(reg::read_data, half);
             EXPECT_EQ(bench.energy(Kind::transaction), one_word * 3);
         });
}

TEST_P(CoprocessorTest, AFaultGivesDoneAnErrorAndADiagnostic) {
    boot({}, {clear, Word::command(static_cast<Opcode>(17))}, [](Bench& bench) {
        bench.pause(1us);
        EXPECT_TRUE(bench.interrupt);
        EXPECT_EQ(bench.read(reg::error), 2 << 8 | 1);
        EXPECT_EQ(bench.simulation.diagnostics.in_order().at(0).message,
                  "stopped at slot 2: its opcode is not assigned");
    });
}

}  // namespace
}  // namespace pqvp::saber
