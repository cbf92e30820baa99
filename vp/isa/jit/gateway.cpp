#include "vp/isa/jit/gateway.h"

#include <ranges>

#include "vp/isa/jit/code_buffer.h"
#include "vp/isa/jit/frame.h"

namespace pqvp::isa::jit {

void Gateway::build(CodeBuffer& buffer, const State& state) {
    constexpr std::array callee_saved{x86::rbx, x86::rbp, x86::r12, x86::r13, x86::r14, x86::r15};
    const Frame frame(state);
    const MemoryView& memory = state.memory.view();
    x86::Assembler& as = buffer.begin();
    const asmjit::Label to_block = as.newLabel();
    const asmjit::Label at_step = as.newLabel();

    for (const x86::Gpq& reg : callee_saved) as.push(reg);
    as.mov(x86::rax, x86::rdi);
    as.mov(tally, x86::rsi);
    as.mov(state_base, frame.base());
    as.mov(memory_base, reinterpret_cast<uintptr_t>(memory.data) - memory.range.begin);
    for (size_t i = 0; i < guest_holders.size(); ++i)
        as.mov(guest_holders[i], frame.slot(standard_allocation[i]));
    as.jmp(x86::rax);

    as.bind(to_block);
    as.mov(frame.at(state.next_block), x86::eax);
    as.xor_(x86::eax, x86::eax);
    as.bind(at_step);
    as.mov(frame.at(state.cursor), x86::rax);
    for (size_t i = 0; i < guest_holders.size(); ++i)
        as.mov(frame.slot(standard_allocation[i]), guest_holders[i]);
    as.mov(x86::rax, tally);
    for (const x86::Gpq& reg : callee_saved | std::views::reverse) as.pop(reg);
    as.ret();

    enter = reinterpret_cast<decltype(enter)>(buffer.commit());
    leave_to_block = buffer.address_of(to_block);
    leave_at_step = buffer.address_of(at_step);
    jump_table.fill(leave_to_block);
}

}  // namespace pqvp::isa::jit
