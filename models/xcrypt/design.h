// A design is an algorithm and a read-out. Any of the one goes with any of the other.
#pragma once

#include <string>

#include "models/xcrypt/algorithm.h"

namespace pqvp::xcrypt {

/// How bitlines' currents reach the ADCs.
struct Readout {
    /// What is added in analog, before a conversion.
    enum class Sum {
        nothing,
        cells,     ///< An entry's columns, in a shift-and-add crossbar (SAC).
        copies,    ///< Those of several copies, which take as many input bits at once, and of all row blocks.
        buffered,  ///< Those of every input bit, each written to a buffer crossbar first, as in CASCADE.
    };
    static constexpr int all_bits = 0;

    bool is_digital() const { return sum == Sum::nothing; }

    std::string_view suffix;
    Sum sum;
    bool trims;  ///< Converts only the bits that survive the modulus.
    int copies = 1;
};

struct Design {
    std::string name() const { return std::string(algorithm->name()) + std::string(readout.suffix); }

    const Algorithm* algorithm;
    Readout readout;
};

/// `sb` comes first.
const std::vector<Design>& designs();
const Design& design_named(std::string_view name);

}  // namespace pqvp::xcrypt
