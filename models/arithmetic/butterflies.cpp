#include "models/arithmetic/butterflies.h"

#include "models/arithmetic/simd.h"

namespace pqvp::arithmetic {
namespace {

template <class Butterfly>
void layer(std::span<uint32_t> words, size_t half, const uint32_t* twiddles, Butterfly butterfly) {
    const auto blocks_of = [&](size_t width) {
        const size_t blocks = words.size() / (2 * width);
        for (size_t block = 0; block < blocks; ++block) {
            const uint32_t twiddle = twiddles[block];
            uint32_t* first = words.data() + 2 * width * block;
            for (size_t i = 0; i < width; ++i) butterfly(first[i], first[width + i], twiddle);
        }
    };
    // Blocks narrower than the host's vectors vectorise across blocks, if their width is a constant.
    switch (half) {
        case 1: return blocks_of(1);
        case 2: return blocks_of(2);
        case 4: return blocks_of(4);
        case 8: return blocks_of(8);
        default: return blocks_of(half);
    }
}

}  // namespace

PQVP_SIMD void cooley_tukey_layer(Montgomery modulus, std::span<uint32_t> words, size_t half,
                                  const uint32_t* twiddles) {
    layer(words, half, twiddles, [modulus](uint32_t& a, uint32_t& b, uint32_t twiddle) {
        const uint32_t kept = a;
        const uint32_t product = modulus.multiply(b, twiddle);
        a = add_mod(kept, product, modulus.q());
        b = subtract_mod(kept, product, modulus.q());
    });
}

PQVP_SIMD void gentleman_sande_layer(Montgomery modulus, std::span<uint32_t> words, size_t half,
                                     const uint32_t* twiddles) {
    layer(words, half, twiddles, [modulus](uint32_t& a, uint32_t& b, uint32_t twiddle) {
        const uint32_t difference = subtract_mod(a, b, modulus.q());
        a = add_mod(a, b, modulus.q());
        b = modulus.multiply(difference, twiddle);
    });
}

}  // namespace pqvp::arithmetic
