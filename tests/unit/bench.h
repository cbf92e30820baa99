// A node with a checked bus, RAM and one initiator, to which a test adds what it needs.
#pragma once

#include <gtest/gtest.h>

#include "vp/bus/bus.h"
#include "vp/core/device.h"
#include "vp/devices/ram/ram.h"
#include "vp/platform/chip.h"

namespace pqvp {

using namespace std::chrono_literals;

inline constexpr uint32_t ram_base = 0x8000'0000;
inline constexpr uint32_t device_base = 0x4000'0000;

using Overrides = std::vector<std::pair<std::string, std::string>>;

inline Settings chip_settings(const Overrides& overrides) {
    Settings settings;
    for (const Specification& part : Chip::specifications()) settings.declare("", part);
    settings.assign("bus.check_protocol", "true", "test");
    for (const auto& [key, value] : overrides) settings.assign(key, value, "test");
    return settings;
}

class Bench : public sc_core::sc_module {
public:
    /// `wire` runs in the constructor, where sockets and modules may be made.
    explicit Bench(Timing timing, const Overrides& overrides = {},
                   const std::function<void(Bench&)>& wire = {},
                   const sc_core::sc_module_name& name = "bench")
        : sc_module(name),
          settings(chip_settings(overrides)),
          simulation{.recorder = recorder, .timing = timing} {
        bus.connect("host", host.socket);
        bus.map("ram", ram_base, ram.bytes().size(), ram.bus_port.socket);
        backdoor.socket.bind(ram.core_port.socket);
        if (wire) wire(*this);
    }

    Section section(const char* name) const { return {settings, name}; }

    void install(std::unique_ptr<Device> part) {
        device = std::move(part);
        bus.map("device", device_base, device->size(), device->port.socket);
        if (device->initiator()) bus.connect("device", device->initiator()->socket);
        device->interrupt.connect([this](bool level) { interrupt = level; });
    }

    void install_model(const char* name) {
        const Model& model =
            *std::ranges::find(models(), name, [](const Model& one) { return one.specification.name; });
        install(model.create({name, node, section(name)}));
    }

    /// Runs the script in a thread until nothing is left to happen, and checks that all traffic was legal.
    void run(const std::function<void()>& script) {
        bool ended = false;
        sc_core::sc_spawn([&] {
            script();
            ended = true;
        });
        sc_core::sc_start();
        EXPECT_TRUE(ended);
        EXPECT_EQ(host.payloads_in_use(), 0);
        for (const Diagnostic& diagnostic : simulation.diagnostics.in_order()) {
            EXPECT_EQ(diagnostic.severity, Severity::warning) << diagnostic.message;
        }
    }

    /// Returns when the transaction has ended, under either timing.
    bool transfer(tlm::tlm_command command, uint64_t address, std::span<uint8_t> data) {
        const InitiatorPort::Result result = host.transfer(command, address, data, kernel_now());
        pause(result.end - kernel_now());
        return result.ok;
    }
    void pause(Time time) {
        sc_core::wait(to_kernel(time));
        node.timeline.settle();
    }
    bool write(const Register& reg, uint32_t value, uint32_t element = 0) {
        return transfer(tlm::TLM_WRITE_COMMAND, address_of(reg, element),
                        {reinterpret_cast<uint8_t*>(&value), reg.bytes});
    }
    /// 0xBAD if the read is refused.
    uint32_t read(const Register& reg, uint32_t element = 0) {
        uint32_t value = 0;
        const bool ok = transfer(tlm::TLM_READ_COMMAND, address_of(reg, element),
                                 {reinterpret_cast<uint8_t*>(&value), reg.bytes});
        return ok ? value : 0xBAD;
    }
    static uint64_t address_of(const Register& reg, uint32_t element = 0) {
        return device_base + reg.offset + element * reg.bytes;
    }

    Energy energy(Kind kind) const {
        Energy sum;
        for (const Meter& meter : node.ledger.meters()) sum += meter.kind == kind ? meter.energy : Energy();
        return sum;
    }

    Settings settings;
    Recorder recorder;
    Simulation simulation;
    Node node{simulation, "node"};
    Bus bus{"bus", node, section("bus")};
    Ram ram{"ram", node, section("ram")};
    InitiatorPort host{"host", node.timeline, simulation.timing};
    InitiatorPort backdoor{"backdoor", node.timeline, Timing::lt};
    std::unique_ptr<Device> device;
    bool interrupt = false;
};

/// Derive a suite from this, and instantiate it with PQVP_BOTH_TIMINGS.
using TimedTest = testing::TestWithParam<Timing>;

#define PQVP_BOTH_TIMINGS(suite)                                               \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Timing::lt, Timing::at), \
                             [](const auto& info) { return info.param == Timing::lt ? "lt" : "at"; })

}  // namespace pqvp
