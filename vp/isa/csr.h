// The machine-mode control and status registers, and what a trap does to them.
#pragma once

#include <cstdint>
#include <optional>

#include "vp/isa/hart.h"

namespace pqvp::isa {

class Csrs {
public:
    /// These two show System::time, which the caller reads.
    static constexpr uint32_t time = 0xc01, timeh = 0xc81;

    static bool is_read_only(uint32_t number) { return number >> 10 == 3; }

    /// Empty if there is no such register. `before` is the work done before the reading instruction.
    std::optional<uint32_t> read(uint32_t number, const Activity& before) const;
    /// `after` includes the writing instruction, so that the next one reads from a counter just what was
    /// written.
    void write(uint32_t number, uint32_t value, const Activity& after);

    void set_pending(Interrupt line, bool level);
    bool wake_pending() const { return (mip_ & mie_) != 0; }
    bool interrupt_due() const { return wake_pending() && enabled_; }
    /// The `mcause` of the most urgent interrupt that is due.
    uint32_t interrupt_cause() const;

    uint32_t exception_handler() const { return mtvec_ & ~3U; }
    /// Both return the address at which to go on.
    uint32_t enter_trap(const Trap& trap);
    uint32_t leave_trap();
    const Trap& last_trap() const { return trap_; }

private:
    /// A counter that follows one of the hart's totals.
    class Counter {
    public:
        uint64_t read(uint64_t total) const { return offset_ + (inhibited_ ? 0 : total); }
        void write_half(bool high, uint32_t value, uint64_t total);
        void inhibit(bool inhibited, uint64_t total);
        bool inhibited() const { return inhibited_; }

    private:
        uint64_t offset_ = 0;
        bool inhibited_ = false;
    };

    bool enabled_ = false;      ///< mstatus.MIE
    bool was_enabled_ = false;  ///< mstatus.MPIE
    uint32_t mie_ = 0;
    uint32_t mip_ = 0;
    uint32_t mtvec_ = 0;
    uint32_t mscratch_ = 0;
    Trap trap_;  ///< mcause, mepc and mtval
    Counter mcycle_;
    Counter minstret_;
};

}  // namespace pqvp::isa
