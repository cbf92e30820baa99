#include "vp/core/registry.h"

#include <algorithm>

namespace pqvp {
namespace {

/// Descriptions are made on first use, when every other global is ready.
std::vector<Model (*)()>& describers() {
    static std::vector<Model (*)()> list;
    return list;
}

}  // namespace

RegisterModel::RegisterModel(Model (*describe)()) { describers().push_back(describe); }

const std::vector<Model>& models() {
    static const std::vector<Model> list = [] {
        std::vector<Model> described;
        for (const auto describe : describers()) described.push_back(describe());
        std::ranges::sort(described, {}, [](const Model& model) { return model.specification.name; });
        return described;
    }();
    return list;
}

}  // namespace pqvp
