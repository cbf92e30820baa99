// The chips of one run and the link between them, from start to end.
#pragma once

#include <deque>

#include "vp/platform/chip.h"
#include "vp/platform/handshakes.h"
#include "vp/platform/time_split.h"

namespace pqvp {

enum class Ending { exited, deadlock, time_limit, interrupted };

class Platform {
public:
    /// There is a link if the settings describe one.
    Platform(const Settings& settings, Recorder& recorder);

    Chip& add(ChipPlan plan);
    /// Runs to the end, which Ctrl-C can bring forward, and closes the ledgers. `tick` is called often
    /// meanwhile.
    void run(const std::function<void()>& tick);
    bool succeeded() const;

    const Settings& settings;
    Simulation simulation;
    std::optional<Link> link;
    std::deque<Chip> chips;
    std::map<uint32_t, TimeSplitter> time_splits;  ///< By link address.
    Handshakes handshakes;
    Ending ending = Ending::exited;
    Time end{};

private:
    void stay_within_the_ledger();
    Ending advance(const std::function<void()>& tick);
    void explain_ending();

    size_t halted_ = 0;
    const char* deadline_cause_ = "the time limit passed";
};

}  // namespace pqvp
