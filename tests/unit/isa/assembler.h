// Just enough of an assembler for the core's tests, written from the RISC-V specification's encoding tables.
#pragma once

#include <cstdint>
#include <vector>

namespace pqvp::isa::test {

/// An element whose low two bits are not both set is a compressed instruction, and takes two bytes.
using Code = std::vector<uint32_t>;

enum Register : uint32_t { zero, ra, sp, gp, tp, t0, t1, t2, s0, s1, a0, a1, a2, a3, a4, a5 };

// clang-format off
enum Csr : uint32_t {
    satp = 0x180, mstatus = 0x300, misa = 0x301, mie = 0x304, mtvec = 0x305, mcountinhibit = 0x320,
    mscratch = 0x340, mepc = 0x341, mcause = 0x342, mtval = 0x343, mip = 0x344,
    mcycle = 0xb00, minstret = 0xb02, mcycleh = 0xb80, minstreth = 0xb82,
    cycle = 0xc00, time = 0xc01, instret = 0xc02, cycleh = 0xc80, timeh = 0xc81, instreth = 0xc82, mhartid = 0xf14,
};
// clang-format on

constexpr uint32_t r_type(uint32_t funct7, uint32_t funct3, uint32_t rd, uint32_t rs1, uint32_t rs2,
                          uint32_t opcode = 0x33) {
    return funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode;
}
constexpr uint32_t i_type(uint32_t opcode, uint32_t funct3, uint32_t rd, uint32_t rs1, int64_t imm) {
    return r_type(0, funct3, rd, rs1, 0, opcode) | static_cast<uint32_t>(imm) << 20;
}
constexpr uint32_t s_type(uint32_t funct3, uint32_t rs2, uint32_t rs1, int32_t offset) {
    const auto imm = static_cast<uint32_t>(offset);
    return r_type(imm >> 5, funct3, imm & 31, rs1, rs2, 0x23);
}
constexpr uint32_t b_type(uint32_t funct3, uint32_t rs1, uint32_t rs2, int32_t offset) {
    const auto imm = static_cast<uint32_t>(offset);
    return r_type((imm >> 12 & 1) << 6 | (imm >> 5 & 63), funct3, (imm & 30) | (imm >> 11 & 1), rs1, rs2,
                  0x63);
}
constexpr uint32_t amo(uint32_t funct5, uint32_t rd, uint32_t rs2, uint32_t rs1) {
    return r_type(funct5 << 2, 2, rd, rs1, rs2, 0x2f);
}

constexpr uint32_t jal(uint32_t rd, int32_t offset) {
    const auto imm = static_cast<uint32_t>(offset);
    return (imm >> 20 & 1) << 31 | (imm >> 1 & 1023) << 21 | (imm >> 11 & 1) << 20 | (imm & 0xff000) |
           rd << 7 | 0x6f;
}
constexpr uint32_t jalr(uint32_t rd, uint32_t rs1, int32_t offset = 0) {
    return i_type(0x67, 0, rd, rs1, offset);
}
constexpr uint32_t lui(uint32_t rd, uint32_t value) { return (value & 0xfffff000) | rd << 7 | 0x37; }
constexpr uint32_t addi(uint32_t rd, uint32_t rs1, int32_t imm) { return i_type(0x13, 0, rd, rs1, imm); }
constexpr uint32_t add(uint32_t rd, uint32_t rs1, uint32_t rs2) { return r_type(0, 0, rd, rs1, rs2); }
constexpr uint32_t beq(uint32_t rs1, uint32_t rs2, int32_t offset) { return b_type(0, rs1, rs2, offset); }
constexpr uint32_t bne(uint32_t rs1, uint32_t rs2, int32_t offset) { return b_type(1, rs1, rs2, offset); }
constexpr uint32_t lh(uint32_t rd, uint32_t rs1, int32_t offset = 0) { return i_type(3, 1, rd, rs1, offset); }
constexpr uint32_t lw(uint32_t rd, uint32_t rs1, int32_t offset = 0) { return i_type(3, 2, rd, rs1, offset); }
constexpr uint32_t sb(uint32_t rs2, uint32_t rs1, int32_t offset = 0) { return s_type(0, rs2, rs1, offset); }
constexpr uint32_t sw(uint32_t rs2, uint32_t rs1, int32_t offset = 0) { return s_type(2, rs2, rs1, offset); }
constexpr uint32_t amoadd(uint32_t rd, uint32_t rs2, uint32_t rs1) { return amo(0, rd, rs2, rs1); }
constexpr uint32_t lr(uint32_t rd, uint32_t rs1) { return amo(2, rd, zero, rs1); }
constexpr uint32_t sc(uint32_t rd, uint32_t rs2, uint32_t rs1) { return amo(3, rd, rs2, rs1); }
constexpr uint32_t csrw(uint32_t csr, uint32_t rs1) { return i_type(0x73, 1, zero, rs1, csr); }
constexpr uint32_t csrr(uint32_t rd, uint32_t csr) { return i_type(0x73, 2, rd, zero, csr); }
constexpr uint32_t csrwi(uint32_t csr, uint32_t imm) { return i_type(0x73, 5, zero, imm, csr); }

inline constexpr uint32_t nop = 0x13, ecall = 0x73, ebreak = 0x00100073, mret = 0x30200073, wfi = 0x10500073;
inline constexpr uint32_t fence = 0x0ff0000f, fence_i = 0x100f, c_nop = 0x0001, c_ebreak = 0x9002;
inline constexpr uint32_t ret = jalr(zero, ra);

}  // namespace pqvp::isa::test
