// Converts between cycles and time. It never ticks, so an idle device costs the simulator nothing.
#pragma once

#include "vp/core/settings.h"
#include "vp/trace/units.h"

namespace pqvp {

class Clock {
public:
    static Parameter parameter(std::string_view initial) {
        return Parameter::quantity("clock", Dimension::frequency, initial, "1 MHz", "5 GHz",
                                   "Clock frequency. The period is rounded to whole picoseconds.");
    }

    explicit Clock(int64_t hertz) : period_((std::pico::den + hertz / 2) / hertz) {}
    explicit Clock(Time period) : period_(period) {}
    explicit Clock(const Section& settings) : Clock(settings.number("clock")) {}

    Time period() const { return period_; }
    Time duration(Cycles cycles) const { return period_ * cycles.count(); }
    /// The fewest cycles that last at least this long.
    Cycles cycles_to_cover(Time time) const { return Cycles((time + period_ - Time(1)) / period_); }

private:
    Time period_;
};

}  // namespace pqvp
