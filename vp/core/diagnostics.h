// What the simulated system did wrong, for the user to read.
#pragma once

#include <algorithm>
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
};

class Diagnostics {
public:
    /// Of each severity, so that a guest can fill neither memory nor the terminal.
    static constexpr int64_t max_kept = 100;

    void add(Diagnostic diagnostic) {
        int64_t& count = diagnostic.severity == Severity::error ? errors_ : warnings_;
        if (++count <= max_kept) kept_.push_back(std::move(diagnostic));
    }

    /// By time and node, which is not the order of reporting when one node runs ahead of another.
    std::vector<Diagnostic> in_order() const {
        std::vector<Diagnostic> sorted = kept_;
        std::ranges::stable_sort(sorted, {},
                                 [](const Diagnostic& one) { return std::tie(one.time, one.node); });
        return sorted;
    }
    int64_t errors() const { return errors_; }
    int64_t dropped() const { return errors_ + warnings_ - std::ssize(kept_); }

private:
    std::vector<Diagnostic> kept_;
    int64_t errors_ = 0;
    int64_t warnings_ = 0;
};

}  // namespace pqvp
