// Traps, interrupts and CSRs, against the RISC-V privileged specification.
#include "tests/unit/isa/rig.h"

namespace pqvp::isa::test {
namespace {

constexpr uint32_t interrupt = 1U << 31;

class Traps : public HartTest {
protected:
    /// The address of the code that `trap_of` runs.
    static constexpr uint32_t start = ram + 16;

    /// Returns mcause, mepc and mtval, or zeros if the code does not trap. Every interrupt is enabled in mie.
    static Code trap_of(Rig& rig, const Code& code) {
        rig.put(handler,
                {csrr(a3, mcause), csrr(a4, mepc), csrr(a5, mtval), csrr(a2, mstatus), csrw(mie, zero), wfi});
        Code all{lui(t0, handler), csrw(mtvec, t0), addi(t0, zero, -1), csrw(mie, t0)};
        all.insert(all.end(), code.begin(), code.end());
        run(rig, all);
        return {rig.hart.reg(a3), rig.hart.reg(a4), rig.hart.reg(a5)};
    }

    Code trap_of(const Code& code) {
        Rig fresh(config);
        return trap_of(fresh, code);
    }

    /// What a CSR reads as after a write of `value`.
    uint32_t written(uint32_t csr, uint32_t value) {
        Rig fresh(config);
        fresh.hart.set_reg(a0, value);
        run(fresh, {csrw(csr, a0), csrr(a0, csr)});
        return fresh.hart.reg(a0);
    }
};
INSTANTIATE_TEST_SUITE_P(Engines, Traps, testing::ValuesIn(engines()), engine_name);

TEST_P(Traps, ExceptionsReportCauseAddressAndValue) {
    EXPECT_EQ(trap_of({ecall}), (Code{11, start, 0}));
    EXPECT_EQ(trap_of({c_nop, ebreak}), (Code{3, start + 2, 0}));
    EXPECT_EQ(trap_of({0xffffffff}), (Code{2, start, 0xffffffff}));
    EXPECT_EQ(trap_of({lui(s0, unmapped), lw(zero, s0, 8)}), (Code{5, start + 4, unmapped + 8}));
    EXPECT_EQ(trap_of({lui(s0, unmapped), sb(a0, s0, 1)}), (Code{7, start + 4, unmapped + 1}));
    EXPECT_EQ(trap_of({lui(s0, unmapped), amoadd(a0, a0, s0)}), (Code{7, start + 4, unmapped}));
    EXPECT_EQ(trap_of({lui(s0, unmapped), jalr(ra, s0, 3)}), (Code{1, unmapped + 2, unmapped + 2}));
}

TEST_P(Traps, ReservedCompressedEncodingsAreIllegal) {
    // All zeros, c.addi16sp 0, c.lui 0, c.lwsp to x0, c.jr x0, shifts by 32, c.subw, c.flw and c.fsdsp.
    for (const uint32_t parcel :
         {0x0000, 0x6101, 0x6501, 0x4002, 0x8002, 0x1502, 0x9101, 0x9d0d, 0x6108, 0xa02a}) {
        EXPECT_EQ(trap_of({parcel}), (Code{2, start, parcel}));
    }
}

TEST_P(Traps, AFaultInTheSecondHalfNamesThatHalf) {
    const uint32_t end = ram + rig.memory.size();
    EXPECT_EQ(trap_of({lui(s0, end), lw(a0, s0, -1)}), (Code{5, start + 4, end}));
    rig.memory[rig.memory.size() - 2] = 0x13;  // The first half of a 32-bit instruction.
    EXPECT_EQ(trap_of(rig, {lui(s0, end), jalr(zero, s0, -2)}), (Code{1, end - 2, end}));
}

TEST_P(Traps, MisalignedAccessesTrapWhenConfiguredAndAtomicsAlways) {
    EXPECT_EQ(trap_of({lui(s0, data), lw(a0, s0, 2)}), (Code{0, 0, 0}));
    EXPECT_EQ(trap_of({lui(s0, data), addi(s0, s0, 2), lr(a0, s0)}), (Code{4, start + 8, data + 2}));
    EXPECT_EQ(trap_of({lui(s0, data), addi(s0, s0, 2), sc(a0, a0, s0)}), (Code{6, start + 8, data + 2}));
    EXPECT_EQ(trap_of({lui(s0, data), addi(s0, s0, 1), amoadd(a0, a0, s0)}), (Code{6, start + 8, data + 1}));
    config.trap_misaligned = true;
    EXPECT_EQ(trap_of({lui(s0, data), lw(a0, s0), lh(a0, s0, 1)}), (Code{4, start + 8, data + 1}));
    EXPECT_EQ(trap_of({lui(s0, data), sw(a0, s0, 2)}), (Code{6, start + 4, data + 2}));
}

TEST_P(Traps, BitManipulationIsIllegalUnlessConfigured) {
    const uint32_t andn = r_type(32, 7, a0, a0, a1);
    EXPECT_EQ(trap_of({andn}), (Code{0, 0, 0}));
    config.bit_manipulation = false;
    EXPECT_EQ(trap_of({andn}), (Code{2, start, andn}));
}

TEST_P(Traps, ATrappingInstructionCostsOnlyTheEntryAndItsStalls) {
    rig.on_device = [](const Access&) { return Response{.stall_cycles = 20, .value = 1, .fault = true}; };
    trap_of(rig, {lui(s0, device), lw(a0, s0)});
    EXPECT_EQ(hart.reg(a0), 0);
    EXPECT_EQ(hart.activity(), (Activity{11, 11 + 20 + ibex.trap, 22, 0}));
}

TEST_P(Traps, ATrapSavesTheInterruptEnableAndMretRestoresIt) {
    rig.put(handler, {csrr(a0, mstatus), csrr(t0, mepc), addi(t0, t0, 4), csrw(mepc, t0), mret});
    run({lui(t0, handler), csrw(mtvec, t0), csrwi(mstatus, 8), ecall, csrr(a1, mstatus)});
    EXPECT_EQ(hart.reg(a0), 0x1880);
    EXPECT_EQ(hart.reg(a1), 0x1888);
}

TEST_P(Traps, InterruptsComeInTheOrderExternalSoftwareTimer) {
    std::vector<Interrupt> lines;
    for (const Interrupt line : {Interrupt::timer, Interrupt::software, Interrupt::external}) {
        lines.push_back(line);
        Rig fresh(config);
        for (const Interrupt pending : lines) fresh.hart.set_interrupt(pending, true);
        EXPECT_EQ(trap_of(fresh, {nop, csrwi(mstatus, 8), nop}),
                  (Code{interrupt | static_cast<uint32_t>(line), start + 8, 0}));
    }
}

TEST_P(Traps, AnInterruptRaisedInACallIsTakenBeforeTheNextInstruction) {
    rig.on_device = [&](const Access&) {
        hart.set_interrupt(Interrupt::external, true);
        return Response{};
    };
    EXPECT_EQ(trap_of(rig, {csrwi(mstatus, 8), lui(s0, device), sw(zero, s0), addi(a0, zero, 1)}),
              (Code{interrupt | 11, start + 12, 0}));
    EXPECT_EQ(hart.reg(a0), 0);
}

TEST_P(Traps, OnlyInterruptsUseTheVectorTable) {
    rig.put(handler, Code(12, wfi));
    run({lui(t0, handler), addi(t0, t0, 1), csrw(mtvec, t0), addi(t0, zero, 0x80), csrw(mie, t0), ecall});
    EXPECT_EQ(hart.pc(), handler + 4);

    rig.put(handler + 4, {csrwi(mstatus, 8)});
    hart.set_interrupt(Interrupt::timer, true);
    hart.run(hart.cycle() + 2);
    EXPECT_EQ(hart.pc(), handler + 4 * 7);
}

TEST_P(Traps, WfiSleepsUntilAnEnabledInterruptAndStopsMcycle) {
    rig.put(ram, {addi(t0, zero, 0x80), csrw(mie, t0), wfi, csrr(a0, mcycle), wfi, csrr(a1, mip),
                  csrw(mie, zero), wfi});
    hart.set_interrupt(Interrupt::software, true);
    ASSERT_EQ(hart.run(UINT64_MAX), Stop::sleep);
    EXPECT_FALSE(hart.wake_pending());

    hart.sleep_until(1000);
    hart.sleep_until(500);
    hart.set_interrupt(Interrupt::timer, true);
    EXPECT_TRUE(hart.wake_pending());
    ASSERT_EQ(hart.run(UINT64_MAX), Stop::sleep);
    EXPECT_EQ(hart.reg(a0), 3);
    EXPECT_EQ(hart.reg(a1), 0x88);
    EXPECT_EQ(hart.cycle(), 1005);
    EXPECT_EQ(hart.activity().cycles, 8);
}

TEST_P(Traps, ABrokenHandlerLocksUpAndNamesTheFirstTrap) {
    for (const uint32_t broken : {unmapped, data}) {
        Rig fresh(config);
        fresh.put(ram, {lui(t0, broken), csrw(mtvec, t0), lw(a0, zero, 4)});
        ASSERT_EQ(fresh.hart.run(UINT64_MAX), Stop::lockup);
        EXPECT_EQ(fresh.hart.run(UINT64_MAX), Stop::lockup);
        const Trap trap = fresh.hart.fatal_trap();
        EXPECT_EQ((Code{trap.cause, trap.pc, trap.value}), (Code{5, ram + 8, 4}));
        EXPECT_EQ(fresh.profile_sum(), fresh.hart.activity());
    }
}

TEST_P(Traps, ACallThroughNullWithNoHandlerIsReportedAsAFetchFault) {
    rig.put(ram, {jalr(ra, zero)});
    ASSERT_EQ(hart.run(UINT64_MAX), Stop::lockup);
    EXPECT_EQ(hart.fatal_trap().cause, 1);
}

TEST_P(Traps, FaultsAtEverNewAddressesDoNotGrowTheProfile) {
    rig.put(handler, {addi(s0, s0, 2), jalr(zero, s0)});
    rig.put(ram, {lui(t0, handler), csrw(mtvec, t0), lui(s0, unmapped), ecall});
    hart.run(60'000);
    EXPECT_GT(hart.reg(s0), unmapped + 10'000);
    EXPECT_EQ(hart.profile().size(), 5);
}

TEST_P(Traps, OnlyTheSemihostingSequenceStopsAtEbreak) {
    const uint32_t slli = 0x01f01013, srai = 0x40705013;
    EXPECT_EQ(trap_of({slli, ebreak, nop}), (Code{3, start + 4, 0}));
    EXPECT_EQ(trap_of({slli, c_ebreak, c_nop, srai}), (Code{3, start + 4, 0}));

    rig.put(ram, {addi(a0, zero, 4), slli, ebreak, srai, addi(a1, a0, 1), wfi});
    ASSERT_EQ(hart.run(UINT64_MAX), Stop::semihost);
    EXPECT_EQ(hart.reg(a0), 4);
    EXPECT_EQ(hart.activity().instructions, 3);
    hart.set_reg(a0, 41);
    ASSERT_EQ(hart.run(UINT64_MAX), Stop::sleep);
    EXPECT_EQ(hart.reg(a1), 42);
}

TEST_P(Traps, CsrsKeepOnlyTheirWritableBits) {
    EXPECT_EQ(written(mstatus, ~0U), 0x1888);
    EXPECT_EQ(written(mstatus, 0), 0x1800);
    EXPECT_EQ(written(misa, 0), 0x40001105);
    EXPECT_EQ(written(mie, ~0U), 0x888);
    EXPECT_EQ(written(mip, ~0U), 0);
    EXPECT_EQ(written(mtvec, ~0U), 0xfffffffd);
    EXPECT_EQ(written(mepc, ~0U), 0xfffffffe);
    EXPECT_EQ(written(mcountinhibit, ~0U), 5);
    for (const uint32_t csr : {mscratch, mcause, mtval, mcycle, mcycleh, minstret, minstreth}) {
        EXPECT_EQ(written(csr, 0x87654321), 0x87654321) << csr;
    }
    // pmpcfg0, pmpaddr0, pmpaddr63, mhpmevent3, mhpmcounter3, mhpmcounter31h and mstatush.
    for (const uint32_t csr : {0x3a0, 0x3b0, 0x3ef, 0x323, 0xb03, 0xb9f, 0x310})
        EXPECT_EQ(written(csr, ~0U), 0) << csr;
}

TEST_P(Traps, UnknownCsrsAndWritesToReadOnlyOnesAreIllegal) {
    const uint32_t set_by_a0_which_is_zero = i_type(0x73, 2, zero, a0, cycle);
    for (const uint32_t access :
         {csrr(a0, satp), csrr(a0, 0xb01), csrw(mhartid, zero), csrw(time, a0), set_by_a0_which_is_zero}) {
        EXPECT_EQ(trap_of({access}), (Code{2, start, access}));
    }
    EXPECT_EQ(trap_of({csrr(a0, mhartid), csrr(a0, 0xf11), csrr(a0, 0xc03)}), (Code{0, 0, 0}));
}

TEST_P(Traps, CountersShowStallsAndTheSystemsTime) {
    rig.on_device = [](const Access&) { return Response{.stall_cycles = 97}; };
    run({lui(s0, device), lw(t0, s0), csrr(a0, cycle), csrr(a1, instret), csrr(a2, time), csrr(a3, timeh)});
    EXPECT_EQ((Code{hart.reg(a0), hart.reg(a1), hart.reg(a2), hart.reg(a3)}), (Code{100, 3, 10, 7}));
}

TEST_P(Traps, CountersCarryIntoTheirHighHalves) {
    run({addi(t0, zero, -1), csrw(mcycle, t0), csrw(minstret, t0), nop, csrr(a0, cycleh), csrr(a1, instreth),
         csrr(a2, instret)});
    EXPECT_EQ((Code{hart.reg(a0), hart.reg(a1), hart.reg(a2)}), (Code{1, 1, 2}));
    EXPECT_EQ(hart.activity().instructions, 8);
}

TEST_P(Traps, AnInhibitedCounterStandsStill) {
    run({csrwi(mcountinhibit, 1), csrr(a0, mcycle), nop, csrr(a1, mcycle), csrwi(mcountinhibit, 4), nop,
         csrr(a2, mcycle), csrr(a3, minstret)});
    EXPECT_EQ((Code{hart.reg(a0), hart.reg(a1), hart.reg(a2), hart.reg(a3)}), (Code{1, 1, 2, 5}));
}

}  // namespace
}  // namespace pqvp::isa::test
