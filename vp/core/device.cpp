#include "vp/core/device.h"

#include <fmt/core.h>

#include "vp/core/costs.toml.h"

namespace pqvp {

Specification Device::specify(Specification own) {
    own.costs.insert(own.costs.begin(), costs_toml);
    return own;
}

Device::Device(const DeviceContext& context, const RegisterMap& map)
    : sc_module(context.name),
      port("port", context.node.timeline, *this),
      node(context.node),
      settings(context.settings),
      registers(map),
      size_(map.bytes),
      register_access_(meter("register_access", Kind::transaction)),
      window_word_(meter("window_word", Kind::transaction)),
      wait_(settings.cost("access_wait").value) {
    node.ledger.add_drain(basename(), settings.cost("leakage"));
}

void Device::interrupt_on(const Register& status, const Register& enable) {
    interrupt_status_ = &status;
    interrupt_enable_ = &enable;
}

void Device::signal(const Field& event, bool level) {
    registers.set(event, level);
    update_interrupt();
}

void Device::update_interrupt() {
    if (interrupt_status_)
        interrupt.set(registers.get(*interrupt_status_) & registers.get(*interrupt_enable_));
}

Meter& Device::meter(std::string_view cost, Kind kind) {
    return node.ledger.add_meter(basename(), kind, settings.cost(cost));
}

void Device::record(std::string_view name, Cycles cycles, Interval time, Energy energy, int64_t cause) {
    node.simulation.recorder.operation(
        {node.name, basename(), name, cycles, time, energy, cause, node.ledger.span()});
}

void Device::warn(std::string message) {
    node.report(Severity::warning, now(), basename(), std::move(message));
}

tlm::tlm_response_status Device::serve(Access& access) {
    access.latency += wait_;
    access_ = &access;
    const RegisterFile::Outcome outcome = registers.serve(access);
    if (outcome.window) {
        access.charge(window_word_, access.words());
    } else {
        access.charge(register_access_);
    }
    if (outcome.reason && !access.debug) {
        warn(fmt::format("refused a {}-byte {} at offset {:#x}{}: {}", access.data.size(),
                         access.write ? "write" : "read", access.offset,
                         outcome.place ? fmt::format(" ({})", outcome.place) : "", outcome.reason));
    }
    if (access.write) update_interrupt();
    access_ = nullptr;
    return outcome.status;
}

}  // namespace pqvp
