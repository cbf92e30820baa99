// Builds summary.json from a finished run.
#pragma once

#include <string>

#include "vp/platform/platform.h"

namespace pqvp {

struct RunFacts {
    std::string command;
    std::string name;  ///< Of the scenario, program or vector file.
    std::string description;
    std::map<std::string, int64_t> kat;
    double host_seconds = 0;
};

std::string summarise(const Platform& platform, const RunFacts& facts);

}  // namespace pqvp
