// Where a secret vector lies in a tile.
//
// Each polynomial has a multiplier, and each of its parts a negacyclic matrix there, cut into blocks of at
// most 128 rows. An entry is stored plus an offset, so that it is never negative, in one-bit cells.
#pragma once

#include <algorithm>
#include <bit>

#include "models/xcrypt/configuration.h"

namespace pqvp::xcrypt {

inline constexpr int array_side = 128;
inline constexpr int max_rank = 4;
inline constexpr int max_bound = 7;

inline int bits_of(uint64_t value) { return static_cast<int>(std::bit_width(value)); }
inline int64_t divide_up(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }

/// The defaults are Saber's, which the paper's tiles are built for.
struct Shape {
    auto operator<=>(const Shape&) const = default;

    int rank = 3;
    int bound = 4;  ///< On the magnitude of the secret's coefficients.
};

struct Layout {
    Layout(const Configuration& configuration, Shape shape, Costing costing)
        : algorithm(*configuration.design.algorithm),
          readout(configuration.design.readout),
          shape(shape),
          as_published(costing == Costing::as_published),
          widest_modulus(configuration.widest_modulus()) {}

    int size() const { return algorithm.size(); }
    int rows() const { return std::min(size(), array_side); }
    /// Of one part, in all multipliers. Their outputs add up.
    int blocks() const { return shape.rank * size() / rows(); }

    // The paper charges four cells and no extra bits for every algorithm.
    int offset(int part) const { return as_published ? Shape().bound : shape.bound * algorithm.growth(part); }
    int cells(int part) const { return std::max(4, bits_of(2 * offset(part))); }
    int extra_bits() const { return as_published ? 0 : algorithm.extra_bits(); }

    /// Of one block. The last array may be narrower than the others.
    int columns(int part) const { return cells(part) * size(); }
    int arrays(int part) const { return static_cast<int>(divide_up(columns(part), array_side)); }
    int copies() const {
        return readout.copies == Readout::all_bits ? bits_of(widest_modulus - 1) + extra_bits()
                                                   : readout.copies;
    }

    const Algorithm& algorithm;
    Readout readout;
    Shape shape;
    bool as_published;
    uint32_t widest_modulus;
};

}  // namespace pqvp::xcrypt
