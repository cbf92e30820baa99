// The Keccak unit: SHA3-256, SHA3-512 and SHAKE128 on one core that does a round each cycle.
#include "models/saber/datapath.h"

namespace pqvp::saber {
namespace {

/// The sponge lists its first three functions in the order of their opcodes.
const keccak::Function& function_of(Opcode opcode) {
    return keccak::functions[static_cast<size_t>(opcode) - static_cast<size_t>(Opcode::sha3_256)];
}

}  // namespace

bool can_hash(const Datapath& datapath, Opcode opcode) {
    const uint32_t output = datapath.lengths.output_length();
    const uint32_t limit = datapath.scheme.max_hash_bytes;
    const uint32_t digest = function_of(opcode).digest;
    return datapath.lengths.input_length() <= limit && output > 0 && output % 8 == 0 &&
           output <= (digest != 0 ? digest : limit);
}

Cycles hash(Datapath& datapath, Word word) {
    keccak::Sponge& sponge = datapath.sponge;
    std::vector<uint8_t> output(datapath.lengths.output_length());
    Cycles cycles = sponge.timing.hash_start + sponge.begin(function_of(word.opcode()));
    cycles += sponge.absorb(datapath.memory.read(word.a(), datapath.lengths.input_length()));
    cycles += sponge.pad();
    cycles += sponge.squeeze(output);
    datapath.memory.write(word.d(), output);
    return cycles;
}

}  // namespace pqvp::saber
