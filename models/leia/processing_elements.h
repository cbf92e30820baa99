// The PEs of the paper's Fig. 4(b), in lockstep. Each has two Montgomery multipliers and four modular adders,
// and works on two words a cycle. The chip's timings leave a layer no faster than any other pass, although
// the multipliers could do it in half the time.
#pragma once

#include "models/arithmetic/twiddles.h"
#include "models/arithmetic/vectors.h"
#include "vp/core/settings.h"

namespace pqvp::leia {

using arithmetic::Operand;
using arithmetic::Result;
using arithmetic::Twiddles;

enum class Direction { forward, inverse };

/// Under an odd modulus the scratchpads hold Montgomery forms. An even one has none: they then hold plain
/// residues, and nothing that multiplies may be called.
class ProcessingElements {
public:
    ProcessingElements(const Section& settings, uint32_t count);

    void set_modulus(uint32_t q);
    uint32_t modulus() const { return q_; }
    arithmetic::Montgomery multiplier() const { return multiplier_; }

    // What happens to words on their way to and from the scratchpads, at no cost in cycles.
    void take_in(Operand words, bool centred, Result out) const;
    void give_out(Operand vector, bool centred, Result out) const;

    /// Any vector takes as long as one of 256 words.
    Cycles pass() const { return pass_; }
    Cycles add(Operand a, Operand b, Result out) const;
    Cycles subtract(Operand a, Operand b, Result out) const;
    Cycles multiply(Operand a, Operand b, Result out) const;
    Cycles multiply_pairs(Operand a, Operand b, const Twiddles& twiddles, Result out) const;
    /// The butterflies between words that are `half` apart, in `count` words of a polynomial from `first`.
    Cycles layer(Direction direction, const Twiddles& twiddles, Result polynomial, size_t first, size_t count,
                 size_t half) const;
    /// Ends an inverse transform.
    Cycles rescale(const Twiddles& twiddles, Result vector) const;

private:
    Cycles pass_;
    int64_t paired_passes_;
    int64_t rescale_passes_;
    uint32_t q_ = 0;
    arithmetic::Montgomery multiplier_{3};
};

}  // namespace pqvp::leia
