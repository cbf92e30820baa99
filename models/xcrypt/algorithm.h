// Schoolbook, Karatsuba and Toom-Cook, as ways to turn one product in Z[x] / (x^256 + 1) into smaller ones.
//
// A polynomial is split by its coefficients' indices modulo m, so each piece lies in Z[y] / (y^(256/m) + 1)
// with y = x^m. Every sub-product is then negacyclic, and its matrix is square.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pqvp::xcrypt {

inline constexpr int degree = 256;

using Polynomial = std::vector<int64_t>;

class Algorithm {
public:
    /// x / z, so that infinity and halves need no fractions.
    struct Point {
        int64_t x, z;
    };
    /// Each split, from the outermost, is given by its 2 m - 1 points.
    Algorithm(std::string_view name, const std::vector<std::vector<Point>>& splits);

    std::string_view name() const { return name_; }
    /// The number of sub-products, and the coefficients of each.
    int parts() const { return static_cast<int>(growth_.size()); }
    int size() const { return size_; }
    /// How many times larger than the polynomial's its part's coefficients can be.
    int growth(int part) const { return growth_[part]; }
    /// Interpolation divides by this power of two, so sub-products need as many more bits.
    int extra_bits() const;
    /// Words added, for one polynomial.
    int64_t evaluation_additions() const { return evaluation_additions_; }
    int64_t interpolation_additions() const { return interpolation_additions_; }

    std::vector<Polynomial> evaluate(Polynomial polynomial) const;
    /// The modulus is a power of two, or has no factor below 7.
    Polynomial interpolate(std::vector<Polynomial> products, int64_t modulus) const;

private:
    using Matrix = std::vector<std::vector<int64_t>>;
    struct Split {
        explicit Split(const std::vector<Point>& points);

        size_t ways;
        Matrix evaluation;     ///< By point, then piece.
        Matrix interpolation;  ///< By point, then power of x; times the denominator.
        int64_t denominator = 1;
    };

    std::string_view name_;
    std::vector<Split> splits_;
    int size_ = degree;
    std::vector<int> growth_{1};
    int64_t denominator_ = 1;
    int64_t evaluation_additions_ = 0;
    int64_t interpolation_additions_ = 0;
};

inline int64_t residue(int64_t value, int64_t modulus) {
    const int64_t rest = modulus & (modulus - 1) ? value % modulus : value & (modulus - 1);
    return rest < 0 ? rest + modulus : rest;
}

}  // namespace pqvp::xcrypt
