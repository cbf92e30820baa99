#include "models/leia/hash_core.h"

#include <openssl/evp.h>

#include "models/leia/memories.h"

namespace pqvp::leia {
namespace {

void require(bool done) {
    if (!done) throw std::runtime_error("libcrypto could not run SHA-2");
}

}  // namespace

HashCore::HashCore(const Section& settings, const HashFunction& function)
    : function_(function),
      round_(settings.cycles("hash_round")),
      context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
    require(context_ && EVP_DigestInit_ex2(context_.get(), EVP_get_digestbyname(function.name), nullptr));
}

Cycles HashCore::hash(std::span<const uint8_t> message, std::span<uint32_t> digest) {
    require(EVP_DigestInit_ex2(context_.get(), nullptr, nullptr) &&
            EVP_DigestUpdate(context_.get(), message.data(), message.size()) &&
            EVP_DigestFinal_ex(context_.get(), bytes_of(digest).data(), nullptr));
    // Padding adds at least a byte, and the length.
    const auto blocks =
        static_cast<int64_t>((message.size() + function_.length_bytes) / function_.block_bytes + 1);
    return round_ * (blocks * function_.rounds);
}

}  // namespace pqvp::leia
