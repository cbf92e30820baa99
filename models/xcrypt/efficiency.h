// The paper's measures of a design: one encryption or decryption of Saber, counting only its products.
#pragma once

#include "models/xcrypt/bill.h"
#include "vp/core/figure.h"

namespace pqvp::xcrypt {

struct Efficiency {
    /// An encryption programs its tile, and takes three products modulo q and one modulo p. A decryption is
    /// one product modulo p.
    Efficiency(const Section& settings, Role role, const Design& design);

    /// Computational and energy efficiency, in Gbit/s/mm2 and Gbit/J, for 256 bits.
    double computational() const { return degree / nanoseconds / area; }
    double energetic() const { return degree / nanojoules; }

    double nanoseconds = 0, writing_nanoseconds = 0;
    double nanojoules = 0, adc_nanojoules = 0, write_nanojoules = 0;
    double erase_nanojoules;  ///< Which the paper leaves out, and so do the others here.
    double area, adc_area;    ///< In mm2.
    Counts parts;
};

/// Of every design, as "DESIGN, encrypt time" and so on; and the paper's Fig. 3, as "bits, CYCLE, CELL" and
/// "staggered, CROSSBAR, CYCLE".
Measurements measure_designs(const Section& settings);

}  // namespace pqvp::xcrypt
