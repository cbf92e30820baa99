// A setting that a component declares and a scenario may change.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vp/core/quantity.h"
#include "vp/trace/coefficient.h"

namespace pqvp {

struct Parameter {
    enum class Type { quantity, choice, flag, text };

    static Parameter quantity(std::string name, Dimension dimension, std::string_view initial,
                              std::string_view min, std::string_view max, std::string about);
    /// The first choice is the default.
    static Parameter choice(std::string name, std::vector<std::string> choices, std::string about);
    static Parameter flag(std::string name, bool initial, std::string about);
    static Parameter free_text(std::string name, std::string initial, std::string about);

    /// Checks the user's text and takes it as the value. Throws InputError.
    void assign(std::string_view typed);

    /// Results list every parameter, but of the costs only those that the user set.
    bool is_recorded() const { return !cost || !origin.empty(); }

    std::string name;
    std::string about;
    Type type = Type::text;
    Dimension dimension = Dimension::count;
    int64_t min = 0;
    int64_t max = 0;
    std::vector<std::string> choices;
    std::optional<Coefficient> cost;  ///< Set for an entry of a costs.toml.

    std::string text;    ///< The value, in its usual spelling.
    int64_t number = 0;  ///< The quantity in its base unit, the index of the choice, or 1 for true.
    std::string origin;  ///< Where the user set it, as "file:line" or "--set"; empty for the default.
};

/// One parameter, named `costs.NAME`, for each table of a costs.toml.
std::vector<Parameter> parse_costs(std::string_view toml);

}  // namespace pqvp
