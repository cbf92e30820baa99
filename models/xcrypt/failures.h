// How often a tile spoils Saber's public-key encryption. Each trial has a chip, a key and a message of its
// own.
#pragma once

#include "models/xcrypt/configuration.h"

namespace pqvp::xcrypt {

/// A decryption fails if any bit of the message is wrong. An encryption fails if any bit of the ciphertext
/// is, since decapsulation encrypts again and compares.
int64_t count_failures(const Configuration& configuration, uint64_t seed, int64_t trials);

}  // namespace pqvp::xcrypt
