#include "vp/isa/decoder.h"

#include <array>
#include <span>

#include "vp/isa/bits.h"

namespace pqvp::isa {
namespace {

/// Where the immediate lies.
enum class Format : uint8_t { r, i, s, b, u, j, csr };

struct Encoding {
    uint32_t mask;
    uint32_t match;
    Op op;
    Format format;
    Kind kind;
};

/// RV32IMA, Zicsr, Zifencei and the machine-mode instructions, the commonest first.
constexpr std::array base_encodings{
    Encoding{0x0000707f, 0x00002003, Op::lw, Format::i, Kind::load},
    Encoding{0x0000707f, 0x00000003, Op::lb, Format::i, Kind::load},
    Encoding{0x0000707f, 0x00001003, Op::lh, Format::i, Kind::load},
    Encoding{0x0000707f, 0x00004003, Op::lbu, Format::i, Kind::load},
    Encoding{0x0000707f, 0x00005003, Op::lhu, Format::i, Kind::load},
    Encoding{0x0000707f, 0x00002023, Op::sw, Format::s, Kind::store},
    Encoding{0x0000707f, 0x00000023, Op::sb, Format::s, Kind::store},
    Encoding{0x0000707f, 0x00001023, Op::sh, Format::s, Kind::store},
    Encoding{0x0000707f, 0x00000013, Op::addi, Format::i, Kind::alu},
    Encoding{0x0000707f, 0x00002013, Op::slti, Format::i, Kind::alu},
    Encoding{0x0000707f, 0x00003013, Op::sltiu, Format::i, Kind::alu},
    Encoding{0x0000707f, 0x00004013, Op::xori, Format::i, Kind::alu},
    Encoding{0x0000707f, 0x00006013, Op::ori, Format::i, Kind::alu},
    Encoding{0x0000707f, 0x00007013, Op::andi, Format::i, Kind::alu},
    Encoding{0xfe00707f, 0x00001013, Op::slli, Format::i, Kind::alu},
    Encoding{0xfe00707f, 0x00005013, Op::srli, Format::i, Kind::alu},
    Encoding{0xfe00707f, 0x40005013, Op::srai, Format::i, Kind::alu},
    Encoding{0xfe00707f, 0x00000033, Op::add, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x40000033, Op::sub, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x00004033, Op::xor_, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x00006033, Op::or_, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x00007033, Op::and_, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x00001033, Op::sll, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x00005033, Op::srl, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x40005033, Op::sra, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x00002033, Op::slt, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x00003033, Op::sltu, Format::r, Kind::alu},
    Encoding{0x0000707f, 0x00000063, Op::beq, Format::b, Kind::branch},
    Encoding{0x0000707f, 0x00001063, Op::bne, Format::b, Kind::branch},
    Encoding{0x0000707f, 0x00004063, Op::blt, Format::b, Kind::branch},
    Encoding{0x0000707f, 0x00005063, Op::bge, Format::b, Kind::branch},
    Encoding{0x0000707f, 0x00006063, Op::bltu, Format::b, Kind::branch},
    Encoding{0x0000707f, 0x00007063, Op::bgeu, Format::b, Kind::branch},
    Encoding{0x0000007f, 0x00000037, Op::lui, Format::u, Kind::alu},
    Encoding{0x0000007f, 0x00000017, Op::auipc, Format::u, Kind::alu},
    Encoding{0x0000007f, 0x0000006f, Op::jal, Format::j, Kind::jump},
    Encoding{0x0000707f, 0x00000067, Op::jalr, Format::i, Kind::jump},
    Encoding{0xfe00707f, 0x02000033, Op::mul, Format::r, Kind::multiply},
    Encoding{0xfe00707f, 0x02001033, Op::mulh, Format::r, Kind::multiply_high},
    Encoding{0xfe00707f, 0x02002033, Op::mulhsu, Format::r, Kind::multiply_high},
    Encoding{0xfe00707f, 0x02003033, Op::mulhu, Format::r, Kind::multiply_high},
    Encoding{0xfe00707f, 0x02004033, Op::div, Format::r, Kind::divide},
    Encoding{0xfe00707f, 0x02005033, Op::divu, Format::r, Kind::divide},
    Encoding{0xfe00707f, 0x02006033, Op::rem, Format::r, Kind::divide},
    Encoding{0xfe00707f, 0x02007033, Op::remu, Format::r, Kind::divide},
    Encoding{0xf9f0707f, 0x1000202f, Op::lr, Format::r, Kind::load},
    Encoding{0xf800707f, 0x1800202f, Op::sc, Format::r, Kind::store},
    Encoding{0xf800707f, 0x0800202f, Op::amoswap, Format::r, Kind::atomic},
    Encoding{0xf800707f, 0x0000202f, Op::amoadd, Format::r, Kind::atomic},
    Encoding{0xf800707f, 0x2000202f, Op::amoxor, Format::r, Kind::atomic},
    Encoding{0xf800707f, 0x6000202f, Op::amoand, Format::r, Kind::atomic},
    Encoding{0xf800707f, 0x4000202f, Op::amoor, Format::r, Kind::atomic},
    Encoding{0xf800707f, 0x8000202f, Op::amomin, Format::r, Kind::atomic},
    Encoding{0xf800707f, 0xa000202f, Op::amomax, Format::r, Kind::atomic},
    Encoding{0xf800707f, 0xc000202f, Op::amominu, Format::r, Kind::atomic},
    Encoding{0xf800707f, 0xe000202f, Op::amomaxu, Format::r, Kind::atomic},
    Encoding{0x0000707f, 0x00001073, Op::csrrw, Format::csr, Kind::alu},
    Encoding{0x0000707f, 0x00002073, Op::csrrs, Format::csr, Kind::alu},
    Encoding{0x0000707f, 0x00003073, Op::csrrc, Format::csr, Kind::alu},
    Encoding{0x0000707f, 0x00005073, Op::csrrwi, Format::csr, Kind::alu},
    Encoding{0x0000707f, 0x00006073, Op::csrrsi, Format::csr, Kind::alu},
    Encoding{0x0000707f, 0x00007073, Op::csrrci, Format::csr, Kind::alu},
    Encoding{0x0000707f, 0x0000000f, Op::fence, Format::r, Kind::alu},
    Encoding{0x0000707f, 0x0000100f, Op::fence_i, Format::r, Kind::jump},
    Encoding{0xffffffff, 0x00000073, Op::ecall, Format::r, Kind::alu},
    Encoding{0xffffffff, 0x00100073, Op::ebreak, Format::r, Kind::alu},
    Encoding{0xffffffff, 0x30200073, Op::mret, Format::r, Kind::jump},
    Encoding{0xffffffff, 0x10500073, Op::wfi, Format::r, Kind::alu},
};

/// Zbb and Zbkb. zext.h is pack with x0.
constexpr std::array bit_manipulation_encodings{
    Encoding{0xfe00707f, 0x40007033, Op::andn, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x40006033, Op::orn, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x40004033, Op::xnor, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x0a006033, Op::max, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x0a007033, Op::maxu, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x0a004033, Op::min, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x0a005033, Op::minu, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x60001033, Op::rol, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x60005033, Op::ror, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x08004033, Op::pack, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x08007033, Op::packh, Format::r, Kind::alu},
    Encoding{0xfe00707f, 0x60005013, Op::rori, Format::i, Kind::alu},
    Encoding{0xfff0707f, 0x60001013, Op::clz, Format::r, Kind::alu},
    Encoding{0xfff0707f, 0x60101013, Op::ctz, Format::r, Kind::alu},
    Encoding{0xfff0707f, 0x60201013, Op::cpop, Format::r, Kind::alu},
    Encoding{0xfff0707f, 0x60401013, Op::sext_b, Format::r, Kind::alu},
    Encoding{0xfff0707f, 0x60501013, Op::sext_h, Format::r, Kind::alu},
    Encoding{0xfff0707f, 0x28705013, Op::orc_b, Format::r, Kind::alu},
    Encoding{0xfff0707f, 0x69805013, Op::rev8, Format::r, Kind::alu},
    Encoding{0xfff0707f, 0x68705013, Op::brev8, Format::r, Kind::alu},
    Encoding{0xfff0707f, 0x08f01013, Op::zip, Format::r, Kind::alu},
    Encoding{0xfff0707f, 0x08f05013, Op::unzip, Format::r, Kind::alu},
};

const Encoding* find(std::span<const Encoding> table, uint32_t word) {
    for (const Encoding& encoding : table) {
        if ((word & encoding.mask) == encoding.match) return &encoding;
    }
    return nullptr;
}

uint32_t immediate(Format format, uint32_t w) {
    switch (format) {
        case Format::i: return sign_extend(field(w, 31, 20), 12);
        case Format::s: return sign_extend(field(w, 31, 25, 5) | field(w, 11, 7), 12);
        case Format::b:
            return sign_extend(
                field(w, 31, 31, 12) | field(w, 30, 25, 5) | field(w, 11, 8, 1) | field(w, 7, 7, 11), 13);
        case Format::u: return field(w, 31, 12, 12);
        case Format::j:
            return sign_extend(
                field(w, 31, 31, 20) | field(w, 30, 21, 1) | field(w, 20, 20, 11) | field(w, 19, 12, 12), 21);
        case Format::csr: return w;
        case Format::r: break;
    }
    return 0;
}

}  // namespace

Instruction decode(uint32_t word, bool bit_manipulation) {
    const Encoding* encoding = find(base_encodings, word);
    if (!encoding && bit_manipulation) encoding = find(bit_manipulation_encodings, word);
    if (!encoding) return {.op = Op::illegal, .length = 4, .rd = discard, .imm = word};

    const bool writes = encoding->format != Format::s && encoding->format != Format::b;
    const auto rd = static_cast<uint8_t>(field(word, 11, 7));
    return {.op = encoding->op,
            .kind = encoding->kind,
            .length = 4,
            .rd = writes && rd != 0 ? rd : discard,
            .rs1 = static_cast<uint8_t>(field(word, 19, 15)),
            .rs2 = static_cast<uint8_t>(field(word, 24, 20)),
            .imm = immediate(encoding->format, word)};
}

}  // namespace pqvp::isa
