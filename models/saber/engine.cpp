#include "models/saber/engine.h"

#include <algorithm>
#include <cstring>

#include "models/saber/costs.toml.h"
#include "vp/core/clock.h"

namespace pqvp::saber {
namespace {

constexpr std::array<Instruction, 13> instructions{{
    {Opcode::sha3_256, "SHA3-256", Unit::keccak, hash},
    {Opcode::sha3_512, "SHA3-512", Unit::keccak, hash},
    {Opcode::shake128, "SHAKE128", Unit::keccak, hash},
    {Opcode::vmul13, "VMUL13", Unit::multiplier, multiply},
    {Opcode::add_round, "ADDROUND", Unit::add_round, add_round},
    {Opcode::add_pack, "ADDPACK", Unit::add_pack, add_pack},
    {Opcode::bs2polvecp, "BS2POLVECP", Unit::bs2polvecp, bs2polvecp},
    {Opcode::vmul10, "VMUL10", Unit::multiplier, multiply},
    {Opcode::unpack, "UNPACK", Unit::unpack, unpack},
    {Opcode::copy, "COPY", Unit::copy, copy},
    {Opcode::sample, "SAMPLE", Unit::sampler, sample},
    {Opcode::verify, "VERIFY", Unit::verify, verify},
    {Opcode::cmov, "CMOV", Unit::cmov, cmov},
}};

const Instruction* decode(Opcode opcode) {
    const auto* found = std::ranges::find(instructions, opcode, &Instruction::opcode);
    return found == instructions.end() ? nullptr : found;
}

}  // namespace

std::string_view describe(Fault fault) {
    switch (fault) {
        case Fault::none: break;
        case Fault::unassigned_opcode: return "its opcode is not assigned";
        case Fault::hash_length: return "the hash cannot take the lengths that LEN gave";
        case Fault::hash_not_cleared: return "a hash follows a hash with no CLEAR between";
        case Fault::verify_length: return "VERIFY cannot compare 512 words or more";
        case Fault::idle_wait: return "a filler waits for a unit, but none is selected";
        case Fault::no_end: return "the program has no END";
    }
    return "nothing is wrong";
}

Specification Engine::specification() {
    return {
        "saber",
        {Clock::parameter("250 MHz"),
         Parameter::choice("multipliers", {"256", "512"}, "Multiply-accumulate units."),
         Parameter::flag("clock_gating", false, "An extension: only the unit at work draws dynamic power.")},
        {keccak::SpongeTiming::costs(), costs_toml}};
}

Engine::Engine(const Section& settings)
    : datapath{.timing = CycleCosts(settings),
               .sponge = keccak::Sponge(settings),
               .multipliers = settings.text("multipliers") == "512" ? 512U : 256U} {}

void Engine::reset() {
    next_slot_ = 1;
    selected_ = nullptr;
    datapath.lengths = {};
}

Word Engine::word_at(uint32_t slot) const {
    Word word;
    std::memcpy(&word.bits, &program_[slot * sizeof word], sizeof word);
    return word;
}

Fault Engine::objection_to(const Instruction* instruction) const {
    if (!instruction) return Fault::unassigned_opcode;
    if (instruction->unit == Unit::keccak) {
        if (selected_ && selected_->unit == Unit::keccak) return Fault::hash_not_cleared;
        if (!can_hash(datapath, instruction->opcode)) return Fault::hash_length;
    }
    return instruction->unit == Unit::verify && !can_verify(datapath) ? Fault::verify_length : Fault::none;
}

Step Engine::step() {
    Step step;
    while (next_slot_ < program_slots) {
        step.slot = next_slot_++;
        const Word word = word_at(step.slot);
        const Instruction* instruction = decode(word.opcode());
        if (word.is_lengths()) {
            datapath.lengths = word;
        } else if (word.opcode() == Opcode::end) {
            step.sequencing += datapath.timing.idle_word;
            return step;
        } else if (word.opcode() == Opcode::clear) {
            if (word.is_command()) selected_ = nullptr;
        } else if (!word.is_command()) {
            if (!selected_) step.fault = Fault::idle_wait;
        } else if (selected_ && instruction == selected_) {
            step.ignored_slot = step.slot;
        } else if (step.fault = objection_to(instruction); step.fault == Fault::none) {
            step.sequencing += datapath.timing.issue;
            step.instruction = selected_ = instruction;
            step.busy = instruction->execute(datapath, word);
            return step;
        }
        step.sequencing += datapath.timing.idle_word;
        if (step.fault != Fault::none) return step;
    }
    step.fault = Fault::no_end;
    return step;
}

}  // namespace pqvp::saber
