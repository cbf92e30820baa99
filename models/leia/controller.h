// LEIA (Song, Tang, Chen and Zhang): the central controller of the paper's Fig. 3, which decodes a program
// and runs it on one core at a time.
#pragma once

#include "models/leia/gaussian_core.h"
#include "models/leia/hash_core.h"
#include "models/leia/memories.h"
#include "models/leia/ntt_core.h"
#include "models/leia/step.h"

namespace pqvp::leia {

class Controller {
public:
    static Specification specification();
    explicit Controller(const Section& settings, uint32_t pes = NttCore::chip_pes);

    /// Back to slot 0.
    void start(const Configuration& configuration);
    /// Runs the next slot. An instruction that faults has changed nothing.
    Step step();
    /// Runs a whole program at once, without a bus.
    std::vector<Step> run(const Configuration& configuration, const std::vector<Word>& program);
    void clear_registers() { ntt_core_.clear_registers(); }

    /// With `draw` as the program has left it.
    const Configuration& configuration() const { return configuration_; }
    const GaussianCore& gaussian_core() const { return gaussian_core_; }

    Memories memories;

private:
    // Each instruction fills in the step, or returns at the first check that does.
    void transfer(Step& step);
    void add_or_subtract(Step& step);
    void multiply(Step& step);
    void transform(Step& step);
    void sample(Step& step);
    void hash(Step& step);

    // The checks, which return false once they have put a fault in the step.
    bool check_ring(Step& step) const;
    bool check_multiplier(Step& step) const;
    bool check_root(Step& step);
    bool check_tree(Step& step);
    bool check_binomial(Step& step) const;
    bool check_operand(Step& step, bool in_message, uint32_t address, uint64_t words) const;

    std::span<uint32_t> memory(bool message) {
        return message ? std::span<uint32_t>(memories.message) : memories.data;
    }
    const Ring& ring() const { return configuration_.ring; }

    NttCore ntt_core_;
    GaussianCore gaussian_core_;
    HashCore sha256_;
    HashCore sha512_;
    Configuration configuration_;
    uint32_t next_slot_ = 0;
    bool tree_loaded_ = false;  ///< By this program.
};

}  // namespace pqvp::leia
