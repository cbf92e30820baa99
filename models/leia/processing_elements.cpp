#include "models/leia/processing_elements.h"

#include "models/arithmetic/butterflies.h"
#include "models/leia/configuration.h"

namespace pqvp::leia {

ProcessingElements::ProcessingElements(const Section& settings, uint32_t count)
    : pass_(Cycles(vector_words / (2 * count)) + settings.cycles("pipeline")),
      paired_passes_(settings.cost("paired_passes").value),
      rescale_passes_(settings.cost("rescale_passes").value) {}

void ProcessingElements::set_modulus(uint32_t q) {
    q_ = q;
    if (q % 2 && q > 1) multiplier_ = arithmetic::Montgomery(q);
}

void ProcessingElements::take_in(Operand words, bool centred, Result out) const {
    if (q_ % 2) return arithmetic::to_form(multiplier_, words, centred, out);
    for (size_t i = 0; i < out.size(); ++i) {
        const bool negative = centred && words[i] >> 31;
        out[i] = negative ? q_ - 1 - ~words[i] % q_ : words[i] % q_;
    }
}

void ProcessingElements::give_out(Operand vector, bool centred, Result out) const {
    if (q_ % 2) {
        arithmetic::from_form(multiplier_, vector, out);
    } else {
        std::ranges::copy(vector, out.begin());
    }
    if (centred) arithmetic::centre(q_, out);
}

Cycles ProcessingElements::add(Operand a, Operand b, Result out) const {
    arithmetic::add(q_, a, b, out);
    return pass_;
}

Cycles ProcessingElements::subtract(Operand a, Operand b, Result out) const {
    arithmetic::subtract(q_, a, b, out);
    return pass_;
}

Cycles ProcessingElements::multiply(Operand a, Operand b, Result out) const {
    arithmetic::multiply(multiplier_, a, b, out);
    return pass_;
}

Cycles ProcessingElements::multiply_pairs(Operand a, Operand b, const Twiddles& twiddles, Result out) const {
    arithmetic::multiply_pairs(multiplier_, a, b, twiddles.points, out);
    return pass_ * paired_passes_;
}

Cycles ProcessingElements::layer(Direction direction, const Twiddles& twiddles, Result polynomial,
                                 size_t first, size_t count, size_t half) const {
    const Result words = polynomial.subspan(first, count);
    const size_t twiddle = (polynomial.size() + first) / (2 * half);
    if (direction == Direction::forward) {
        arithmetic::cooley_tukey_layer(multiplier_, words, half, &twiddles.forward[twiddle]);
    } else {
        arithmetic::gentleman_sande_layer(multiplier_, words, half, &twiddles.inverse[twiddle]);
    }
    return pass_;
}

Cycles ProcessingElements::rescale(const Twiddles& twiddles, Result vector) const {
    arithmetic::scale(multiplier_, twiddles.scale, vector, vector);
    return pass_ * rescale_passes_;
}

}  // namespace pqvp::leia
