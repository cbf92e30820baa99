// What the simulated system did wrong, for the user to read.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "vp/trace/units.h"

namespace pqvp {

/// An error fails the run. A warning is something that firmware was told of, and may recover from.
enum class Severity { warning, error };

inline const char* name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

struct Diagnostic {
    Severity severity;
    Time time;
    std::string node;
    std::string component;
    std::string message;
    int64_t ordinal = 0;  ///< From 1, among those of its severity, node and component.
};

class Diagnostics {
public:
    /// Of each severity from each component, so that a flood can neither fill memory nor hide another's
    /// message.
    static constexpr int64_t max_kept = 50;

    void add(Diagnostic diagnostic) {
        errors_ += diagnostic.severity == Severity::error;
        diagnostic.ordinal = ++counts_[{diagnostic.severity, diagnostic.node, diagnostic.component}];
        if (diagnostic.ordinal > max_kept) {
            ++dropped_;
        } else {
            kept_.push_back(std::move(diagnostic));
        }
    }

    /// By time and node, which is not the order of reporting when one node runs ahead of another.
    std::vector<Diagnostic> in_order() const {
        std::vector<Diagnostic> sorted = kept_;
        std::ranges::stable_sort(sorted, {},
                                 [](const Diagnostic& one) { return std::tie(one.time, one.node); });
        return sorted;
    }
    int64_t errors() const { return errors_; }
    int64_t dropped() const { return dropped_; }

private:
    std::vector<Diagnostic> kept_;
    std::map<std::tuple<Severity, std::string, std::string>, int64_t> counts_;
    int64_t errors_ = 0;
    int64_t dropped_ = 0;
};

}  // namespace pqvp
