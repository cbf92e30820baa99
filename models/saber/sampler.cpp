// The binomial sampler: the difference of two Hamming weights, as sign and magnitude.
#include <cstdlib>

#include "models/saber/datapath.h"

namespace pqvp::saber {

Cycles sample(Datapath& datapath, Word word) {
    constexpr std::array<int, 32> weight{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,
                                         1, 2, 2, 3, 2, 3, 3, 4, 2, 3, 3, 4, 3, 4, 4, 5};
    const Scheme& scheme = datapath.scheme;
    const uint32_t half = scheme.binomial_bits / 2;
    PolynomialVector secret = datapath.memory.read_polynomials(word.a(), scheme.rank, scheme.binomial_bits);
    for (Polynomial& polynomial : secret) {
        for (uint16_t& coefficient : polynomial) {
            const int value = weight[coefficient & ((1U << half) - 1)] - weight[coefficient >> half];
            coefficient = std::abs(value) | (value < 0 ? secret_sign : 0);
        }
    }
    datapath.memory.write_polynomials(word.d(), secret, secret_bits);
    return datapath.timing.sample_start + datapath.timing.sample_group * (scheme.rank * degree / 16);
}

}  // namespace pqvp::saber
