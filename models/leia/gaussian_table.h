// True tables of the discrete Gaussian, from MPFR, and their compression into trees. The device never uses
// them: they stand in for firmware in validation and tests.
#pragma once

#include <bitset>
#include <vector>

#include "models/leia/ddg_tree.h"

namespace pqvp::leia {

/// Bit l of entry k is bit l + 1 after the binary point of P(|x| = k).
using GaussianTable = std::vector<std::bitset<DdgTree::max_levels>>;

/// Truncated to `levels` bits, of which an entry keeps `significant`; it ends where the entries reach 0.
GaussianTable gaussian_table(double sigma, uint32_t levels, uint32_t significant = DdgTree::max_levels);
/// In the format of tree memory, which it need not fit.
std::vector<uint16_t> compress(const GaussianTable& table, uint32_t levels);

}  // namespace pqvp::leia
