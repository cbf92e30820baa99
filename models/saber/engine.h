// The coprocessor of Sinha Roy and Basso (CHES 2020): program memory and the sequencer that runs one unit at
// a time.
#pragma once

#include <optional>
#include <string_view>

#include "models/saber/datapath.h"
#include "registers/saber.h"

namespace pqvp::saber {

using regs::saber::Fault;

std::string_view describe(Fault fault);

enum class Unit { keccak, multiplier, sampler, add_round, add_pack, bs2polvecp, unpack, copy, verify, cmov };
/// Also the names of their energies in costs.toml.
inline constexpr std::array<std::string_view, 10> unit_names{"keccak",   "multiplier", "sampler", "add_round",
                                                             "add_pack", "bs2polvecp", "unpack",  "copy",
                                                             "verify",   "cmov"};

struct Instruction {
    Opcode opcode;
    std::string_view mnemonic;
    Unit unit;
    Cycles (*execute)(Datapath&, Word);
};

/// The sequencer's work up to the next instruction, and that instruction. The last step of a program has
/// none.
struct Step {
    Cycles sequencing;
    const Instruction* instruction = nullptr;
    Cycles busy;
    Fault fault = Fault::none;
    uint32_t slot = 0;
    std::optional<uint32_t>
        ignored_slot;  ///< A command that did nothing, because its unit had not been cleared.
};

class Engine {
public:
    static constexpr uint32_t program_slots = 64;

    static Specification specification();
    explicit Engine(const Section& settings);

    /// Back to slot 1. Both memories and the equal flag are kept.
    void reset();
    Step step();

    Word word_at(uint32_t slot) const;
    std::span<uint8_t> program_memory() { return program_; }

    Datapath datapath;

private:
    Fault objection_to(const Instruction* instruction) const;

    std::array<uint8_t, program_slots * sizeof(Word)> program_{};
    uint32_t next_slot_ = 1;
    const Instruction* selected_ = nullptr;  ///< Until a CLEAR.
};

}  // namespace pqvp::saber
