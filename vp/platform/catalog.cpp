#include "vp/platform/catalog.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <set>

#include "vp/core/input.h"

namespace pqvp {

Catalog::Catalog(std::filesystem::path directory) : directory_(std::move(directory)) {
    const toml::table file = toml::parse(read_file(directory_ / "catalog.toml", 1));
    default_scheme_ = file.at("default").value_or("");
    for (const auto& [name, node] : *file.at("schemes").as_table()) {
        const toml::table& entry = *node.as_table();
        Scheme scheme{.name = std::string(name.str()), .about = entry.at("about").value_or("")};
        for (const toml::node& backend : *entry.at("backends").as_array())
            scheme.backends.emplace_back(backend.value_or(""));
        for (const auto& [field, size] : *entry.at("bytes").as_table())
            scheme.bytes.emplace(field.str(), size.value_or(0U));
        schemes_.push_back(std::move(scheme));
    }
}

const Scheme& Catalog::scheme(const std::string& name) const {
    return *std::ranges::find(schemes_, name, &Scheme::name);
}

Backend Catalog::backend(const Section& node, const Scheme* scheme) {
    Parameter part = Parameter::choice("", {"software"}, "");
    for (const Model& model : models()) part.choices.push_back(model.specification.name);

    Backend backend;
    std::set<std::string> named;
    for (const std::string& typed : split_at_plus(node.text("backend"))) {
        try {
            part.assign(typed);
        } catch (const InputError& error) {
            node.refuse("backend", error.what());
        }
        if (!named.insert(part.text).second)
            node.refuse("backend", fmt::format("it names '{}' twice", part.text));
        if (scheme && !std::ranges::count(scheme->backends, part.text)) {
            node.refuse("backend", fmt::format("'{}' cannot run {}; these can: {}", part.text, scheme->name,
                                               fmt::join(scheme->backends, ", ")));
        }
        backend.name += (backend.name.empty() ? "" : "+") + part.text;
        if (part.number > 0) backend.models.push_back(&models().at(part.number - 1));
    }
    if (named.size() > 1 && named.contains("software")) {
        node.refuse("backend", "'software' means no accelerator, so it cannot be joined with one");
    }
    return backend;
}

}  // namespace pqvp
