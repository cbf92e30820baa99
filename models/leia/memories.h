// The paper's three memories, and ours for the program.
#pragma once

#include <array>

#include "models/leia/instruction.h"
#include "vp/core/bytes.h"

namespace pqvp::leia {

struct Memories {
    std::array<Word, reg::program_memory.bytes / 4> program{};
    std::array<uint32_t, reg::message_memory.bytes / 4> message{};
    std::array<uint16_t, reg::tree_memory.bytes / 2> tree{};
    std::array<uint32_t, reg::data_memory.bytes / 4> data{};
};

}  // namespace pqvp::leia
