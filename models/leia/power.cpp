#include "models/leia/power.h"

namespace pqvp::leia {

Power::Power(Ledger& ledger, const std::string& component, const Section& settings)
    : rest_of_chip_(ledger.add_meter(component, Kind::operation, settings.cost("rest_of_chip"))),
      samplers_(settings.number("samplers")) {
    for (size_t i = 0; i < cores_.size(); ++i)
        cores_[i] = &ledger.add_meter(component, Kind::operation, settings.cost(activity_names[i]));
}

Energy Power::charge(Activity activity, Cycles cycles) {
    // The paper's figure is an average over a whole polynomial, so a module that waits draws it too.
    const bool sampling = activity == Activity::gaussian_sampling || activity == Activity::other_sampling;
    Meter& core = *cores_[static_cast<size_t>(activity)];
    return core.charge(cycles.count() * (sampling ? samplers_ : 1)) + rest_of_chip_.charge(cycles.count());
}

}  // namespace pqvp::leia
