// The exit register.
#pragma once

#include "registers/finisher.h"
#include "vp/core/device.h"
#include "vp/core/processor.h"

namespace pqvp {

class Finisher : public Device {
public:
    static Specification specification() { return specify({"finisher"}); }

    Finisher(const DeviceContext& context, Processor& processor) : Device(context, regs::finisher::map) {
        using namespace regs::finisher;
        registers.on_write(finish, [&processor](uint32_t value, uint32_t) {
            const auto verdict = static_cast<Verdict>(finish.verdict.of(value));
            if (verdict == Verdict::pass) processor.exit(0);
            if (verdict == Verdict::fail) processor.exit(std::max(finish.status.of(value), 1U));
        });
    }
};

}  // namespace pqvp
