// The four counts of an Activity in one word, so that an engine accounts for a block with one addition.
#pragma once

#include <cstdint>

#include "vp/isa/hart.h"

namespace pqvp::isa {

/// Sixteen bits a count, from the bottom: instructions, cycles, fetched parcels, memory accesses. Sums and
/// differences wrap, so a count may be negative on the way to a result that is not.
struct Tally {
    /// An engine stops to unpack its tally after this many cycles. The last instruction may add 1000, and
    /// each cycle at most two parcels, which still fits. With a block's cost added it stays below 2^15, so it
    /// may be compared as a signed number.
    static constexpr uint32_t max_cycles = 25'000;

    uint64_t bits;

    static constexpr Tally of(uint64_t instructions, uint64_t cycles, uint64_t parcels, uint64_t accesses) {
        return {instructions + (cycles << 16) + (parcels << 32) + (accesses << 48)};
    }
    static constexpr Tally of_cycles(uint64_t cycles) { return of(0, cycles, 0, 0); }

    constexpr uint32_t cycles() const { return low_half() >> 16; }
    /// Compares as the cycles do.
    constexpr uint32_t low_half() const { return static_cast<uint32_t>(bits); }
    constexpr Activity unpack() const { return {bits & 0xffff, cycles(), (bits >> 32) & 0xffff, bits >> 48}; }

    constexpr Tally operator+(Tally other) const { return {bits + other.bits}; }
    constexpr Tally operator-(Tally other) const { return {bits - other.bits}; }
};

constexpr void accumulate(Activity& sum, const Activity& part, uint64_t times = 1) {
    sum.instructions += part.instructions * times;
    sum.cycles += part.cycles * times;
    sum.fetched_parcels += part.fetched_parcels * times;
    sum.memory_accesses += part.memory_accesses * times;
}

}  // namespace pqvp::isa
