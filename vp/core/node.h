// What all parts of one virtual chip share.
#pragma once

#include <functional>
#include <string>

#include "vp/core/diagnostics.h"
#include "vp/core/timeline.h"
#include "vp/trace/ledger.h"

namespace pqvp {

enum class Timing { lt, at };

/// What all nodes share.
struct Simulation {
    Recorder& recorder;
    Timing timing = Timing::lt;
    uint64_t seed = 1;
    Time deadline = end_of_time;  ///< No instruction or burst starts from here on.
    Diagnostics diagnostics;
};

/// What an initiator must know of its node's bus.
struct BusShape {
    Time period{};
    uint32_t width = 0;        ///< Bytes in a beat: a power of two.
    uint32_t burst_bytes = 0;  ///< Bytes in the most beats that a transaction may have.

    /// The most bytes that one transaction can move from this address on.
    uint32_t room(uint64_t address) const { return burst_bytes - (address & (width - 1)); }
};

struct Node {
    Node(Simulation& simulation, const std::string& name, uint32_t address = 0)
        : simulation(simulation), name(name), address(address), ledger(name, simulation.recorder) {}

    void report(Severity severity, Time time, std::string component, std::string message) {
        simulation.diagnostics.add({severity, time, name, std::move(component), std::move(message)});
    }

    Simulation& simulation;
    std::string name;
    uint32_t address;  ///< On the link.
    Timeline timeline;
    Ledger ledger;
    BusShape bus;  ///< Set by the bus, which is made before any device.
};

}  // namespace pqvp
