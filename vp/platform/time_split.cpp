#include "vp/platform/time_split.h"

#include <algorithm>

namespace pqvp {
namespace {

std::vector<Interval> merged(std::span<const Interval> intervals) {
    std::vector<Interval> sorted(intervals.begin(), intervals.end());
    std::ranges::sort(sorted, {}, &Interval::start);
    std::vector<Interval> apart;
    for (const Interval& next : sorted) {
        if (apart.empty() || apart.back().end < next.start) apart.push_back(next);
        apart.back().end = std::max(apart.back().end, next.end);
    }
    return apart;
}

Time overlap(const Interval& wait, const std::vector<Interval>& busy) {
    Time total{};
    for (auto next = std::ranges::upper_bound(busy, wait.start, {}, &Interval::end);
         next != busy.end() && next->start < wait.end; ++next) {
        total += std::min(wait.end, next->end) - std::max(wait.start, next->start);
    }
    return total;
}

}  // namespace

TimeSplit split_handshake_time(const std::vector<Phase>& phases, std::span<const Interval> traffic) {
    const std::vector<Interval> busy = merged(traffic);
    TimeSplit split;
    for (const Phase& phase : phases) {
        if (phases[phase.top].name != "handshake" && phases[phase.top].name != "idle") continue;
        split.energy += phase.energy;
        if (phase.work == Work::compute) split.compute += phase.time;
        if (phase.work == Work::move) split.data_movement += phase.time;
        for (const Interval& wait : phase.waits) {
            const Time on_link = overlap(wait, busy);
            split.link += on_link;
            split.waiting += wait.end - wait.start - on_link;
        }
    }
    return split;
}

}  // namespace pqvp
