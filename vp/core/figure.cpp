#include "vp/core/figure.h"

#include <toml++/toml.h>

#include <cmath>

namespace pqvp {

bool Figure::agrees() const { return std::abs(simulated - published) <= tolerance * std::abs(published); }

std::vector<Figure> compare(std::string_view published_toml, const Measurements& measurements) {
    const toml::table file = toml::parse(published_toml);
    std::vector<Figure> figures;
    for (const toml::node& node : *file.at("group").as_array()) {
        const toml::table& group = *node.as_table();
        for (const toml::node& pair : *group.at("figures").as_array()) {
            const toml::array& figure = *pair.as_array();
            const std::string name = figure.at(0).value_or("");
            const auto measured = measurements.find(name);
            if (measured == measurements.end())
                throw std::logic_error("the model does not measure '" + name + "'");
            figures.push_back({.name = name,
                               .unit = group.at("unit").value_or(""),
                               .published = figure.at(1).value_or(std::nan("")),
                               .simulated = measured->second,
                               .tolerance = group["tolerance"].value_or(0.0),
                               .basis = group.at("basis").value_or(""),
                               .source = group.at("source").value_or(""),
                               .reason = group["reason"].value_or("")});
        }
    }
    return figures;
}

}  // namespace pqvp
