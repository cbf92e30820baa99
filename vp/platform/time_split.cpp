#include "vp/platform/time_split.h"

#include <algorithm>

namespace pqvp {
namespace {

std::vector<Interval> merged(std::vector<Interval> sorted) {
    std::ranges::sort(sorted, {}, &Interval::start);
    std::vector<Interval> apart;
    for (const Interval& next : sorted) {
        if (apart.empty() || apart.back().end < next.start) apart.push_back(next);
        apart.back().end = std::max(apart.back().end, next.end);
    }
    return apart;
}

/// Of `wait` with the intervals, which are in order and apart.
Time overlap(const Interval& wait, const std::vector<Interval>& busy) {
    Time total{};
    for (auto next = std::ranges::upper_bound(busy, wait.start, {}, &Interval::end);
         next != busy.end() && next->start < wait.end; ++next) {
        total += std::min(wait.end, next->end) - std::max(wait.start, next->start);
    }
    return total;
}

void forget_before(Time time, std::vector<Interval>& intervals) {
    std::erase_if(intervals, [&](const Interval& interval) { return interval.end <= time; });
    for (Interval& interval : intervals) interval.start = std::max(interval.start, time);
}

}  // namespace

TimeSplitter::TimeSplitter(Ledger& ledger) : ledger_(ledger) {
    ledger.on_change = [this](const Phase& phase, Time now) {
        if (!waits_.empty()) waits_.back().end = std::min(waits_.back().end, now);
        if (phase.work == Work::wait && counts(phase)) waits_.push_back({now, end_of_time});
    };
}

bool TimeSplitter::counts(const Phase& phase) const {
    const std::string& top = ledger_.phases()[phase.top].name;
    return top == "handshake" || top == "idle";
}

void TimeSplitter::fold(Time until) {
    frames_ = merged(std::move(frames_));
    for (const Interval& wait : waits_) {
        if (wait.start < until) link_ += overlap({wait.start, std::min(wait.end, until)}, frames_);
    }
    forget_before(until, waits_);
    forget_before(until, frames_);
}

TimeSplit TimeSplitter::result() const {
    TimeSplit split{.waiting = -link_, .link = link_};
    for (const Phase& phase : ledger_.phases()) {
        if (!counts(phase)) continue;
        split.energy += phase.energy;
        (phase.work == Work::compute ? split.compute
         : phase.work == Work::move  ? split.data_movement
                                     : split.waiting) += phase.time;
    }
    return split;
}

}  // namespace pqvp
