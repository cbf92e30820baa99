#include "models/leia/ntt_core.h"

namespace pqvp::leia {
namespace {

/// One transform, whose stages differ in how far apart the words of a butterfly lie.
struct Transform {
    /// Between vectors, through data memory.
    Cycles vector_stage(Cycles vector_butterfly) const {
        Cycles cycles;
        each_layer(polynomial.size() / 2, vector_words, [&](size_t half) {
            pes.layer(direction, twiddles, polynomial, 0, polynomial.size(), half);
            cycles += vector_butterfly * (ring.degree() / vector_words / 2);
        });
        return cycles;
    }
    /// Between PEs, through the routers.
    Cycles routed_stage(size_t first) const {
        return within_vector(first, ring.vector_length() / 2, NttCore::scratchpad_words);
    }
    /// Within each scratchpad.
    Cycles local_stage(size_t first) const {
        return within_vector(first, NttCore::scratchpad_words / 2, ring.paired ? 2 : 1);
    }

    Cycles within_vector(size_t first, size_t widest, size_t narrowest) const {
        Cycles cycles;
        each_layer(widest, narrowest, [&](size_t half) {
            cycles += pes.layer(direction, twiddles, polynomial, first, ring.vector_length(), half);
        });
        return cycles;
    }
    void each_layer(size_t widest, size_t narrowest, const auto& action) const {
        if (direction == Direction::forward) {
            for (size_t half = widest; half >= narrowest; half /= 2) action(half);
        } else {
            for (size_t half = narrowest; half <= widest; half *= 2) action(half);
        }
    }

    const ProcessingElements& pes;
    const Ring& ring;
    const Twiddles& twiddles;
    Direction direction;
    Result polynomial;
};

}  // namespace

NttCore::NttCore(const Section& settings, uint32_t pes)
    : pes_(settings, pes),
      vector_transfer_(settings.cycles("vector_transfer")),
      vector_butterfly_(settings.cycles("vector_butterfly")) {}

void NttCore::configure(const Ring& ring) {
    ring_ = ring;
    if (ring.modulus == pes_.modulus()) return;
    pes_.set_modulus(ring.modulus);
    clear_registers();
}

Cycles NttCore::transfer() const {
    return Cycles((vector_transfer_.count() * ring_.vector_length() + vector_words - 1) / vector_words);
}

Cycles NttCore::load(uint32_t d, Operand words, bool centred) {
    pes_.take_in(words, centred, vector(d));
    return transfer();
}

Cycles NttCore::store(uint32_t a, Result words, bool centred) {
    pes_.give_out(vector(a), centred, words);
    return transfer();
}

Cycles NttCore::take_samples(uint32_t d, Operand samples) {
    pes_.take_in(samples, true, vector(d));
    return pes_.pass();
}

Cycles NttCore::multiply(uint32_t d, uint32_t a, uint32_t b) {
    return ring_.paired ? pes_.multiply_pairs(vector(a), vector(b), *twiddles(), vector(d))
                        : pes_.multiply(vector(a), vector(b), vector(d));
}

Cycles NttCore::transform_memory(Direction direction, Result polynomial) {
    pes_.take_in(polynomial, false, polynomial);
    const Cycles cycles = transform(direction, polynomial);
    pes_.give_out(polynomial, false, polynomial);
    clear_registers();
    return cycles;
}

Cycles NttCore::transform(Direction direction, Result polynomial) {
    const Transform stages{pes_, ring_, *twiddles(), direction, polynomial};
    const size_t length = ring_.vector_length();
    Cycles cycles;
    if (direction == Direction::forward) cycles += stages.vector_stage(vector_butterfly_);
    for (size_t first = 0; first < polynomial.size(); first += length) {
        if (direction == Direction::forward) {
            cycles += stages.routed_stage(first);
            cycles += stages.local_stage(first);
        } else {
            cycles += stages.local_stage(first);
            cycles += stages.routed_stage(first);
            cycles += pes_.rescale(stages.twiddles, polynomial.subspan(first, length));
        }
    }
    if (direction == Direction::inverse) cycles += stages.vector_stage(vector_butterfly_);
    return cycles;
}

}  // namespace pqvp::leia
