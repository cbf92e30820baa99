// The platform-level interrupt controller, with the one context of a machine-mode hart.
#pragma once

#include <bitset>

#include "vp/core/device.h"

namespace pqvp {

/// As the PLIC specification says, a request stays pending until it is claimed, even if its line falls first.
class Plic : public Device {
public:
    static constexpr uint32_t sources = 96;

    static Specification specification() { return specify({"plic"}); }
    explicit Plic(const DeviceContext& context);

    void connect(uint32_t source, InterruptLine& line);

private:
    /// Or 0.
    uint32_t most_urgent() const;
    void update();
    void set_pending(uint32_t source, bool level);
    /// Turns a high line into a request, unless the last one has yet to be completed.
    void forward(uint32_t source);

    std::bitset<sources> levels_;
    std::bitset<sources> awaiting_completion_;
};

}  // namespace pqvp
