// Decodes the C extension, quadrant by quadrant. Hints decode to what they abbreviate, which changes nothing.
#include <array>

#include "vp/isa/bits.h"
#include "vp/isa/decoder.h"

namespace pqvp::isa {
namespace {

constexpr uint32_t zero = 0, ra = 1, sp = 2;

Instruction make(Op op, Kind kind, uint32_t rd, uint32_t rs1, uint32_t rs2, uint32_t imm) {
    return {.op = op,
            .kind = kind,
            .length = 2,
            .rd = rd == zero ? discard : static_cast<uint8_t>(rd),
            .rs1 = static_cast<uint8_t>(rs1),
            .rs2 = static_cast<uint8_t>(rs2),
            .imm = imm};
}

Instruction with_immediate(Op op, uint32_t rd, uint32_t rs1, uint32_t imm) {
    return make(op, Kind::alu, rd, rs1, zero, imm);
}
Instruction with_register(Op op, uint32_t rd, uint32_t rs1, uint32_t rs2) {
    return make(op, Kind::alu, rd, rs1, rs2, 0);
}
Instruction illegal(uint32_t p) { return with_immediate(Op::illegal, zero, zero, p); }

/// The three-bit register fields name x8 to x15.
uint32_t upper_register(uint32_t p) { return 8 + field(p, 9, 7); }
uint32_t lower_register(uint32_t p) { return 8 + field(p, 4, 2); }

uint32_t small_immediate(uint32_t p) { return sign_extend(field(p, 12, 12, 5) | field(p, 6, 2), 6); }

Instruction shift(Op op, uint32_t rd, uint32_t p) {
    return field(p, 12, 12) ? illegal(p) : with_immediate(op, rd, rd, field(p, 6, 2));
}

Instruction jump(uint32_t rd, uint32_t p) {
    const uint32_t offset = field(p, 12, 12, 11) | field(p, 11, 11, 4) | field(p, 10, 9, 8) |
                            field(p, 8, 8, 10) | field(p, 7, 7, 6) | field(p, 6, 6, 7) | field(p, 5, 3, 1) |
                            field(p, 2, 2, 5);
    return make(Op::jal, Kind::jump, rd, zero, zero, sign_extend(offset, 12));
}

Instruction branch(Op op, uint32_t p) {
    const uint32_t offset =
        field(p, 12, 12, 8) | field(p, 11, 10, 3) | field(p, 6, 5, 6) | field(p, 4, 3, 1) | field(p, 2, 2, 5);
    return make(op, Kind::branch, zero, upper_register(p), zero, sign_extend(offset, 9));
}

Instruction arithmetic(uint32_t p) {
    constexpr std::array ops{Op::sub, Op::xor_, Op::or_, Op::and_};
    const uint32_t rd = upper_register(p);
    switch (field(p, 11, 10)) {
        case 0: return shift(Op::srli, rd, p);
        case 1: return shift(Op::srai, rd, p);
        case 2: return with_immediate(Op::andi, rd, rd, small_immediate(p));
        default:
            return field(p, 12, 12) ? illegal(p)
                                    : with_register(ops[field(p, 6, 5)], rd, rd, lower_register(p));
    }
}

Instruction quadrant_0(uint32_t p) {
    const uint32_t offset = field(p, 12, 10, 3) | field(p, 6, 6, 2) | field(p, 5, 5, 6);
    switch (field(p, 15, 13)) {
        case 0: {
            const uint32_t imm =
                field(p, 12, 11, 4) | field(p, 10, 7, 6) | field(p, 6, 6, 2) | field(p, 5, 5, 3);
            return imm == 0 ? illegal(p) : with_immediate(Op::addi, lower_register(p), sp, imm);
        }
        case 2: return make(Op::lw, Kind::load, lower_register(p), upper_register(p), zero, offset);
        case 6: return make(Op::sw, Kind::store, zero, upper_register(p), lower_register(p), offset);
        default: return illegal(p);
    }
}

Instruction quadrant_1(uint32_t p) {
    const uint32_t rd = field(p, 11, 7);
    switch (field(p, 15, 13)) {
        case 0: return with_immediate(Op::addi, rd, rd, small_immediate(p));
        case 1: return jump(ra, p);
        case 2: return with_immediate(Op::addi, rd, zero, small_immediate(p));
        case 3: {
            if (small_immediate(p) == 0) return illegal(p);
            if (rd != sp) return with_immediate(Op::lui, rd, zero, small_immediate(p) << 12);
            const uint32_t imm = field(p, 12, 12, 9) | field(p, 6, 6, 4) | field(p, 5, 5, 6) |
                                 field(p, 4, 3, 7) | field(p, 2, 2, 5);
            return with_immediate(Op::addi, sp, sp, sign_extend(imm, 10));
        }
        case 4: return arithmetic(p);
        case 5: return jump(zero, p);
        case 6: return branch(Op::beq, p);
        default: return branch(Op::bne, p);
    }
}

Instruction quadrant_2(uint32_t p) {
    const uint32_t rd = field(p, 11, 7);
    const uint32_t rs2 = field(p, 6, 2);
    const bool bit_12 = field(p, 12, 12) != 0;
    switch (field(p, 15, 13)) {
        case 0: return shift(Op::slli, rd, p);
        case 2:
            if (rd == zero) return illegal(p);
            return make(Op::lw, Kind::load, rd, sp, zero,
                        field(p, 12, 12, 5) | field(p, 6, 4, 2) | field(p, 3, 2, 6));
        case 4:
            if (rs2 != zero)
                return bit_12 ? with_register(Op::add, rd, rd, rs2) : with_immediate(Op::addi, rd, rs2, 0);
            if (rd != zero) return make(Op::jalr, Kind::jump, bit_12 ? ra : zero, rd, zero, 0);
            return bit_12 ? with_immediate(Op::ebreak, zero, zero, 0) : illegal(p);
        case 6: return make(Op::sw, Kind::store, zero, sp, rs2, field(p, 12, 9, 2) | field(p, 8, 7, 6));
        default: return illegal(p);
    }
}

}  // namespace

Instruction decode_compressed(uint16_t parcel) {
    switch (parcel & 3) {
        case 0: return quadrant_0(parcel);
        case 1: return quadrant_1(parcel);
        default: return quadrant_2(parcel);
    }
}

}  // namespace pqvp::isa
