// What a tile's work costs: its events, its time, and the parts that it needs.
#pragma once

#include <array>

#include "models/xcrypt/schedule.h"

namespace pqvp::xcrypt {

enum Component { dac, crossbar, sample_hold, adc_bit, adc_levels, tia, shift_add, cell_write, array_rest };

/// Some events cost less than a femtojoule, so they are priced by the lot. A lot of 0 has no cost.
struct Pricing {
    std::string_view name;  ///< Of its energy in costs.toml; its area's ends in `_area`.
    int64_t event_lot, part_lot;
};
inline constexpr auto pricing = std::to_array<Pricing>({
    {"dac", 10, 1},
    {"crossbar", array_side * array_side, array_side * array_side},
    {"sample_hold", 1000, 1},
    {"adc_bit", 1, 1},
    {"adc_levels", 64, 64},
    {"tia", 1, 1},
    {"shift_add", 1, 0},
    {"cell_write", 1, 0},
    {"array_rest", 0, 1},
});

/// By Component.
using Counts = std::array<int64_t, pricing.size()>;

struct Bill {
    /// The events of one component, in whole lots.
    int64_t lots(size_t component) const {
        const int64_t lot = pricing[component].event_lot;
        return lot == 0 ? 0 : (events[component] + lot / 2) / lot;
    }

    Counts events{};
    Time time{};
    Cycles cycles;  ///< Rows written, or read cycles.
};

/// Programming and erasing both pulse every cell, a row at a time in all arrays at once.
Bill bill_for_writing(const Configuration& configuration, Shape shape);
Bill bill_for_product(const Configuration& configuration, Shape shape, uint32_t modulus);

/// What a tile must have to take that product in that time.
Counts parts_for_product(const Configuration& configuration, Shape shape, uint32_t modulus);
/// In square millimetres.
double area_of(const Counts& parts, const Section& settings);

}  // namespace pqvp::xcrypt
