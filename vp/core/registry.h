// The accelerator models linked into this simulator. Each adds itself, so the platform names none.
#pragma once

#include <functional>
#include <memory>

#include "vp/core/device.h"
#include "vp/core/figure.h"

namespace pqvp {

struct Model {
    /// Its name is also the backend's, and has at most eight bytes.
    Specification specification;
    std::string about;
    std::function<std::unique_ptr<Device>(const DeviceContext&)> create;
    std::string_view published;  ///< The text of published.toml.
    std::function<Measurements()> measure;
};

/// Define one at namespace scope in the model's source.
struct RegisterModel {
    explicit RegisterModel(Model (*describe)());
};

/// In order of name.
const std::vector<Model>& models();

}  // namespace pqvp
