// Every key that a command accepts, with its default.
#pragma once

#include "vp/core/settings.h"
#include "vp/platform/catalog.h"

namespace pqvp {

/// For `run`: `simulation`, `handshake`, `link`, `client` and `server`.
Settings handshake_schema(const Catalog& catalog);
/// For `exec` and `kat`: `simulation` and `node`.
Settings single_node_schema(const Catalog& catalog);

}  // namespace pqvp
