// The units that round, encode and repack: AddRound, AddPack, BS2POLVECp and Unpack.
#include "models/saber/datapath.h"

namespace pqvp::saber {
namespace {

constexpr uint32_t h1 = 1U << (q_bits - p_bits - 1);
constexpr uint32_t message_words = degree / 64;

Cycles repack_cycles(const Datapath& datapath) {
    return datapath.timing.packer_start + datapath.timing.repack_group * (datapath.scheme.rank * degree / 32);
}

}  // namespace

// Packing keeps only the low bits of each result, which is the reduction.

Cycles add_round(Datapath& datapath, Word word) {
    PolynomialVector vector = datapath.memory.read_polynomials(word.a(), datapath.scheme.rank, wide_bits);
    for (Polynomial& polynomial : vector) {
        for (uint16_t& coefficient : polynomial) coefficient = (coefficient + h1) >> (q_bits - p_bits);
    }
    datapath.memory.write_polynomials(word.d(), vector, p_bits);
    return repack_cycles(datapath);
}

Cycles bs2polvecp(Datapath& datapath, Word word) {
    DataMemory& memory = datapath.memory;
    memory.write_polynomials(word.d(), memory.read_polynomials(word.a(), datapath.scheme.rank, p_bits),
                             wide_bits);
    return repack_cycles(datapath);
}

Cycles add_pack(Datapath& datapath, Word word) {
    const uint32_t width = datapath.scheme.message_bits;
    Polynomial v = datapath.memory.read_polynomials(word.a(), 1, wide_bits)[0];
    const Polynomial message = datapath.memory.read_polynomials(word.b(), 1, 1)[0];
    for (uint32_t i = 0; i < degree; ++i)
        v[i] = (v[i] + h1 - (message[i] << (p_bits - 1))) >> (p_bits - width);
    datapath.memory.write_polynomials(word.d(), {v}, width);
    const CycleCosts& timing = datapath.timing;
    return timing.packer_start + timing.add_pack_group * (degree / 16) +
           timing.add_pack_message_word * message_words;
}

Cycles unpack(Datapath& datapath, Word word) {
    const uint32_t width = datapath.scheme.message_bits;
    const uint32_t h2 = (1U << (p_bits - 2)) - (1U << (p_bits - 1 - width)) + h1;
    Polynomial v = datapath.memory.read_polynomials(word.a(), 1, wide_bits)[0];
    const Polynomial c_m = datapath.memory.read_polynomials(word.b(), 1, width)[0];
    for (uint32_t i = 0; i < degree; ++i) v[i] = (v[i] + h2 - (c_m[i] << (p_bits - width))) >> (p_bits - 1);
    datapath.memory.write_polynomials(word.d(), {v}, 1);
    return datapath.timing.packer_start + datapath.timing.unpack_group * (degree / 16) +
           Cycles(message_words);
}

}  // namespace pqvp::saber
