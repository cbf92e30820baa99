// Arithmetic modulo any q below 2^32, with no branch and no sum wider than a word, so that loops vectorise.
#pragma once

#include <cstdint>

namespace pqvp::arithmetic {

/// For a below q, and b up to q.
constexpr uint32_t subtract_mod(uint32_t a, uint32_t b, uint32_t q) { return a - b + (a < b ? q : 0); }
/// For a and b below q.
constexpr uint32_t add_mod(uint32_t a, uint32_t b, uint32_t q) { return subtract_mod(a, q - b, q); }

/// A multiplier for an odd q of at least 3. The Montgomery form of x is x R mod q, where R is 2^32.
class Montgomery {
public:
    constexpr explicit Montgomery(uint32_t q) : q_(q), inverse_(q), r_squared_(-uint64_t{q} % q) {
        // q is its own inverse modulo 8, and each of Newton's steps doubles the bits that are right.
        for (int step = 0; step < 4; ++step) inverse_ *= 2 - q * inverse_;
    }

    constexpr uint32_t q() const { return q_; }
    /// The form of R.
    constexpr uint32_t r_squared() const { return r_squared_; }

    /// a b / R mod q, below q. Only one of the factors need be below q.
    constexpr uint32_t multiply(uint32_t a, uint32_t b) const {
        // The multiple of q has the same low word as the product, so the high words differ by the answer.
        return subtract_mod(high_word(a, b), high_word(a * b * inverse_, q_), q_);
    }
    /// Of any word.
    constexpr uint32_t to_form(uint32_t x) const { return multiply(x, r_squared_); }
    constexpr uint32_t from_form(uint32_t x) const { return multiply(x, 1); }

    /// The base and the result are in Montgomery form.
    constexpr uint32_t power(uint32_t base, uint32_t exponent) const {
        uint32_t result = to_form(1);
        for (; exponent != 0; exponent /= 2, base = multiply(base, base)) {
            if (exponent % 2) result = multiply(result, base);
        }
        return result;
    }

private:
    static constexpr uint32_t high_word(uint32_t a, uint32_t b) { return uint64_t{a} * b >> 32; }

    uint32_t q_;
    uint32_t inverse_;  ///< Of q, modulo R.
    uint32_t r_squared_;
};

}  // namespace pqvp::arithmetic
