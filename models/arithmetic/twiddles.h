// The powers of a root of unity that a negacyclic transform needs.
#pragma once

#include <optional>
#include <vector>

#include "models/arithmetic/montgomery.h"

namespace pqvp::arithmetic {

/// Whether root^(2^layers) is -1, which is all that a transform of so many layers needs, even if q is not
/// prime.
bool is_root(Montgomery modulus, uint32_t root, uint32_t layers);
/// False only if there is none. For a prime q, true only if there is one.
bool may_have_root(uint32_t q, uint32_t layers);
/// A short search, which succeeds for a prime q that has such a root.
std::optional<uint32_t> find_root(Montgomery modulus, uint32_t layers);

/// All in Montgomery form; brv reverses `layers` bits. A layer of B blocks uses the entries from B to 2 B
/// - 1.
struct Twiddles {
    /// The root must pass is_root.
    Twiddles(Montgomery modulus, uint32_t root, uint32_t layers);

    std::vector<uint32_t> forward;  ///< root^brv(i)
    std::vector<uint32_t> inverse;  ///< root^-brv(i)
    std::vector<uint32_t> points;   ///< root^(2 brv(i) + 1), at which the transform evaluates.
    uint32_t scale;                 ///< 2^-layers, which ends the inverse transform.
};

/// Keeps the few tables that were made last.
class TwiddleCache {
public:
    /// Null if the root fails is_root. Valid until the next call.
    const Twiddles* find(Montgomery modulus, uint32_t root, uint32_t layers);

private:
    static constexpr size_t capacity = 8;

    struct Entry {
        uint32_t q;
        uint32_t root;
        uint32_t layers;
        Twiddles twiddles;
    };
    std::vector<Entry> entries_;
};

}  // namespace pqvp::arithmetic
