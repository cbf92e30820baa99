// The samplers' source of random bits: keystreams of RFC 8439, from libcrypto.
#pragma once

#include <openssl/types.h>

#include <memory>
#include <span>

#include "models/leia/configuration.h"

namespace pqvp::leia {

class ChaCha20 {
public:
    ChaCha20();
    /// From block 0, under the nonce whose words are `draw`, `stream` and 0.
    void keystream(const Key& key, uint32_t draw, uint32_t stream, std::span<uint32_t> words);

private:
    std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context_;
};

}  // namespace pqvp::leia
