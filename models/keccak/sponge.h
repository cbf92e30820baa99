// SHA3 and SHAKE (FIPS 202) on the Keccak core of the Saber coprocessor, which does a round each cycle.
#pragma once

#include <span>
#include <string_view>

#include "models/keccak/permutation.h"
#include "vp/core/settings.h"

namespace pqvp::keccak {

/// The entries of sponge_costs.toml. A model that holds a sponge declares that text among its costs.
struct SpongeTiming {
    static std::string_view costs();
    explicit SpongeTiming(const Section& settings);

    Cycles hash_start;  ///< The sponge's owner spends this, once for each command.
    Cycles fill_sha3_256;
    Cycles fill_sha3_512;
    Cycles fill_shake128;
    Cycles permutation;
    Cycles squeeze;
};

struct Function {
    std::string_view name;
    uint32_t rate;    ///< In bytes.
    uint32_t digest;  ///< In bytes; 0 for a SHAKE, which has no fixed length.
    Cycles SpongeTiming::* fill;
    bool in_rtl;  ///< If not, `fill` is that of the function with the next rate that is no smaller.
};

inline constexpr std::array<Function, 6> functions{{
    {"SHA3-256", 136, 32, &SpongeTiming::fill_sha3_256, true},
    {"SHA3-512", 72, 64, &SpongeTiming::fill_sha3_512, true},
    {"SHAKE128", 168, 0, &SpongeTiming::fill_shake128, true},
    {"SHAKE256", 136, 0, &SpongeTiming::fill_sha3_256, false},
    {"SHA3-224", 144, 28, &SpongeTiming::fill_shake128, false},
    {"SHA3-384", 104, 48, &SpongeTiming::fill_sha3_256, false},
}};

/// Where a hash has got to. With the state, it is all that there is to save.
struct Progress {
    const Function* function = nullptr;  ///< Null if there is no hash.
    bool squeezing = false;
    uint32_t position = 0;  ///< Bytes of the block that have been absorbed, or squeezed.

    /// A full block is absorbed at once, but the next is squeezed only when it is needed.
    bool is_possible() const { return function && position < function->rate + (squeezing ? 1 : 0); }
    /// The bytes up to the next end of a block.
    uint32_t room() const { return function->rate - position % function->rate; }
};

/// Each step returns the cycles that it takes if data comes and goes at a lane a cycle. Their sum does not
/// depend on how a hash is divided into steps.
class Sponge {
public:
    explicit Sponge(const Section& settings) : timing(settings) {}

    Cycles begin(const Function& function);
    Cycles absorb(std::span<const uint8_t> input);
    /// Once, between the last input and the first output.
    Cycles pad();
    Cycles squeeze(std::span<uint8_t> output);
    void clear();

    /// The 200 bytes of the state, in the standard's order.
    std::span<uint8_t> bytes() { return {reinterpret_cast<uint8_t*>(state_.data()), sizeof state_}; }

    const SpongeTiming timing;
    Progress progress;

private:
    Cycles next_block(Cycles cost);

    State state_{};
};

}  // namespace pqvp::keccak
