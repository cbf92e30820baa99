// The generator behind the `seed` field of NIST's known-answer files: CTR_DRBG with AES-256 (SP 800-90A).
#pragma once

#include <array>
#include <span>

#include "vp/platform/vector_file.h"

namespace pqvp {

class NistDrbg {
public:
    static constexpr size_t seed_bytes = 48;

    explicit NistDrbg(std::span<const uint8_t> seed) { update(seed); }
    /// What successive calls of randombytes(`draw`) return, which is how the reference code gets its coins.
    Bytes coins(size_t bytes, size_t draw);

private:
    Bytes keystream(size_t bytes);
    void update(std::span<const uint8_t> data);

    std::array<uint8_t, 32> key_{};
    std::array<uint8_t, 16> counter_{};
};

}  // namespace pqvp
