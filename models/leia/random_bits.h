// The bits of one Gaussian DGREAD. Sample i reads word i of keystream 0, then of keystream 1 and so on, each
// from its top bit down, so no sample depends on another's length, or on which module takes it.
#pragma once

#include "models/leia/chacha20.h"
#include "models/leia/ddg_tree.h"

namespace pqvp::leia {

class RandomBits {
public:
    RandomBits(ChaCha20& source, const Key& key, uint32_t draw) : source_(source), key_(key), draw_(draw) {}

    void begin_sample(uint32_t sample) {
        sample_ = sample;
        stream_ = 0;
        pending_bits_ = 0;
    }
    /// Up to 31 bits, the first of them highest.
    uint32_t take(uint32_t count) {
        if (pending_bits_ < count) {
            pending_ = pending_ << 32 | next_word();
            pending_bits_ += 32;
        }
        pending_bits_ -= count;
        return pending_ >> pending_bits_ & ((1U << count) - 1);
    }

private:
    uint32_t next_word() {
        // Hardly any walk outlasts its first word, so the later keystreams are made only on demand.
        if (stream_ == streams_made_) source_.keystream(key_, draw_, stream_, streams_[streams_made_++]);
        return streams_[stream_++][sample_];
    }

    ChaCha20& source_;
    const Key& key_;
    uint32_t draw_;
    uint32_t sample_ = 0;
    uint32_t stream_ = 0;
    uint32_t streams_made_ = 0;
    uint64_t pending_ = 0;
    uint32_t pending_bits_ = 0;
    /// Enough for the sign and every level.
    std::array<std::array<uint32_t, vector_words>, DdgTree::max_levels / 32 + 1> streams_;
};

}  // namespace pqvp::leia
