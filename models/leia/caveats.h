// Notes where a program goes beyond what LEIA's paper built or measured.
#pragma once

#include "models/leia/controller.h"
#include "vp/core/caveats.h"

namespace pqvp::leia {

class CaveatWatch {
public:
    CaveatWatch(const Controller& controller, Caveats& caveats)
        : controller_(controller), caveats_(caveats) {}
    /// For the step that the controller has just taken.
    void observe(const Step& step);

private:
    const Controller& controller_;
    Caveats& caveats_;
    uint32_t noted_ = 0;  ///< A bit for each rule.
};

}  // namespace pqvp::leia
