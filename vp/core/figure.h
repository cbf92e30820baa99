// A figure from a paper beside the one that a model gives.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace pqvp {

struct Figure {
    std::string name;
    std::string unit;
    double published;
    double simulated;
    double tolerance;   ///< A fraction of the published value.
    std::string basis;  ///< derived, fitted, or calibrated where the figure is itself an input.
    std::string source;
    std::string reason;  ///< Why a difference is expected.

    bool agrees() const;
};

/// What a model measured of itself, by the figures' names.
using Measurements = std::map<std::string, double>;

/// Pairs each figure of a published.toml with its measurement. A model never sees the published side.
std::vector<Figure> compare(std::string_view published_toml, const Measurements& measurements);

}  // namespace pqvp
