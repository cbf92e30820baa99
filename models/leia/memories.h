// The paper's three memories, and ours for the program.
#pragma once

#include <array>
#include <span>

#include "models/leia/instruction.h"

namespace pqvp::leia {

struct Memories {
    std::array<Word, reg::program_memory.bytes / 4> program{};
    std::array<uint32_t, reg::message_memory.bytes / 4> message{};
    std::array<uint16_t, reg::tree_memory.bytes / 2> tree{};
    std::array<uint32_t, reg::data_memory.bytes / 4> data{};
};

/// As the bus sees them: the host, like the guest, is little-endian.
template <class Words>
std::span<uint8_t> bytes_of(Words& words) {
    return {reinterpret_cast<uint8_t*>(words.data()), std::span(words).size_bytes()};
}

}  // namespace pqvp::leia
