// The NTT-optimised datapath of the paper's Fig. 4(a): the scratchpads as two vector registers, and a
// transform's three stages.
#pragma once

#include "models/leia/configuration.h"
#include "models/leia/processing_elements.h"
#include "vp/core/settings.h"

namespace pqvp::leia {

/// Each operation returns its cycles. The controller has checked the ring and the operands.
class NttCore {
public:
    static constexpr uint32_t chip_pes = 8;
    static constexpr uint32_t scratchpad_words = 64;

    NttCore(const Section& settings, uint32_t pes);

    /// A new modulus zeroes the registers.
    void configure(const Ring& ring);
    void clear_registers() { registers_ = {}; }
    /// Null if the ring's root is not the one that its transforms need.
    const Twiddles* twiddles() { return twiddles_.find(pes_.multiplier(), ring_.root, ring_.layers()); }

    Cycles load(uint32_t d, Operand words, bool centred);
    Cycles store(uint32_t a, Result words, bool centred);
    /// The samples are signed.
    Cycles take_samples(uint32_t d, Operand samples);
    Cycles add(uint32_t d, uint32_t a, uint32_t b) { return pes_.add(vector(a), vector(b), vector(d)); }
    Cycles subtract(uint32_t d, uint32_t a, uint32_t b) {
        return pes_.subtract(vector(a), vector(b), vector(d));
    }
    Cycles multiply(uint32_t d, uint32_t a, uint32_t b);
    Cycles transform_register(Direction direction, uint32_t d) { return transform(direction, vector(d)); }
    /// For a polynomial of several vectors, which pass through both registers.
    Cycles transform_memory(Direction direction, Result polynomial);

private:
    Result vector(uint32_t index) { return std::span(registers_[index]).first(ring_.vector_length()); }
    Cycles transform(Direction direction, Result polynomial);
    Cycles transfer() const;

    ProcessingElements pes_;
    Cycles vector_transfer_;
    Cycles vector_butterfly_;
    Ring ring_;
    arithmetic::TwiddleCache twiddles_;
    std::array<std::array<uint32_t, vector_words>, chip_pes * scratchpad_words / vector_words> registers_{};
};

}  // namespace pqvp::leia
