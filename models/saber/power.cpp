#include "models/saber/power.h"

namespace pqvp::saber {

Power::Power(Ledger& ledger, const std::string& component, const Section& settings) {
    const auto add = [&](std::string_view name, std::optional<Unit> unit) {
        Coefficient cost = settings.cost(name);
        const bool gated = unit && settings.flag("clock_gating");
        // The published figure is an average over all cycles; that it holds for a unit at work is our guess.
        if (gated) cost.provenance = Provenance::assumed;
        parts_.push_back({ledger.add_meter(component, Kind::operation, cost), gated ? unit : std::nullopt});
    };
    add("sequencer", std::nullopt);
    add("data_memory", std::nullopt);
    for (size_t unit = 0; unit < unit_names.size(); ++unit) add(unit_names[unit], static_cast<Unit>(unit));
    if (settings.text("multipliers") == "512") {
        add("second_bank", Unit::multiplier);
        ledger.add_drain(component, settings.cost("second_bank_leakage"));
    }
}

Energy Power::charge(std::optional<Unit> at_work, Cycles cycles) {
    Energy energy;
    for (const Part& part : parts_) {
        if (!part.gated_with || part.gated_with == at_work) energy += part.meter.charge(cycles.count());
    }
    return energy;
}

}  // namespace pqvp::saber
