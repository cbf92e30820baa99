// The SHA-256 and SHA-512 core, whose digests come from libcrypto.
#pragma once

#include <openssl/types.h>

#include <memory>
#include <span>

#include "vp/core/settings.h"

namespace pqvp::leia {

/// The sizes of FIPS 180-4.
struct HashFunction {
    const char* name;
    uint32_t digest_words;
    uint32_t block_bytes;
    uint32_t length_bytes;  ///< Of the field that ends the padding.
    uint32_t rounds;
};

inline constexpr HashFunction sha256{"SHA256", 8, 64, 8, 64};
inline constexpr HashFunction sha512{"SHA512", 16, 128, 16, 80};

class HashCore {
public:
    HashCore(const Section& settings, const HashFunction& function);

    const HashFunction& function() const { return function_; }
    /// Reads the whole message before it writes, so the two may overlap.
    Cycles hash(std::span<const uint8_t> message, std::span<uint32_t> digest);

private:
    HashFunction function_;
    Cycles round_;
    std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_;
};

}  // namespace pqvp::leia
