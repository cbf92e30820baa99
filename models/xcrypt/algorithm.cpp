#include "models/xcrypt/algorithm.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

namespace pqvp::xcrypt {
namespace {

int64_t count_terms(const std::vector<std::vector<int64_t>>& matrix) {
    int64_t terms = 0;
    for (const auto& row : matrix) terms += std::ssize(row) - std::ranges::count(row, 0);
    return terms;
}

}  // namespace

Algorithm::Split::Split(const std::vector<Point>& points) : ways((points.size() + 1) / 2) {
    std::vector<int64_t> divisors;
    for (const Point& point : points) {
        auto& powers = evaluation.emplace_back(ways, 1);
        for (size_t piece = 0; piece < ways; ++piece) {
            for (size_t factor = 1; factor < ways; ++factor)
                powers[piece] *= factor <= piece ? point.x : point.z;
        }
        // Lagrange's polynomial, which is zero at every other point.
        auto& basis = interpolation.emplace_back(1, 1);
        int64_t& divisor = divisors.emplace_back(1);
        for (const Point& other : points) {
            if (&other == &point) continue;
            basis.push_back(0);
            for (size_t power = basis.size(); power-- > 0;)
                basis[power] = (power > 0 ? other.z * basis[power - 1] : 0) - other.x * basis[power];
            divisor *= other.z * point.x - other.x * point.z;
        }
        denominator = std::lcm(denominator, divisor);
    }
    for (size_t point = 0; point < points.size(); ++point) {
        for (int64_t& weight : interpolation[point]) weight *= denominator / divisors[point];
    }
}

Algorithm::Algorithm(std::string_view name, const std::vector<std::vector<Point>>& splits) : name_(name) {
    for (const std::vector<Point>& points : splits) {
        const Split& split = splits_.emplace_back(points);
        const auto ways = static_cast<int>(split.ways);
        size_ /= ways;
        denominator_ *= split.denominator;
        evaluation_additions_ += parts() * size_ * (count_terms(split.evaluation) - std::ssize(points));
        interpolation_additions_ += parts() * size_ * (count_terms(split.interpolation) - ways);

        std::vector<int> grown;
        for (const int growth : growth_) {
            for (const auto& powers : split.evaluation) {
                int& sum = grown.emplace_back();
                for (const int64_t power : powers) sum += growth * static_cast<int>(std::abs(power));
            }
        }
        growth_ = grown;
    }
}

int Algorithm::extra_bits() const { return std::countr_zero(static_cast<uint64_t>(denominator_)); }

std::vector<Polynomial> Algorithm::evaluate(Polynomial polynomial) const {
    std::vector<Polynomial> parts;
    parts.push_back(std::move(polynomial));
    for (const Split& split : splits_) {
        std::vector<Polynomial> smaller;
        for (const Polynomial& whole : parts) {
            for (const auto& powers : split.evaluation) {
                Polynomial& part = smaller.emplace_back(whole.size() / split.ways);
                for (size_t piece = 0; piece < split.ways; ++piece) {
                    for (size_t i = 0; i < part.size(); ++i)
                        part[i] += powers[piece] * whole[i * split.ways + piece];
                }
            }
        }
        parts = std::move(smaller);
    }
    return parts;
}

Polynomial Algorithm::interpolate(std::vector<Polynomial> products, int64_t modulus) const {
    for (const Split& split : std::views::reverse(splits_)) {
        const size_t points = split.interpolation.size();
        const size_t size = products[0].size() * split.ways;
        std::vector<Polynomial> larger(products.size() / points, Polynomial(size));
        for (size_t part = 0; part < products.size(); ++part) {
            Polynomial& whole = larger[part / points];
            for (size_t power = 0; power < points; ++power) {
                const int64_t weight = split.interpolation[part % points][power];
                for (size_t i = 0, at = power; i < products[part].size(); ++i, at += split.ways)
                    whole[at & (size - 1)] += (at < size ? weight : -weight) * products[part][i];
            }
        }
        products = std::move(larger);
    }
    const int shift = modulus % 2 == 0 ? extra_bits() : 0;
    const int64_t divisor = denominator_ >> shift;
    int64_t inverse = 1;
    while (inverse % divisor != 0) inverse += modulus;
    inverse /= divisor;
    for (int64_t& value : products[0]) value = residue(residue(value >> shift, modulus) * inverse, modulus);
    return std::move(products[0]);
}

}  // namespace pqvp::xcrypt
