#include "vp/isa/csr.h"

namespace pqvp::isa {
namespace {

enum Number : uint32_t {
    mstatus = 0x300,
    misa = 0x301,
    mie = 0x304,
    mtvec = 0x305,
    mcounteren = 0x306,
    mstatush = 0x310,
    mcountinhibit = 0x320,
    mhpmevent3 = 0x323,
    mscratch = 0x340,
    mepc = 0x341,
    mcause = 0x342,
    mtval = 0x343,
    mip = 0x344,
    pmpcfg0 = 0x3a0,
    pmpaddr63 = 0x3ef,
    mcycle = 0xb00,
    minstret = 0xb02,
    mhpmcounter3 = 0xb03,
    mcycleh = 0xb80,
    minstreth = 0xb82,
    mhpmcounter3h = 0xb83,
    cycle = 0xc00,
    instret = 0xc02,
    hpmcounter3 = 0xc03,
    cycleh = 0xc80,
    instreth = 0xc82,
    hpmcounter3h = 0xc83,
    mvendorid = 0xf11,
    mconfigptr = 0xf15,
};

constexpr uint32_t status_mie = 1U << 3, status_mpie = 1U << 7, status_mpp_machine = 3U << 11;
constexpr uint32_t inhibit_cycle = 1U << 0, inhibit_instret = 1U << 2;
constexpr uint32_t interrupt_flag = 1U << 31;
constexpr uint32_t vectored = 1;

constexpr uint32_t extension(char letter) { return 1U << (letter - 'A'); }
constexpr uint32_t rv32imac = 1U << 30 | extension('I') | extension('M') | extension('A') | extension('C');

constexpr uint32_t bit(Interrupt line) { return 1U << static_cast<uint32_t>(line); }
constexpr uint32_t all_interrupts =
    bit(Interrupt::software) | bit(Interrupt::timer) | bit(Interrupt::external);

/// Registers of features that the hart lacks, which start-up code nonetheless touches.
bool reads_as_zero(uint32_t number) {
    constexpr uint32_t performance_counters = 29;
    for (const uint32_t first : {mhpmevent3, mhpmcounter3, mhpmcounter3h, hpmcounter3, hpmcounter3h}) {
        if (number - first < performance_counters) return true;
    }
    return number == mstatush || number == mcounteren || (number >= pmpcfg0 && number <= pmpaddr63) ||
           (number >= mvendorid && number <= mconfigptr);
}

}  // namespace

void Csrs::Counter::write_half(bool high, uint32_t value, uint64_t total) {
    const uint64_t old = read(total);
    const unsigned shift = high ? 32 : 0;
    offset_ += (uint64_t{value} << shift) - (old & (uint64_t{0xffffffff} << shift));
}

void Csrs::Counter::inhibit(bool inhibited, uint64_t total) {
    offset_ = read(total) - (inhibited ? 0 : total);
    inhibited_ = inhibited;
}

std::optional<uint32_t> Csrs::read(uint32_t number, const Activity& before) const {
    switch (number) {
        case mstatus:
            return status_mpp_machine | (enabled_ ? status_mie : 0) | (was_enabled_ ? status_mpie : 0);
        case misa: return rv32imac;
        case mie: return mie_;
        case mip: return mip_;
        case mtvec: return mtvec_;
        case mscratch: return mscratch_;
        case mepc: return trap_.pc;
        case mcause: return trap_.cause;
        case mtval: return trap_.value;
        case mcountinhibit:
            return (mcycle_.inhibited() ? inhibit_cycle : 0) | (minstret_.inhibited() ? inhibit_instret : 0);
        case mcycle:
        case cycle: return static_cast<uint32_t>(mcycle_.read(before.cycles));
        case mcycleh:
        case cycleh: return static_cast<uint32_t>(mcycle_.read(before.cycles) >> 32);
        case minstret:
        case instret: return static_cast<uint32_t>(minstret_.read(before.instructions));
        case minstreth:
        case instreth: return static_cast<uint32_t>(minstret_.read(before.instructions) >> 32);
        default: return reads_as_zero(number) ? std::optional(0U) : std::nullopt;
    }
}

void Csrs::write(uint32_t number, uint32_t value, const Activity& after) {
    switch (number) {
        case mstatus:
            enabled_ = (value & status_mie) != 0;
            was_enabled_ = (value & status_mpie) != 0;
            break;
        case mie: mie_ = value & all_interrupts; break;
        case mtvec: mtvec_ = value & ~2U; break;
        case mscratch: mscratch_ = value; break;
        case mepc: trap_.pc = value & ~1U; break;
        case mcause: trap_.cause = value; break;
        case mtval: trap_.value = value; break;
        case mcountinhibit:
            mcycle_.inhibit((value & inhibit_cycle) != 0, after.cycles);
            minstret_.inhibit((value & inhibit_instret) != 0, after.instructions);
            break;
        case mcycle:
        case mcycleh: mcycle_.write_half(number == mcycleh, value, after.cycles); break;
        case minstret:
        case minstreth: minstret_.write_half(number == minstreth, value, after.instructions); break;
        default: break;  // The others have no writable bit.
    }
}

void Csrs::set_pending(Interrupt line, bool level) { mip_ = level ? mip_ | bit(line) : mip_ & ~bit(line); }

uint32_t Csrs::interrupt_cause() const {
    const uint32_t due = mip_ & mie_;
    Interrupt line = Interrupt::timer;
    if (due & bit(Interrupt::software)) line = Interrupt::software;
    if (due & bit(Interrupt::external)) line = Interrupt::external;
    return interrupt_flag | static_cast<uint32_t>(line);
}

uint32_t Csrs::enter_trap(const Trap& trap) {
    trap_ = trap;
    was_enabled_ = enabled_;
    enabled_ = false;
    const bool by_vector = (mtvec_ & vectored) && (trap.cause & interrupt_flag);
    return exception_handler() + (by_vector ? 4 * (trap.cause & ~interrupt_flag) : 0);
}

uint32_t Csrs::leave_trap() {
    enabled_ = was_enabled_;
    was_enabled_ = true;
    return trap_.pc;
}

}  // namespace pqvp::isa
