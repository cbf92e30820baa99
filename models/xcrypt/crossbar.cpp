#include "models/xcrypt/crossbar.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "models/arithmetic/simd.h"

namespace pqvp::xcrypt {
namespace {

constexpr size_t strip = 32;

/// A cell's conductance as the ADC sees it, after any cancellation of the current of those that are off.
struct Levels {
    explicit Levels(const Cells& cells) : off(static_cast<float>(cells.off_conductance)) {
        if (cells.cancel_off_current) {
            gain = 1 / (1 - off);
        } else {
            seen_off = off;
        }
    }
    /// Without an error it is exact, as the widest analog sums need.
    float seen(bool on, float error) const { return (on ? 1 : seen_off) + (on ? gain : gain * off) * error; }

    float off, seen_off = 0, gain = 1;
};

PQVP_SIMD void flip_dense_columns(std::span<Rows> columns, int rows, std::span<float> flipped) {
    const Rows all = ~Rows{0} >> (128 - rows);
    for (size_t i = 0; i < columns.size(); ++i) {
        const bool dense = 2 * count_ones(columns[i]) > rows;
        columns[i] ^= dense ? all : 0;
        flipped[i] = dense;
    }
}

/// Turns a strip's normal numbers into its conductances.
PQVP_SIMD void program_strip(const Rows* columns, Levels levels, float sigma, std::span<float> cells) {
    for (size_t first_row = 0; first_row < cells.size() / strip; first_row += 32) {
        std::array<uint32_t, strip> bits;
        for (size_t i = 0; i < strip; ++i) bits[i] = static_cast<uint32_t>(columns[i] >> first_row);
        for (size_t row = 0; row < 32; ++row) {
            float* cell = &cells[(first_row + row) * strip];
            for (size_t i = 0; i < strip; ++i)
                cell[i] = levels.seen(bits[i] >> row & 1, std::max(sigma * cell[i], -1.0F));
        }
    }
}

void stick(std::span<float> conductances, const Cells& cells, Uniform defects) {
    const double share = cells.stuck_on + cells.stuck_off;
    const Levels levels(cells);
    if (share == 0) return;
    const auto gap = [&] { return std::floor(std::log(defects.fraction()) / std::log1p(-share)); };
    for (double at = gap(); at < static_cast<double>(conductances.size());) {
        conductances[static_cast<size_t>(at)] = levels.seen(defects.fraction() * share <= cells.stuck_on, 0);
        at += 1 + gap();
    }
}

PQVP_SIMD void sum_ideal(std::span<const Rows> columns, Rows wordlines, std::span<float> currents) {
    for (size_t i = 0; i < columns.size(); ++i)
        currents[i] = static_cast<float>(count_ones(columns[i] & wordlines));
}

PQVP_SIMD void sum_conductances(std::span<const float> cells, Rows wordlines, std::span<float> currents) {
    const size_t rows = cells.size() / currents.size();
    std::array<uint32_t, 128> driven;
    size_t count = 0;
    for (uint32_t row = 0; row < rows; ++row, wordlines >>= 1) {
        driven[count] = row * strip;
        count += static_cast<size_t>(wordlines & 1);
    }
    for (size_t first = 0; first < currents.size(); first += strip) {
        // Left to itself, the compiler vectorises across rows, which takes several times as long.
        using Eight [[gnu::vector_size(32), gnu::aligned(4), gnu::may_alias]] = float;
        Eight sums[strip / 8] = {};
        for (size_t k = 0; k < count; ++k) {
            const auto* row = reinterpret_cast<const Eight*>(&cells[first * rows + driven[k]]);
            for (size_t i = 0; i < strip / 8; ++i) sums[i] += row[i];
        }
        std::memcpy(&currents[first], sums, sizeof sums);
    }
}

/// Independent errors of the cells that conduct add up to one that grows with the root of their number.
PQVP_SIMD void add_read_noise(std::span<float> currents, float sigma, Normal& noise) {
    for (size_t first = 0; first < currents.size(); first += strip) {
        std::array<float, strip> errors;
        noise.fill(errors);
        float* current = &currents[first];
        for (size_t i = 0; i < strip; ++i)
            current[i] += sigma * std::sqrt(std::max(current[i], 0.0F)) * errors[i];
    }
}

}  // namespace

void Crossbar::write(std::span<const Rows> columns, bool flip, const Geometry& geometry, const Cells& cells,
                     Normal& noise) {
    columns_.assign(columns.begin(), columns.end());
    flipped_.assign(columns.size(), 0);
    if (flip) flip_dense_columns(columns_, geometry.rows, flipped_);
    if (cells.are_ideal()) return;

    Uniform defects = geometry.defects;
    conductances_.resize(geometry.copies);
    for (std::vector<float>& copy : conductances_) {
        copy.resize(columns.size() * geometry.rows);
        for (size_t first = 0; first < columns.size(); first += strip) {
            const auto in_strip = std::span(copy).subspan(first * geometry.rows, strip * geometry.rows);
            if (cells.sigma != 0) noise.fill(in_strip);
            program_strip(&columns_[first], Levels(cells), static_cast<float>(cells.sigma), in_strip);
        }
        stick(copy, cells, Uniform{defects()});
    }
}

void Crossbar::read(int copy, Rows wordlines, const Cells& cells, Normal& noise,
                    std::span<float> currents) const {
    if (conductances_.empty()) {
        sum_ideal(columns_, wordlines, currents);
    } else {
        sum_conductances(conductances_[copy], wordlines, currents);
    }
    if (cells.read_sigma != 0) add_read_noise(currents, static_cast<float>(cells.read_sigma), noise);
}

}  // namespace pqvp::xcrypt
