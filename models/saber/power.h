// The energy of the coprocessor's cycles, unit by unit.
#pragma once

#include "models/saber/engine.h"
#include "vp/trace/ledger.h"

namespace pqvp::saber {

/// The RTL gates no clock, so unless the scenario asks for gating, every part draws its share in every cycle.
class Power {
public:
    Power(Ledger& ledger, const std::string& component, const Section& settings);
    Energy charge(std::optional<Unit> at_work, Cycles cycles);

private:
    struct Part {
        Meter& meter;
        std::optional<Unit> gated_with;
    };
    std::vector<Part> parts_;
};

}  // namespace pqvp::saber
