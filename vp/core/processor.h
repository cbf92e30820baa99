// What a device may ask of the node's core.
#pragma once

#include <functional>

#include "vp/trace/units.h"

namespace pqvp {

class Processor {
public:
    virtual ~Processor() = default;
    /// Runs the action once the current instruction has ended and all the core's work so far has been
    /// charged.
    virtual void at_boundary(std::function<void(Time)> action) = 0;
    /// Stops the core for good after the current instruction.
    virtual void exit(uint32_t status) = 0;
};

}  // namespace pqvp
