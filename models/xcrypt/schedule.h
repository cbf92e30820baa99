// Every conversion of one inner product: which bitlines it sums, and how many bits it resolves. The datapath
// follows this list, and the bill counts it.
#pragma once

#include "models/xcrypt/layout.h"

namespace pqvp::xcrypt {

struct Range {
    int end() const { return first + count; }

    int first, count;
};

/// A SAC's cells have six bits, so one level weighs its inputs by up to 2^5.
inline constexpr int shifts_in_a_level = 5;

/// One sample for each coefficient of a part: the sum of bitline (block, bit, cell) times 2^(bit + cell),
/// over 2^shift().
struct Conversion {
    int shift() const { return bits.first + cells.first; }
    /// Terms at a greater shift of their own are left out.
    bool has(int bit, int cell) const { return bit + cell <= last_shift; }

    Range blocks, bits, cells;
    int last_shift;
    int levels;      ///< SACs in a row for each block. Joining blocks takes one more.
    int range_bits;  ///< That the sum spans: it is at most 2^range_bits.
    int width;       ///< That the ADC gives.
};

struct Schedule {
    Schedule(const Configuration& configuration, const Layout& layout, uint32_t modulus);

    /// With ADCs in common, each of `units` groups of columns starts at another input bit, so that few need
    /// the widest ADCs at once. This is the cycle in which one has a given pass.
    int staggered(int pass, int unit, int units) const { return (pass + unit * passes / units) % passes; }

    uint32_t operand_modulus;  ///< Of the parts of the input.
    int input_bits;
    int bits_in_a_pass;
    int passes;
    std::vector<std::vector<Conversion>> parts;
    bool narrows = false;  ///< Whether any ADC gives fewer bits than it must tell apart.
    int widest = 0;
};

}  // namespace pqvp::xcrypt
