#include "vp/isa/jit/gateway.h"

#include <ranges>

#include "vp/isa/jit/code_buffer.h"
#include "vp/isa/jit/frame.h"

namespace pqvp::isa::jit {

void Gateway::build(CodeBuffer& buffer, const State& state, Assistant assistant, void* context) {
    // With these six and two return addresses on it, the stack is aligned for the call to the assistant.
    constexpr std::array callee_saved{x86::rbx, x86::rbp, x86::r12, x86::r13, x86::r14, x86::r15};
    const Frame frame(state);
    const MemoryView& memory = state.memory.view();
    x86::Assembler& as = buffer.begin();

    const auto here = [&] { return buffer.position(); };
    const auto load_registers = [&] {
        for (size_t i = 0; i < guest_holders.size(); ++i)
            as.mov(guest_holders[i], frame.slot(held_registers[i]));
    };
    const auto store_registers = [&] {
        for (size_t i = 0; i < guest_holders.size(); ++i)
            as.mov(frame.slot(held_registers[i]), guest_holders[i]);
    };

    enter = reinterpret_cast<decltype(enter)>(here());
    for (const x86::Gpq& reg : callee_saved) as.push(reg);
    as.mov(x86::rax, x86::rdi);
    as.mov(tally, x86::rsi);
    as.mov(state_base, frame.base());
    as.mov(memory_base, reinterpret_cast<uintptr_t>(memory.data) - memory.range.begin);
    load_registers();
    as.jmp(x86::rax);

    leave_to_block = here();
    as.mov(frame.at(state.next_block), x86::eax);
    as.xor_(x86::eax, x86::eax);
    leave_at_step = here();
    as.mov(frame.at(state.cursor), x86::rax);
    leave = here();
    store_registers();
    as.mov(x86::rax, tally);
    for (const x86::Gpq& reg : callee_saved | std::views::reverse) as.pop(reg);
    as.ret();

    assist = here();
    store_registers();
    as.mov(x86::rdi, context);
    as.mov(x86::rsi, x86::rax);
    as.mov(x86::rdx, tally);
    as.mov(x86::rax, reinterpret_cast<uintptr_t>(assistant));
    as.call(x86::rax);
    as.mov(tally, x86::rax);
    load_registers();
    as.ret();

    buffer.commit();
    jump_table.fill(leave_to_block);
}

}  // namespace pqvp::isa::jit
