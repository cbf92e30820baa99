// The chips of one run and the link between them, from start to end.
#pragma once

#include <deque>

#include "vp/platform/chip.h"
#include "vp/platform/handshakes.h"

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
    Handshakes handshakes;
    Ending ending = Ending::exited;
    Time end{};

private:
    Ending advance(const std::function<void()>& tick);
    void explain_ending();

    size_t halted_ = 0;
};

}  // namespace pqvp
