#include "vp/devices/uart/uart.h"

#include "registers/uart.h"

namespace pqvp {

using namespace regs::uart;

Uart::Uart(const DeviceContext& context, Console& console) : Device(context, map) {
    registers.on_read(data, [this](uint32_t) { return latch_selected() ? divisor_[0] : 0; });
    registers.on_write(data, [this, &console](uint32_t value, uint32_t) {
        if (latch_selected()) {
            divisor_[0] = value;
        } else {
            console.put(value);
            set_emptied(true);
        }
    });
    registers.on_read(ier, [this](uint32_t) { return latch_selected() ? divisor_[1] : enables_; });
    registers.on_write(ier, [this](uint32_t value, uint32_t) {
        if (latch_selected()) {
            divisor_[1] = value;
        } else {
            const bool newly_enabled = ier.empty.of(value & ~enables_);
            enables_ = value & 0x0F;
            set_emptied(emptied_ || newly_enabled);
        }
    });
    registers.on_read(iir_fcr, [this](uint32_t) { return (fifos_ ? 0xC0 : 0) | (interrupting() ? 2 : 1); });
    registers.after_read(iir_fcr, [this](uint32_t, uint32_t) { set_emptied(emptied_ && !interrupting()); });
    registers.on_write(iir_fcr, [this](uint32_t value, uint32_t) { fifos_ = value & 1; });
}

bool Uart::latch_selected() const { return registers.get(lcr.dlab); }

bool Uart::interrupting() const { return emptied_ && ier.empty.of(enables_); }

void Uart::set_emptied(bool emptied) {
    emptied_ = emptied;
    interrupt.set(interrupting());
}

}  // namespace pqvp
