// Reads a costs.toml, and refuses an entry that does not say where it comes from.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "vp/core/input.h"
#include "vp/core/parameter.h"

namespace pqvp {
namespace {

/// Bounds within which no product of a cost can overflow unnoticed.
std::string_view ceiling(Dimension dimension) {
    switch (dimension) {
        case Dimension::energy: return "1 mJ";
        case Dimension::power: return "1000 W";
        case Dimension::time: return "1 ms";
        case Dimension::area: return "100 mm2";
        case Dimension::cycles: return "1000";
        default: return "1e9";
    }
}

Parameter parse_cost(const std::string& name, const toml::table& entry) {
    const auto text = [&](std::string_view key) {
        auto value = entry[key].value<std::string>();
        if (!value || value->empty()) throw InputError(fmt::format("needs a text for '{}'", key));
        return *value;
    };
    const std::string unit = entry["unit"] == "" ? "" : text("unit");  // A plain count has none.
    const Dimension dimension = dimension_of(unit);
    const auto quantity = [&](toml::node_view<const toml::node> node) {
        const auto number = node.value<double>();
        if (!number) throw InputError("needs a number for 'value', and two for 'range'");
        return fmt::format("{} {}", *number, unit);
    };
    const auto* provenance = std::ranges::find(provenance_names, text("provenance"));
    if (provenance == provenance_names.end()) {
        throw InputError(fmt::format("its provenance must be one of {}", fmt::join(provenance_names, ", ")));
    }

    Parameter parameter = Parameter::quantity("costs." + name, dimension, quantity(entry["value"]),
                                              entry["minimum"] ? quantity(entry["minimum"]) : "0",
                                              ceiling(dimension), text("about"));
    parameter.cost = {.name = name,
                      .value = parameter.number,
                      .low = parse_quantity(quantity(entry["range"][0]), dimension),
                      .high = parse_quantity(quantity(entry["range"][1]), dimension),
                      .unit = std::string(base_unit(dimension)),
                      .source = text("source"),
                      .technology = text("technology"),
                      .provenance = static_cast<Provenance>(provenance - provenance_names.begin())};
    if (parameter.number < parameter.cost->low || parameter.number > parameter.cost->high) {
        throw InputError("its value lies outside its range");
    }
    return parameter;
}

}  // namespace

std::vector<Parameter> parse_costs(std::string_view toml) {
    const toml::table file = toml::parse(toml);
    // Keys at the top of the file hold for every entry that does not have its own.
    std::vector<Parameter> costs;
    for (const auto& [key, node] : file) {
        if (!node.is_table()) continue;
        toml::table entry = *node.as_table();
        for (const auto& [shared_key, shared] : file) {
            if (!shared.is_table()) entry.insert(shared_key, shared);
        }
        const std::string name(key.str());
        costs.push_back(with_context("costs.toml: " + name, [&] { return parse_cost(name, entry); }));
    }
    return costs;
}

}  // namespace pqvp
