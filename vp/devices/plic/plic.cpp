#include "vp/devices/plic/plic.h"

#include <bit>

#include "registers/plic.h"

namespace pqvp {

using namespace regs::plic;

Plic::Plic(const DeviceContext& context) : Device(context, map) {
    for (const Register& setting :
         std::initializer_list<Register>{source_priority, enabled, priority_threshold}) {
        registers.on_write(setting, [this](uint32_t, uint32_t) { update(); });
    }
    registers.on_read(claim, [this](uint32_t) { return most_urgent(); });
    registers.after_read(claim, [this](uint32_t source, uint32_t) { set_pending(source, false); });
    registers.on_write(claim, [this](uint32_t source, uint32_t) {
        if (source >= sources) return;
        awaiting_completion_[source] = false;
        forward(source);
    });
}

void Plic::connect(uint32_t source, InterruptLine& line) {
    line.connect([this, source](bool level) {
        levels_.set(source, level);
        forward(source);
    });
}

void Plic::forward(uint32_t source) {
    if (!levels_[source] || awaiting_completion_[source]) return;
    awaiting_completion_[source] = true;
    set_pending(source, true);
}

void Plic::set_pending(uint32_t source, bool level) {
    const uint32_t bit = 1U << source % 32;
    const uint32_t others = registers.get(pending, source / 32) & ~bit;
    registers.set(pending, level ? others | bit : others, source / 32);
    update();
}

uint32_t Plic::most_urgent() const {
    uint32_t best = 0;
    uint32_t best_priority = registers.get(priority_threshold);
    for (uint32_t word = 0; word < sources / 32; ++word) {
        for (uint32_t bits = registers.get(pending, word) & registers.get(enabled, word); bits;
             bits &= bits - 1) {
            const uint32_t source = 32 * word + std::countr_zero(bits);
            if (registers.get(source_priority, source) <= best_priority) continue;
            best = source;
            best_priority = registers.get(source_priority, source);
        }
    }
    return best;
}

void Plic::update() { interrupt.set(most_urgent() != 0); }

}  // namespace pqvp
