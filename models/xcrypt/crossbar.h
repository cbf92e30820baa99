// The one-bit arrays that hold a block of a matrix, side by side under the same inputs, and their copies.
#pragma once

#include <bit>
#include <vector>

#include "models/xcrypt/configuration.h"
#include "models/xcrypt/noise.h"

namespace pqvp::xcrypt {

/// A bit for each row: what the DACs drive, or what a column holds.
using Rows = __uint128_t;

inline int count_ones(Rows rows) {
    return std::popcount(static_cast<uint64_t>(rows)) + std::popcount(static_cast<uint64_t>(rows >> 64));
}

class Crossbar {
public:
    /// Rows and columns come in multiples of 32. `defects` fixes which cells are stuck.
    struct Geometry {
        int rows, copies;
        Uniform defects;
    };

    /// With `flip`, a column that is more than half ones is stored inverted.
    void write(std::span<const Rows> columns, bool flip, const Geometry& geometry, const Cells& cells,
               Normal& noise);
    /// 1 for a column that is inverted, and otherwise 0.
    std::span<const float> flipped() const { return flipped_; }

    /// The bitlines' currents, in units of one cell that is on.
    void read(int copy, Rows wordlines, const Cells& cells, Normal& noise, std::span<float> currents) const;

private:
    std::vector<Rows> columns_;
    std::vector<float> flipped_;
    /// For each copy: by strip of 32 columns, then row, then column. Ideal cells need none.
    std::vector<std::vector<float>> conductances_;
};

}  // namespace pqvp::xcrypt
