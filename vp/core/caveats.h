// Where a device's work has gone beyond what its paper built or measured.
#pragma once

#include <set>
#include <string>

namespace pqvp {

/// A model adds a short phrase when it first does such a thing, and the results list them.
struct Caveats {
    std::set<std::string> extensions;      ///< What the published hardware cannot do.
    std::set<std::string> extrapolations;  ///< What it can do, but at a cost that nobody measured.
    std::set<std::string> conditions;      ///< What the figures take for granted, though it may not hold.
};

}  // namespace pqvp
