#include "vp/core/settings.h"

#include <fmt/core.h>

#include "vp/core/input.h"

namespace pqvp {
namespace {

/// A key in the wrong table is as common as a misspelt one, so keys with the right ending come first.
std::string suggest(const Settings::Map& parameters, const std::string& key) {
    const std::string ending = "." + lower_case(key.substr(key.rfind('.') + 1));
    std::vector<std::string> same_ending;
    std::vector<std::string> all;
    for (const auto& [name, parameter] : parameters) {
        all.push_back(name);
        if (name.ends_with(ending)) same_ending.push_back(name);
    }
    return nearest(key, same_ending.empty() ? all : same_ending);
}

}  // namespace

void Settings::declare(const std::string& prefix, const Specification& component) {
    const auto add = [&](const std::vector<Parameter>& parameters) {
        for (const Parameter& parameter : parameters) {
            const std::string key = prefix + component.name + "." + parameter.name;
            Parameter& added = parameters_[key] = parameter;
            if (added.cost) added.cost->name = key;
        }
    };
    add(component.parameters);
    for (const std::string_view costs : component.costs) add(parse_costs(costs));
}

void Settings::assign(const std::string& key, std::string_view value, const std::string& origin) {
    const auto found = parameters_.find(lower_case(key));
    if (found == parameters_.end()) {
        throw InputError(
            fmt::format("{}: unknown key '{}'; the nearest is '{}'", origin, key, suggest(parameters_, key)));
    }
    with_context(origin + ": " + key, [&] { found->second.assign(value); });
    found->second.origin = origin;
}

const Parameter& Settings::at(std::string_view key) const {
    const auto found = parameters_.find(key);
    if (found == parameters_.end()) throw std::logic_error(fmt::format("'{}' is used but not declared", key));
    return found->second;
}

const Coefficient& Section::cost(std::string_view name) const {
    const Parameter& parameter = at("costs." + std::string(name));
    if (!parameter.cost) throw std::logic_error(fmt::format("'{}' is not from a costs.toml", parameter.name));
    return *parameter.cost;
}

void Section::refuse(std::string_view name, std::string_view why) const {
    const std::string& origin = at(name).origin;
    throw InputError(fmt::format("{}{}{}: {}", origin, origin.empty() ? "" : ": ", key(name), why));
}

}  // namespace pqvp
