#include "models/leia/gaussian_table.h"

#include <mpfr.h>

#include <cmath>

namespace pqvp::leia {
namespace {

/// The 64 bits to spare cover the errors that a recurrence over the whole table gathers.
constexpr mpfr_prec_t precision = DdgTree::max_levels + 64;

class Real {
public:
    explicit Real(double value) {
        mpfr_init2(value_, precision);
        mpfr_set_d(value_, value, MPFR_RNDN);
    }
    Real(const Real&) = delete;
    ~Real() { mpfr_clear(value_); }
    operator mpfr_ptr() { return value_; }

private:
    mpfr_t value_;
};

/// Visits exp(-k^2 / 2 sigma^2) for k = 0, 1, 2..., doubled for the two signs above 0, until it is
/// negligible.
void each_weight(double sigma, const auto& visit) {
    Real ratio(sigma), growth(0), weight(1);
    mpfr_sqr(ratio, ratio, MPFR_RNDN);
    mpfr_d_div(ratio, -0.5, ratio, MPFR_RNDN);
    mpfr_exp(ratio, ratio, MPFR_RNDN);
    mpfr_sqr(growth, ratio, MPFR_RNDN);
    visit(weight);
    mpfr_mul_2ui(weight, weight, 1, MPFR_RNDN);
    for (auto left = static_cast<int64_t>(sigma * std::sqrt(2 * precision * std::log(2))); left >= 0;
         --left) {
        mpfr_mul(weight, weight, ratio, MPFR_RNDN);
        mpfr_mul(ratio, ratio, growth, MPFR_RNDN);
        visit(weight);
    }
}

/// Consumes a number below 1.
GaussianTable::value_type binary_digits(Real& fraction, uint32_t levels, uint32_t significant) {
    GaussianTable::value_type digits;
    uint32_t word = 0;
    for (uint32_t level = 0, kept = 0; level < levels && kept < significant; ++level, word <<= 1) {
        if (level % 32 == 0) {
            mpfr_mul_2ui(fraction, fraction, 32, MPFR_RNDZ);
            word = mpfr_get_ui(fraction, MPFR_RNDZ);
            mpfr_frac(fraction, fraction, MPFR_RNDZ);
        }
        digits[level] = word >> 31;
        kept += kept != 0 || word >> 31;
    }
    return digits;
}

}  // namespace

GaussianTable gaussian_table(double sigma, uint32_t levels, uint32_t significant) {
    Real total(0), probability(0);
    each_weight(sigma, [&](Real& weight) { mpfr_add(total, total, weight, MPFR_RNDN); });
    GaussianTable table;
    each_weight(sigma, [&](Real& weight) {
        mpfr_div(probability, weight, total, MPFR_RNDN);
        table.push_back(binary_digits(probability, levels, significant));
    });
    while (!table.empty() && table.back().none()) table.pop_back();
    return table;
}

std::vector<uint16_t> compress(const GaussianTable& table, uint32_t levels) {
    std::vector<uint16_t> tree;
    for (uint32_t level = 0; level < levels; ++level) {
        std::vector<uint16_t> plane(table.size() / DdgTree::slice_bits + 1), masks, kept;
        for (size_t k = 0; k < table.size(); ++k)
            plane[k / DdgTree::slice_bits] |= table[k][level] << k % DdgTree::slice_bits;
        for (size_t slice = 0; slice < plane.size(); ++slice) {
            if (plane[slice] == 0) continue;
            masks.resize(slice / 16 + 1);
            masks.back() |= 1U << slice % 16;
            kept.push_back(plane[slice]);
        }
        tree.push_back(masks.size());
        tree.insert(tree.end(), masks.begin(), masks.end());
        tree.insert(tree.end(), kept.begin(), kept.end());
    }
    return tree;
}

}  // namespace pqvp::leia
