// The transmitting half of a 16550.
#pragma once

#include <array>

#include "vp/core/console.h"
#include "vp/core/device.h"

namespace pqvp {

class Uart : public Device {
public:
    static Specification specification() { return specify({"uart"}); }
    Uart(const DeviceContext& context, Console& console);

private:
    bool latch_selected() const;
    bool interrupting() const;
    void set_emptied(bool emptied);

    std::array<uint32_t, 2> divisor_{12, 0};
    uint32_t enables_ = 0;
    bool fifos_ = false;
    bool emptied_ = false;  ///< Since IIR last said so.
};

}  // namespace pqvp
