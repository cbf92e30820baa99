// Where native code keeps things: the job of each x86-64 register, and the hart's state in memory.
#pragma once

#include <asmjit/x86.h>

#include <array>
#include <cstdint>

#include "vp/isa/state.h"

namespace pqvp::isa::jit {

namespace x86 = asmjit::x86;

// rax and rcx are scratch.
inline constexpr x86::Gpq state_base = x86::rbp;
inline constexpr x86::Gpq tally = x86::r14;
inline constexpr x86::Gpq memory_base = x86::r15;  ///< Where guest address 0 would lie on the host.

/// These hold guest registers, with their upper halves zero.
inline constexpr std::array guest_holders{x86::ebx, x86::edx,  x86::esi,  x86::edi,  x86::r8d,
                                          x86::r9d, x86::r10d, x86::r11d, x86::r12d, x86::r13d};

/// The guest register in each of them: a0 to a6, sp, s0 and s1, which compilers use most. The rest stay in
/// State::x.
inline constexpr std::array<uint8_t, guest_holders.size()> held_registers{15, 14, 13, 12, 11,
                                                                          10, 2,  8,  16, 9};

class Frame {
public:
    explicit Frame(const State& state) : state_(state) {}

    /// The value of state_base, from which each guest register is a one-byte displacement away.
    const void* base() const { return state_.x.data(); }

    /// Part of the object that holds the State.
    template <class T>
    x86::Mem at(const T& member) const {
        const auto distance = reinterpret_cast<intptr_t>(&member) - reinterpret_cast<intptr_t>(base());
        return x86::ptr(state_base, static_cast<int32_t>(distance), sizeof(T) <= 8 ? sizeof(T) : 0);
    }

    x86::Mem slot(uint32_t guest_register) const { return at(state_.x[guest_register]); }

private:
    const State& state_;
};

}  // namespace pqvp::isa::jit
