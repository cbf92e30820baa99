// The Keccak unit: SHA3-256, SHA3-512 and SHAKE128 on one core that does a round each cycle.
#include <openssl/evp.h>

#include <memory>
#include <stdexcept>

#include "models/saber/datapath.h"

namespace pqvp::saber {
namespace {

struct Function {
    const char* name;
    uint32_t rate;
    uint32_t max_output;
    Cycles CycleCosts::* fill;
};

/// By opcode, from 1.
constexpr std::array<Function, 3> functions{{{"SHA3-256", 136, 32, &CycleCosts::fill_sha3_256},
                                             {"SHA3-512", 72, 64, &CycleCosts::fill_sha3_512},
                                             {"SHAKE128", 168, UINT32_MAX, &CycleCosts::fill_shake128}}};

size_t index_of(Opcode opcode) { return static_cast<size_t>(opcode) - static_cast<size_t>(Opcode::sha3_256); }

std::vector<uint8_t> digest(Opcode opcode, std::span<const uint8_t> input, size_t length) {
    const auto fetch = [](size_t index) { return EVP_MD_fetch(nullptr, functions[index].name, nullptr); };
    static const std::array algorithms{fetch(0), fetch(1), fetch(2)};
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    std::vector<uint8_t> output(std::max<size_t>(length, EVP_MAX_MD_SIZE));
    const bool ok = EVP_DigestInit_ex(context.get(), algorithms[index_of(opcode)], nullptr) &&
                    EVP_DigestUpdate(context.get(), input.data(), input.size()) &&
                    (opcode == Opcode::shake128 ? EVP_DigestFinalXOF(context.get(), output.data(), length)
                                                : EVP_DigestFinal_ex(context.get(), output.data(), nullptr));
    if (!ok) throw std::runtime_error("libcrypto cannot compute SHA-3");
    output.resize(length);
    return output;
}

}  // namespace

bool can_hash(const Datapath& datapath, Opcode opcode) {
    const uint32_t output = datapath.lengths.output_length();
    const uint32_t limit = datapath.scheme.max_hash_bytes;
    return datapath.lengths.input_length() <= limit && output > 0 && output % 8 == 0 &&
           output <= std::min(limit, functions[index_of(opcode)].max_output);
}

Cycles hash(Datapath& datapath, Word word) {
    const Function& function = functions[index_of(word.opcode())];
    const uint32_t input = datapath.lengths.input_length();
    const uint32_t output = datapath.lengths.output_length();
    datapath.memory.write(word.d(), digest(word.opcode(), datapath.memory.read(word.a(), input), output));

    // Loading a block overlaps the permutation before it, so only the first one shows. Output overlaps
    // nothing.
    const CycleCosts& timing = datapath.timing;
    const uint32_t absorbed_blocks = input / function.rate + 1;
    const uint32_t further_squeezes = (output - 1) / function.rate;
    return timing.hash_start + timing.*function.fill + timing.permutation * absorbed_blocks +
           timing.squeeze * further_squeezes + Cycles(output / 8);
}

}  // namespace pqvp::saber
