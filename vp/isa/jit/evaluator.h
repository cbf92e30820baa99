// Emits the x86-64 code that computes a Value.
#pragma once

#include <array>

#include "vp/isa/jit/frame.h"
#include "vp/isa/jit/value.h"

namespace pqvp::isa::jit {

/// Any of these may change rax, rcx and the flags.
class Evaluator {
public:
    Evaluator(x86::Assembler& assembler, const Frame& frame);

    /// A host register, or a slot in memory.
    const asmjit::Operand& home(uint32_t guest_register) const { return homes_[guest_register]; }
    /// An operand that holds the value: its home, an immediate, or else `scratch`.
    asmjit::Operand operand(const Value& value, const x86::Gpd& scratch);
    /// The same, but never memory or an immediate. For a leaf, this changes only `scratch`.
    x86::Gpd in_register(const Value& value, const x86::Gpd& scratch);

    void evaluate(const Value& value, const x86::Gpd& result);
    void assign(uint8_t rd, const Value& value);
    /// Returns the x86 condition that then stands for `condition`.
    x86::CondCode compare(Condition condition, const Value& a, const Value& b);

private:
    using Operand = asmjit::Operand;

    void unary(Unary op, const x86::Gpd& result, const Operand& a);
    void binary(Binary op, const x86::Gpd& result, const Operand& a, const Operand& b);
    void two_address(asmjit::InstId id, const x86::Gpd& result, Operand a, Operand b);
    void add(const x86::Gpd& result, const Operand& a, const Operand& b);
    void shift(asmjit::InstId by_constant, asmjit::InstId by_register, const x86::Gpd& result,
               const Operand& a, const Operand& b);
    void rotate(const x86::Gpd& result, const Operand& a, const Operand& b);
    void test(x86::CondCode condition, const x86::Gpd& result, const Operand& a, const Operand& b);
    void select(x86::CondCode take_b, const x86::Gpd& result, const Operand& a, const Operand& b);
    void multiply_high(bool a_signed, bool b_signed, const x86::Gpd& result, const Operand& a,
                       const Operand& b);
    void divide(bool is_signed, const x86::Gpd& part, const x86::Gpd& result, const Operand& a,
                const Operand& b);

    void move(const x86::Gpd& to, const Operand& from);
    void widen(bool is_signed, const x86::Gpd& to, const Operand& from);
    x86::Gpd as_register(const Operand& operand, const x86::Gpd& scratch);
    Operand as_register_or_memory(const Operand& operand, const x86::Gpd& scratch);

    x86::Assembler& as_;
    std::array<Operand, 32> homes_;
};

}  // namespace pqvp::isa::jit
