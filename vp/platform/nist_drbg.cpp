#include "vp/platform/nist_drbg.h"

#include <openssl/evp.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace pqvp {

Bytes NistDrbg::keystream(size_t bytes) {
    Bytes blocks;
    while (blocks.size() < bytes) {
        for (auto digit = counter_.rbegin(); digit != counter_.rend() && ++*digit == 0;) ++digit;
        blocks.insert(blocks.end(), counter_.begin(), counter_.end());
    }
    const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(),
                                                                            EVP_CIPHER_CTX_free);
    int length = static_cast<int>(blocks.size());
    if (!EVP_EncryptInit(cipher.get(), EVP_aes_256_ecb(), key_.data(), nullptr) ||
        !EVP_EncryptUpdate(cipher.get(), blocks.data(), &length, blocks.data(), length)) {
        throw std::runtime_error("libcrypto cannot compute AES");
    }
    return blocks;
}

void NistDrbg::update(std::span<const uint8_t> data) {
    Bytes state = keystream(seed_bytes);
    for (size_t i = 0; i < data.size(); ++i) state[i] ^= data[i];
    std::copy_n(state.data(), key_.size(), key_.begin());
    std::copy_n(&state[key_.size()], counter_.size(), counter_.begin());
}

Bytes NistDrbg::coins(size_t bytes, size_t draw) {
    Bytes all;
    while (all.size() < bytes) {
        const Bytes drawn = keystream(draw);
        all.insert(all.end(), drawn.begin(), drawn.end());
        update({});
    }
    return all;
}

}  // namespace pqvp
