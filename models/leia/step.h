// What the controller did with one slot of a program.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "models/leia/instruction.h"
#include "vp/trace/units.h"

namespace pqvp::leia {

/// What draws power beside the rest of the chip. The paper measured the first and the third.
enum class Activity { ntt, vector_work, gaussian_sampling, other_sampling, hashing };
/// Also the names of their energies in costs.toml.
inline constexpr std::array<std::string_view, 5> activity_names{"ntt", "vector_work", "gaussian_sampling",
                                                                "other_sampling", "hashing"};

struct Operation {
    std::string_view name;
    Activity activity;
    Cycles cycles;
};

struct Step {
    /// The last step of a program does nothing, and takes no time.
    bool is_last() const { return fault != Fault::none || word.opcode() == Opcode::end; }
    Cycles cycles() const { return cache_fill.cycles + sampling.cycles + instruction.cycles; }

    uint32_t slot = 0;
    Word word;
    // In the order in which they happen. Only a DGREAD has the first two.
    Operation cache_fill{"cache fill", Activity::other_sampling};
    Operation sampling{};
    Operation instruction{};
    Fault fault = Fault::none;
    std::string cause;  ///< Of the fault, in words.
};

}  // namespace pqvp::leia
