#include "models/leia/chacha20.h"

#include <openssl/evp.h>

#include <stdexcept>

#include "models/leia/memories.h"

namespace pqvp::leia {
namespace {

void require(bool done) {
    if (!done) throw std::runtime_error("libcrypto could not run ChaCha20");
}

}  // namespace

ChaCha20::ChaCha20() : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
    require(context_ && EVP_EncryptInit_ex2(context_.get(), EVP_chacha20(), nullptr, nullptr, nullptr));
}

void ChaCha20::keystream(const Key& key, uint32_t draw, uint32_t stream, std::span<uint32_t> words) {
    std::array<uint32_t, 4> counter_and_nonce{0, draw, stream, 0};
    const std::span<uint8_t> bytes = bytes_of(words);
    std::ranges::fill(words, 0);
    int written = 0;
    require(EVP_EncryptInit_ex2(context_.get(), nullptr, reinterpret_cast<const uint8_t*>(key.data()),
                                bytes_of(counter_and_nonce).data(), nullptr) &&
            EVP_EncryptUpdate(context_.get(), bytes.data(), &written, bytes.data(),
                              static_cast<int>(bytes.size())));
}

}  // namespace pqvp::leia
