// LEIA's 32-bit program word. The mnemonics are the paper's; the encoding, in registers.rdl, is ours.
#pragma once

#include "registers/leia.h"

namespace pqvp::leia {

namespace reg = regs::leia;
using reg::Fault;
using reg::Opcode;
using reg::Source;

struct Word {
    static constexpr Word of(Opcode opcode, uint32_t d = 0, uint32_t a = 0, uint32_t b = 0) {
        return Word{static_cast<uint32_t>(opcode)}
            .with(reg::instruction.d, d)
            .with(reg::instruction.a, a)
            .with(reg::instruction.b, b);
    }
    static constexpr Word sample(Source source, uint32_t eta = 0) {
        return of(Opcode::dgread)
            .with(reg::instruction.source, static_cast<uint32_t>(source))
            .with(reg::instruction.eta, eta);
    }
    /// Fills a field that is still zero.
    constexpr Word with(const Field& field, uint32_t value = 1) const {
        return {bits | value << field.shift};
    }
    constexpr Word at(uint32_t address) const { return with(reg::instruction.address, address); }

    constexpr Opcode opcode() const { return static_cast<Opcode>(reg::instruction.opcode.of(bits)); }
    // Vector registers: the destination and two sources.
    constexpr uint32_t d() const { return reg::instruction.d.of(bits); }
    constexpr uint32_t a() const { return reg::instruction.a.of(bits); }
    constexpr uint32_t b() const { return reg::instruction.b.of(bits); }
    constexpr bool centred() const { return reg::instruction.centred.of(bits); }
    constexpr bool message() const { return reg::instruction.message.of(bits); }
    constexpr Source source() const { return static_cast<Source>(reg::instruction.source.of(bits)); }
    constexpr uint32_t eta() const { return reg::instruction.eta.of(bits); }
    constexpr uint32_t address() const { return reg::instruction.address.of(bits); }

    uint32_t bits = 0;
};

}  // namespace pqvp::leia
