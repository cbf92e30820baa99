// The sequences of operations with which the authors run Saber, for comparing the model with their figures.
// They are not for firmware: their decapsulation answers a bad ciphertext with z itself.
#pragma once

#include <vector>

#include "models/saber/engine.h"

namespace pqvp::saber {

using Program = std::vector<Word>;

/// In: seeds at 0 and 4, z at 768. Out: H(pk) at 772, pk at 776, the secret at 900.
Program shipped_keygen();
/// In: pk at 0, coins at 124. Out: the ciphertext at 800, the key at 936.
Program shipped_encaps();
/// In: pk at 0, z at 124, the secret at 128, the ciphertext at 200, H(pk) at 340. Out: the key at 1008.
Program shipped_decaps();

/// Loads a program from slot 1, and runs it to its end.
std::vector<Step> run(Engine& engine, const Program& program);

}  // namespace pqvp::saber
