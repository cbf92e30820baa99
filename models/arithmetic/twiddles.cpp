#include "models/arithmetic/twiddles.h"

namespace pqvp::arithmetic {
namespace {

std::vector<uint32_t> powers_in_bit_reversed_order(Montgomery modulus, uint32_t base, uint32_t layers) {
    std::vector<uint32_t> powers(1U << layers, modulus.to_form(1));
    for (uint32_t known = 1; known < powers.size(); known *= 2) {
        const uint32_t factor = modulus.power(base, powers.size() / 2 / known);
        for (uint32_t i = 0; i < known; ++i) powers[known + i] = modulus.multiply(powers[i], factor);
    }
    return powers;
}

}  // namespace

bool is_root(Montgomery modulus, uint32_t root, uint32_t layers) {
    return modulus.from_form(modulus.power(modulus.to_form(root), 1U << layers)) == modulus.q() - 1;
}

bool may_have_root(uint32_t q, uint32_t layers) { return q % (2U << layers) == 1; }

std::optional<uint32_t> find_root(Montgomery modulus, uint32_t layers) {
    if (!may_have_root(modulus.q(), layers)) return std::nullopt;
    // For a prime, any base that is not a square will do, and half of all bases are not.
    for (uint32_t base = 2; base < 128; ++base) {
        const uint32_t root =
            modulus.from_form(modulus.power(modulus.to_form(base), modulus.q() / (2U << layers)));
        if (is_root(modulus, root, layers)) return root;
    }
    return std::nullopt;
}

Twiddles::Twiddles(Montgomery modulus, uint32_t root, uint32_t layers)
    : forward(powers_in_bit_reversed_order(modulus, modulus.to_form(root), layers)),
      inverse(powers_in_bit_reversed_order(modulus, modulus.power(modulus.to_form(root), (2U << layers) - 1),
                                           layers)),
      points(forward),
      scale(modulus.power(modulus.to_form(modulus.q() / 2 + 1), layers)) {
    for (uint32_t& point : points)
        point = modulus.multiply(modulus.multiply(point, point), modulus.to_form(root));
}

const Twiddles* TwiddleCache::find(Montgomery modulus, uint32_t root, uint32_t layers) {
    for (const Entry& entry : entries_) {
        if (entry.q == modulus.q() && entry.root == root && entry.layers == layers) return &entry.twiddles;
    }
    if (!is_root(modulus, root, layers)) return nullptr;
    if (entries_.size() == capacity) entries_.erase(entries_.begin());
    entries_.push_back({modulus.q(), root, layers, Twiddles(modulus, root, layers)});
    return &entries_.back().twiddles;
}

}  // namespace pqvp::arithmetic
