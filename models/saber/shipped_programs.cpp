#include "models/saber/shipped_programs.h"

#include <algorithm>
#include <cstring>

namespace pqvp::saber {
namespace {

using enum Opcode;

/// Surrounds each operation with the CLEAR, LEN and filler words that the authors' programs have.
class Assembler {
public:
    Assembler& then(Opcode opcode, uint32_t a, uint32_t b, uint32_t d) {
        const bool is_hash = opcode >= sha3_256 && opcode <= shake128;
        if (is_hash) words_.push_back(Word::command(clear));
        words_.push_back(Word::command(opcode, a, b, d));
        if (is_hash || opcode == Opcode::copy || opcode == Opcode::verify || opcode == Opcode::cmov)
            words_.emplace_back();
        if (opcode != Opcode::cmov) words_.push_back(Word::command(clear));
        return *this;
    }
    Assembler& lengths(uint32_t input, uint32_t output) {
        words_.push_back(Word::lengths(input, output));
        return *this;
    }
    Assembler& hash(Opcode opcode, uint32_t from, uint32_t input, uint32_t to, uint32_t output) {
        return lengths(input, output).then(opcode, from, 0, to);
    }
    Assembler& swap_polynomials(uint32_t first, uint32_t second) {
        constexpr uint32_t words = 52, scratch = 568;
        return then(Opcode::copy, first, words, scratch)
            .then(Opcode::copy, second, words, first)
            .then(Opcode::copy, scratch, words, second);
    }
    Assembler& sample_secret(uint32_t seed, uint32_t secret) {
        return hash(shake128, seed, 32, secret, 768).then(Opcode::sample, secret, 0, secret);
    }
    /// The rows' results overwrite the start of the matrix.
    Assembler& multiply_and_round(uint32_t matrix, uint32_t secret, uint32_t to) {
        for (uint32_t row = 0; row < 3; ++row) then(vmul13, matrix + 156 * row, secret, matrix + 64 * row);
        return then(Opcode::add_round, matrix, 0, to);
    }
    /// With the public key at 0.
    Assembler& encrypt(uint32_t message, uint32_t seed, uint32_t matrix, uint32_t secret, uint32_t to) {
        hash(shake128, 120, 32, matrix, 3744)
            .sample_secret(seed, secret)
            .multiply_and_round(matrix, secret, to);
        then(Opcode::bs2polvecp, 0, 0, matrix).then(vmul10, matrix, secret, matrix);
        return then(Opcode::add_pack, matrix, message, to + 120);
    }
    Program finish() {
        words_.push_back(Word::command(end));
        return words_;
    }

private:
    Program words_{Word::command(clear)};
};

}  // namespace

Program shipped_keygen() {
    return Assembler()
        .hash(shake128, 0, 32, 896, 32)
        .hash(shake128, 896, 32, 100, 3744)
        .swap_polynomials(152, 256)
        .swap_polynomials(204, 412)
        .swap_polynomials(360, 464)
        .sample_secret(4, 900)
        .multiply_and_round(100, 900, 776)
        .hash(sha3_256, 776, 992, 772, 32)
        .finish();
}

Program shipped_encaps() {
    return Assembler()
        .hash(sha3_256, 124, 32, 124, 32)
        .hash(sha3_256, 0, 992, 128, 32)
        .hash(sha3_512, 124, 64, 132, 64)
        .encrypt(124, 136, 200, 668, 800)
        .hash(sha3_256, 800, 1088, 136, 32)
        .hash(sha3_256, 132, 64, 936, 32)
        .finish();
}

Program shipped_decaps() {
    return Assembler()
        .then(Opcode::bs2polvecp, 200, 0, 512)
        .then(vmul10, 512, 128, 512)
        .then(Opcode::unpack, 512, 320, 336)
        .hash(sha3_512, 336, 64, 344, 64)
        .encrypt(336, 348, 352, 820, 868)
        .hash(sha3_256, 200, 1088, 348, 32)
        .hash(sha3_256, 344, 64, 1004, 32)
        .lengths(136, 0)
        .then(Opcode::verify, 200, 868, 0)
        .then(Opcode::cmov, 124, 1004, 1008)
        .finish();
}

std::vector<Step> run(Engine& engine, const Program& program) {
    if (program.size() >= Engine::program_slots) throw std::logic_error("the program does not fit");
    std::ranges::fill(engine.program_memory(), 0);
    std::memcpy(&engine.program_memory()[sizeof(Word)], program.data(), program.size() * sizeof(Word));
    engine.reset();
    std::vector<Step> steps{engine.step()};
    while (steps.back().instruction) steps.push_back(engine.step());
    return steps;
}

}  // namespace pqvp::saber
