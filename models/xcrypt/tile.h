// A tile of the paper's Fig. 1: it holds a secret vector in crossbars, and takes its inner product with
// public ones, through DACs, bitlines, sample-and-hold, any SACs, ADCs and shift-and-add.
#pragma once

#include <map>

#include "models/xcrypt/crossbar.h"
#include "models/xcrypt/exact_product.h"
#include "models/xcrypt/sample_and_hold.h"
#include "models/xcrypt/schedule.h"

namespace pqvp::xcrypt {

class Tile {
public:
    Tile(const Configuration& configuration, uint64_t seed);
    /// Makes it another chip of the same design, with its own defects and no wear.
    void reseed(uint64_t seed);

    /// `shape.rank` polynomials, whose coefficients are within `shape.bound` of 0.
    void program(std::span<const int32_t> secret, Shape shape);
    /// The first `rank` multipliers. The tile must be programmed again before it multiplies.
    void erase(int rank);
    /// The modulus is a power of two or has no factor below 7, and is at most 2^13.
    Coefficients multiply(std::span<const int32_t> inputs, uint32_t modulus);

    const Configuration& configuration() const { return configuration_; }
    Shape shape() const { return shape_; }
    int64_t saturated_samples() const { return saturated_; }
    /// Of the cell that has had most. A write pulses every cell of a multiplier, and a product every cell of
    /// a buffer crossbar that it needs.
    int64_t most_writes() const { return std::max(std::ranges::max(writes_), buffer_writes_); }

private:
    const Schedule& schedule_for(uint32_t modulus);
    Crossbar& crossbar(const Layout& layout, int part, int block);
    Polynomial multiply_part(const Layout& layout, const Schedule& schedule, int part,
                             std::span<const uint32_t> operands);
    void pass_through_buffer(std::span<float> currents);

    Configuration configuration_;
    uint64_t seed_;
    Normal noise_;
    Shape shape_;
    std::array<std::vector<Crossbar>, max_rank> multipliers_;  ///< Each by part, then block.
    std::array<int64_t, max_rank> writes_{};
    int64_t buffer_writes_ = 0;
    int64_t saturated_ = 0;
    SampleAndHold held_;
    std::map<uint32_t, Schedule> schedules_;  ///< The last few, by modulus.
};

}  // namespace pqvp::xcrypt
