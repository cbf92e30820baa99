// The energy of LEIA's cycles: the core at work, and the rest of the chip.
#pragma once

#include "models/leia/step.h"
#include "vp/core/settings.h"
#include "vp/trace/ledger.h"

namespace pqvp::leia {

class Power {
public:
    Power(Ledger& ledger, const std::string& component, const Section& settings);
    Energy charge(Activity activity, Cycles cycles);

private:
    Meter& rest_of_chip_;
    std::array<Meter*, activity_names.size()> cores_{};
    int64_t samplers_;
};

}  // namespace pqvp::leia
