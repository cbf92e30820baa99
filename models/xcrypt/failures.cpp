#include "models/xcrypt/failures.h"

#include <functional>

#include "models/xcrypt/tile.h"

namespace pqvp::xcrypt {
namespace {

constexpr Shape saber;
constexpr int rank = saber.rank;

using Vector = std::array<int32_t, rank * degree>;
using Matrix = std::array<Vector, rank>;

struct Ciphertext {
    bool operator==(const Ciphertext&) const = default;

    Vector rounded;
    Coefficients message;
};

/// The matrix is uniform, where Saber expands it from a seed; the rest follows its specification.
struct Trial {
    explicit Trial(Uniform random) {
        for (int row = 0; row < rank; ++row) {
            for (int at = 0; at < rank * degree; ++at) {
                transposed[at / degree][row * degree + at % degree] = matrix[row][at] =
                    static_cast<int32_t>(random() % matrix_modulus);
            }
        }
        for (Vector* vector : {&key, &fresh}) {
            for (int32_t& value : *vector) {
                const uint64_t bits = random();
                value = std::popcount(bits & 0x0F) - std::popcount(bits & 0xF0);
            }
        }
        for (int32_t& bit : message) bit = static_cast<int32_t>(random() & 1);
        public_key = round_products(transposed, exactly(key));
        ciphertext = encrypt(exactly(fresh));
    }

    using Multiply = std::function<Coefficients(const Vector&, uint32_t modulus)>;

    static Multiply exactly(const Vector& secret) {
        return [&](const Vector& inputs, uint32_t modulus) { return exact_product(inputs, secret, modulus); };
    }

    static Vector round_products(const Matrix& rows, const Multiply& multiply) {
        Vector rounded;
        for (int row = 0; row < rank; ++row) {
            std::ranges::transform(multiply(rows[row], matrix_modulus), &rounded[row * degree],
                                   [](int32_t value) { return (value + 4) % matrix_modulus >> 3; });
        }
        return rounded;
    }

    Ciphertext encrypt(const Multiply& multiply) const {
        Ciphertext made{round_products(matrix, multiply), multiply(public_key, rounded_modulus)};
        for (int i = 0; i < degree; ++i) made.message[i] = (made.message[i] + 4 - 512 * message[i]) >> 6 & 15;
        return made;
    }

    Coefficients decrypt(const Multiply& multiply) const {
        Coefficients bits = multiply(ciphertext.rounded, rounded_modulus);
        for (int i = 0; i < degree; ++i) bits[i] = (bits[i] + 228 - 64 * ciphertext.message[i]) >> 9 & 1;
        return bits;
    }

    Matrix matrix, transposed;
    Vector key, fresh, public_key;
    Coefficients message;
    Ciphertext ciphertext;
};

}  // namespace

int64_t count_failures(const Configuration& configuration, uint64_t seed, int64_t trials) {
    Tile tile(configuration, seed);
    const auto on_tile = [&](const Vector& inputs, uint32_t modulus) {
        return tile.multiply(inputs, modulus);
    };
    const bool decrypts = configuration.role == Role::decrypt;
    int64_t failures = 0;
    for (int64_t number = 0; number < trials; ++number) {
        Uniform random{seed, static_cast<uint64_t>(number)};
        tile.reseed(random());
        const Trial trial(random);
        tile.program(decrypts ? trial.key : trial.fresh, saber);
        failures +=
            decrypts ? trial.decrypt(on_tile) != trial.message : trial.encrypt(on_tile) != trial.ciphertext;
    }
    return failures;
}

}  // namespace pqvp::xcrypt
