#include "vp/devices/dma/dma.h"

#include <fmt/core.h>

#include "registers/dma.h"
#include "vp/devices/dma/costs.toml.h"

namespace pqvp {

using namespace regs::dma;

Specification Dma::specification() { return specify({"dma", {}, {costs_toml}}); }

Dma::Dma(const DeviceContext& context, const Bus& bus)
    : Device(context, map),
      clock_(bus.clock()),
      longest_(bus.burst()),
      master_("master", node.timeline, node.simulation.timing),
      alarm_(node.timeline),
      byte_(meter("byte")) {
    interrupt_on(interrupt_status, interrupt_enable);
    registers.guard_writes(control, [this](uint32_t value) {
        return control.start.of(value) && registers.get(status.busy) ? "a copy is already running" : nullptr;
    });
    registers.on_write(control, [this](uint32_t value, uint32_t) { command(value); });
    sc_core::sc_spawn([this] { run(); }, "run");
}

void Dma::command(uint32_t value) {
    if (control.start.of(value)) {
        // The cycle before the copy's start carries the data of the write that asks for it.
        copy_ = {registers.get(source), registers.get(destination), registers.get(length), transaction(),
                 now() + clock_.period()};
        registers.set(status, status.busy.mask);
        aborting_ = false;
        alarm_.start(copy_.start);
    }
    aborting_ |= control.abort.of(value) != 0;
}

void Dma::run() {
    std::vector<uint8_t> buffer(longest_.bytes);
    for (;;) {
        alarm_.wait();
        while (copy_.moved < copy_.length) {
            const uint32_t from = copy_.source + copy_.moved;
            const uint32_t to = copy_.destination + copy_.moved;
            const uint32_t room = longest_.bytes - std::max(from % longest_.width, to % longest_.width);
            const std::span data(buffer.data(), std::min(room, copy_.length - copy_.moved));
            if (!burst(tlm::TLM_READ_COMMAND, from, data) || !burst(tlm::TLM_WRITE_COMMAND, to, data)) break;
            copy_.moved += data.size();
        }
        charge_until(kernel_now());
        registers.set(status.busy, 0);
        signal(interrupt_status.done);
    }
}

void Dma::charge_until(Time end) {
    if (!registers.get(status.busy) || end < copy_.start) return;
    record("copy", clock_.cycles_to_cover(end - copy_.start), {copy_.start, end}, byte_.charge(copy_.moved),
           copy_.cause);
}

bool Dma::burst(tlm::tlm_command command, uint32_t address, std::span<uint8_t> data) {
    if (aborting_ || kernel_now() >= node.simulation.deadline) {
        registers.set(status.aborted, 1);
        return false;
    }
    const InitiatorPort::Result result = master_.transfer(command, address, data, kernel_now());
    alarm_.wait_until(result.end);
    if (!result.ok) {
        registers.set(status.failed, 1);
        warn(fmt::format("bus error {} {} bytes at {:#010x}",
                         command == tlm::TLM_READ_COMMAND ? "reading" : "writing", data.size(), address));
    }
    return result.ok;
}

}  // namespace pqvp
