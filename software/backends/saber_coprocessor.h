// Saber on its coprocessor. Each instance on the node is a unit; the core only moves data.
#pragma once

#include "backends/kem.h"

/// Sets the units and functions of `kem`. RESULT_UNSUPPORTED if its scheme is not one of Saber's.
Result saber_coprocessor_open(Kem* kem, const Node* node);
