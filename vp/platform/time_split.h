// Divides a node's share of the handshakes into computing, moving data, waiting and the link.
#pragma once

#include <span>

#include "vp/trace/ledger.h"

namespace pqvp {

struct TimeSplit {
    Time compute{};
    Time data_movement{};
    Time waiting{};  ///< In a wait span, with no frame of this node's under way.
    Time link{};     ///< In a wait span, with one under way.
    Energy energy;
};

/// Counts what lies under the top-level spans `handshake` and `idle`, and so neither boot nor provisioning.
TimeSplit split_handshake_time(const std::vector<Phase>& phases, std::span<const Interval> traffic);

}  // namespace pqvp
