#include "vp/isa/jit/evaluator.h"

#include <utility>

namespace pqvp::isa::jit {
namespace {

using asmjit::Imm;
using asmjit::InstId;
using x86::CondCode;
using x86::eax;
using x86::ecx;
using x86::Gpd;
namespace inst = x86::Inst;

/// The x86 instruction that does `a = a op b` with `a` in a register or in memory, if there is one.
InstId in_place(Binary op) {
    switch (op) {
        case Binary::add: return inst::kIdAdd;
        case Binary::subtract: return inst::kIdSub;
        case Binary::and_: return inst::kIdAnd;
        case Binary::or_: return inst::kIdOr;
        case Binary::xor_: return inst::kIdXor;
        default: return inst::kIdNone;
    }
}

CondCode condition_code(Condition condition) {
    switch (condition) {
        case Condition::equal: return CondCode::kEqual;
        case Condition::unequal: return CondCode::kNotEqual;
        case Condition::less: return CondCode::kSignedLT;
        case Condition::at_least: return CondCode::kSignedGE;
        case Condition::less_unsigned: return CondCode::kUnsignedLT;
        case Condition::at_least_unsigned: break;
    }
    return CondCode::kUnsignedGE;
}

int32_t constant(const asmjit::Operand& operand) { return operand.as<Imm>().valueAs<int32_t>(); }

}  // namespace

Evaluator::Evaluator(x86::Assembler& assembler, const Frame& frame) : as_(assembler) {
    for (uint32_t index = 0; index < homes_.size(); ++index) homes_[index] = frame.slot(index);
    for (size_t holder = 0; holder < held_registers.size(); ++holder)
        homes_[held_registers[holder]] = guest_holders[holder];
}

asmjit::Operand Evaluator::operand(const Value& value, const Gpd& scratch) {
    if (value.is_constant()) return Imm(static_cast<int32_t>(value.number));
    if (value.is_leaf()) return home(value.number);
    evaluate(value, scratch);
    return scratch;
}

Gpd Evaluator::in_register(const Value& value, const Gpd& scratch) {
    return as_register(operand(value, scratch), scratch);
}

// Two scratch registers are enough because no instruction's left operand has a nested right operand of its
// own.
void Evaluator::evaluate(const Value& value, const Gpd& result) {
    if (value.is_leaf()) {
        move(result, operand(value, result));
    } else if (value.form == Value::Form::unary) {
        unary(value.unary, result, operand(*value.left, eax));
    } else {
        const Operand right = operand(*value.right, ecx);
        binary(value.binary, result, operand(*value.left, eax), right);
    }
}

void Evaluator::assign(uint8_t rd, const Value& value) {
    if (rd == discard) return;
    const Operand& to = home(rd);
    if (to.isReg()) {
        evaluate(value, to.as<Gpd>());
        return;
    }
    const bool updates = value.form == Value::Form::binary && value.left->is_register(rd) &&
                         in_place(value.binary) != inst::kIdNone;
    const Operand from = operand(updates ? *value.right : value, eax);
    as_.emit(updates ? in_place(value.binary) : inst::kIdMov, to,
             from.isMem() ? as_register(from, eax) : from);
}

CondCode Evaluator::compare(Condition condition, const Value& a, const Value& b) {
    const Operand right = operand(b, ecx);
    const Operand left = operand(a, eax);
    as_.emit(inst::kIdCmp, left.isMem() && !right.isMem() ? left : as_register(left, eax), right);
    return condition_code(condition);
}

void Evaluator::unary(Unary op, const Gpd& result, const Operand& a) {
    switch (op) {
        case Unary::leading_zeros: as_.emit(inst::kIdLzcnt, result, a); break;
        case Unary::trailing_zeros: as_.emit(inst::kIdTzcnt, result, a); break;
        case Unary::ones: as_.emit(inst::kIdPopcnt, result, a); break;
        case Unary::extend_byte: as_.movsx(result, as_register(a, eax).r8()); break;
        case Unary::extend_half: as_.movsx(result, as_register(a, eax).r16()); break;
        case Unary::swap_bytes:
            move(result, a);
            as_.bswap(result);
            break;
    }
}

void Evaluator::binary(Binary op, const Gpd& result, const Operand& a, const Operand& b) {
    switch (op) {
        case Binary::add: add(result, a, b); break;
        case Binary::subtract:
        case Binary::and_:
        case Binary::or_:
        case Binary::xor_: two_address(in_place(op), result, a, b); break;
        case Binary::shift_left: shift(inst::kIdShl, inst::kIdShlx, result, a, b); break;
        case Binary::shift_right: shift(inst::kIdShr, inst::kIdShrx, result, a, b); break;
        case Binary::shift_right_signed: shift(inst::kIdSar, inst::kIdSarx, result, a, b); break;
        case Binary::rotate_right: rotate(result, a, b); break;
        case Binary::less: test(CondCode::kSignedLT, result, a, b); break;
        case Binary::less_unsigned: test(CondCode::kUnsignedLT, result, a, b); break;
        case Binary::min: select(CondCode::kSignedGT, result, a, b); break;
        case Binary::min_unsigned: select(CondCode::kUnsignedGT, result, a, b); break;
        case Binary::max: select(CondCode::kSignedLT, result, a, b); break;
        case Binary::max_unsigned: select(CondCode::kUnsignedLT, result, a, b); break;
        case Binary::multiply: two_address(inst::kIdImul, result, a, as_register_or_memory(b, ecx)); break;
        case Binary::multiply_high: multiply_high(true, true, result, a, b); break;
        case Binary::multiply_high_mixed: multiply_high(true, false, result, a, b); break;
        case Binary::multiply_high_unsigned: multiply_high(false, false, result, a, b); break;
        case Binary::quotient: divide(true, eax, result, a, b); break;
        case Binary::quotient_unsigned: divide(false, eax, result, a, b); break;
        case Binary::remainder: divide(true, x86::edx, result, a, b); break;
        case Binary::remainder_unsigned: divide(false, x86::edx, result, a, b); break;
    }
}

void Evaluator::two_address(InstId id, const Gpd& result, Operand a, Operand b) {
    if (b == result && id != inst::kIdSub) std::swap(a, b);
    const Gpd work = b == result && a != result ? eax : result;
    move(work, a);
    as_.emit(id, work, b);
    move(result, work);
}

void Evaluator::add(const Gpd& result, const Operand& a, const Operand& b) {
    if (!a.isReg() || b.isMem() || a == result || b == result) {
        two_address(inst::kIdAdd, result, a, b);
        return;
    }
    const x86::Gpq base = a.as<Gpd>().r64();
    as_.lea(result, b.isImm() ? x86::ptr(base, constant(b)) : x86::ptr(base, b.as<Gpd>().r64()));
}

void Evaluator::shift(InstId by_constant, InstId by_register, const Gpd& result, const Operand& a,
                      const Operand& b) {
    if (b.isImm()) {
        move(result, a);
        as_.emit(by_constant, result, constant(b) & 31);
    } else {
        as_.emit(by_register, result, as_register_or_memory(a, eax), as_register(b, ecx));
    }
}

void Evaluator::rotate(const Gpd& result, const Operand& a, const Operand& b) {
    if (b.isImm()) {
        as_.emit(inst::kIdRorx, result, a, constant(b) & 31);
        return;
    }
    move(ecx, b);
    move(result, a);
    as_.ror(result, x86::cl);
}

void Evaluator::test(CondCode condition, const Gpd& result, const Operand& a, const Operand& b) {
    as_.emit(inst::kIdCmp, as_register(a, eax), b);
    as_.set(condition, x86::al);
    as_.movzx(result, x86::al);
}

void Evaluator::select(CondCode take_b, const Gpd& result, const Operand& a, const Operand& b) {
    const Gpd other = as_register(b, ecx);
    move(eax, a);
    as_.cmp(eax, other);
    as_.cmov(take_b, eax, other);
    move(result, eax);
}

void Evaluator::multiply_high(bool a_signed, bool b_signed, const Gpd& result, const Operand& a,
                              const Operand& b) {
    widen(b_signed, ecx, b);
    widen(a_signed, result, a);
    as_.imul(result.r64(), x86::rcx);
    as_.shr(result.r64(), 32);
}

/// `part` is where x86 leaves the quotient or the remainder. Signed division is done in 64 bits, where it
/// cannot overflow.
void Evaluator::divide(bool is_signed, const Gpd& part, const Gpd& result, const Operand& a,
                       const Operand& b) {
    widen(is_signed, ecx, b);
    widen(is_signed, eax, a);
    as_.push(x86::rdx);
    if (is_signed) {
        as_.cqo();
        as_.idiv(x86::rcx);
    } else {
        as_.xor_(x86::edx, x86::edx);
        as_.div(ecx);
    }
    as_.mov(ecx, part);
    as_.pop(x86::rdx);
    move(result, ecx);
}

void Evaluator::move(const Gpd& to, const Operand& from) {
    if (from != to) as_.emit(inst::kIdMov, to, from);
}

void Evaluator::widen(bool is_signed, const Gpd& to, const Operand& from) {
    if (is_signed) {
        as_.emit(inst::kIdMovsxd, to.r64(), as_register_or_memory(from, to));
    } else {
        move(to, from);
    }
}

Gpd Evaluator::as_register(const Operand& operand, const Gpd& scratch) {
    if (operand.isReg()) return operand.as<Gpd>();
    move(scratch, operand);
    return scratch;
}

asmjit::Operand Evaluator::as_register_or_memory(const Operand& operand, const Gpd& scratch) {
    return operand.isImm() ? as_register(operand, scratch) : operand;
}

}  // namespace pqvp::isa::jit
