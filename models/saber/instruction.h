// The coprocessor's 37-bit program word. The mnemonics are ours; the encoding is the authors'.
#pragma once

#include <cstdint>

namespace pqvp::saber {

enum class Opcode : uint32_t {
    clear = 0,
    sha3_256 = 1,
    sha3_512 = 2,
    shake128 = 3,
    vmul13 = 6,
    add_round = 7,
    add_pack = 8,
    bs2polvecp = 9,
    vmul10 = 10,
    unpack = 11,
    copy = 12,
    sample = 13,
    verify = 14,
    cmov = 15,
    end = 31,
};

/// Bit 36 makes it a LEN word, and otherwise bit 35 a command. With neither it is a filler, which loads
/// nothing.
struct Word {
    static constexpr Word command(Opcode opcode, uint64_t a = 0, uint64_t b = 0, uint64_t d = 0) {
        return {1ULL << 35 | d << 25 | b << 15 | a << 5 | static_cast<uint32_t>(opcode)};
    }
    static constexpr Word lengths(uint64_t input, uint64_t output) {
        return {1ULL << 36 | output << 16 | input};
    }

    constexpr bool is_lengths() const { return field(36, 1); }
    constexpr bool is_command() const { return field(35, 2) == 1; }
    constexpr Opcode opcode() const { return static_cast<Opcode>(field(0, 5)); }
    // Word addresses in data memory: two sources and the destination.
    constexpr uint32_t a() const { return field(5, 10); }
    constexpr uint32_t b() const { return field(15, 10); }
    constexpr uint32_t d() const { return field(25, 10); }
    constexpr uint32_t input_length() const { return field(0, 16); }
    constexpr uint32_t output_length() const { return field(16, 16); }

    constexpr uint32_t field(int low, int width) const { return bits >> low & ((1U << width) - 1); }

    uint64_t bits = 0;
};

}  // namespace pqvp::saber
