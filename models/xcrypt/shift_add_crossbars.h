// The paper's Fig. 4: one-column crossbars whose cells hold powers of two, fed through TIAs.
//
// A cell can hold at most 2^5, so a longer sum goes through a chain of them, from its highest terms down.
// Each takes the sum so far at 2^5, and five more shifts. One more, of ones, joins the blocks.
#pragma once

#include "models/xcrypt/noise.h"
#include "models/xcrypt/sample_and_hold.h"
#include "models/xcrypt/schedule.h"

namespace pqvp::xcrypt {

/// Those of one part.
struct ShiftAddCrossbars {
    void sum(const Conversion& conversion, SampleAndHold& bitlines, std::span<double> sums) const;

    float sigma;
    uint64_t seed;  ///< Fixes each weight's error, which is the same at every use.
};

}  // namespace pqvp::xcrypt
