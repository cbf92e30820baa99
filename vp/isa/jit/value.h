// The JIT's values: expressions over guest registers and constants.
#pragma once

#include <cstdint>

#include "vp/isa/primitives.h"

namespace pqvp::isa::jit {

/// A node points at its operands, which are temporaries: use it within the full expression that built it.
struct Value {
    enum class Form : uint8_t { constant, guest_register, unary, binary };

    Value(uint32_t constant) : form(Form::constant), number(constant) {}
    Value(Unary op, const Value& operand) : form(Form::unary), unary(op), left(&operand) {}
    Value(Binary op, const Value& a, const Value& b) : form(Form::binary), binary(op), left(&a), right(&b) {}

    static Value of_register(uint8_t index) {
        Value value(index);
        if (index != 0) value.form = Form::guest_register;
        return value;
    }

    /// Folds constants, and operations with zero that change nothing, as in `li` and `mv`.
    static Value of(Binary op, const Value& a, const Value& b) {
        if (a.is_constant() && b.is_constant()) return apply(op, a.number, b.number);
        if (op == Binary::add && a.is_zero()) return b;
        if (op == Binary::add && b.is_zero()) return a;
        return {op, a, b};
    }
    static Value of(Unary op, const Value& a) { return a.is_constant() ? apply(op, a.number) : Value(op, a); }

    bool is_constant() const { return form == Form::constant; }
    bool is_zero() const { return is_constant() && number == 0; }
    bool is_register(uint8_t index) const { return form == Form::guest_register && number == index; }
    bool is_leaf() const { return left == nullptr; }

    Form form;
    Unary unary{};
    Binary binary{};
    uint32_t number = 0;  ///< The constant, or the index of the register.
    const Value* left = nullptr;
    const Value* right = nullptr;
};

inline Value operator+(const Value& a, const Value& b) { return Value::of(Binary::add, a, b); }
inline Value operator&(const Value& a, const Value& b) { return Value::of(Binary::and_, a, b); }
inline Value operator|(const Value& a, const Value& b) { return Value::of(Binary::or_, a, b); }
inline Value operator^(const Value& a, const Value& b) { return Value::of(Binary::xor_, a, b); }
inline Value operator~(const Value& a) {
    static const Value all_ones = ~0U;
    return a ^ all_ones;
}

/// The values of a machine that reasons about instructions instead of running them.
struct SymbolicMachine {
    static Value x(uint8_t index) { return Value::of_register(index); }
    static Value apply(Unary op, const Value& a) { return Value::of(op, a); }
    static Value apply(Binary op, const Value& a, const Value& b) { return Value::of(op, a, b); }
};

}  // namespace pqvp::isa::jit
