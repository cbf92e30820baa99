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
};

}  // namespace pqvp
