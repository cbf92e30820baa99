// What the units share: the memory, the parameter set and their timing.
#pragma once

#include "models/keccak/sponge.h"
#include "models/saber/data_memory.h"
#include "models/saber/instruction.h"
#include "vp/core/settings.h"

namespace pqvp::saber {

struct Scheme {
    uint32_t rank;            ///< l
    uint32_t binomial_bits;   ///< mu
    uint32_t message_bits;    ///< epsilon_T, the width of c_m
    uint32_t max_hash_bytes;  ///< An operand's offsets have 9 bits; FireSaber's matrix needs a tenth.
};

/// By the `mode` register. Only the first is in the public RTL.
inline constexpr std::array<Scheme, 3> schemes{{{3, 8, 4, 4096}, {2, 10, 3, 4096}, {4, 6, 6, 8192}}};

inline constexpr uint32_t q_bits = 13;
inline constexpr uint32_t p_bits = 10;
/// A secret coefficient is a sign bit above a 3-bit magnitude.
inline constexpr uint32_t secret_bits = 4;
inline constexpr uint32_t secret_sign = 8;
/// The multiplier's results, and its 10-bit operands, have a 16-bit field each.
inline constexpr uint32_t wide_bits = 16;

/// The entries of costs.toml that count cycles.
struct CycleCosts {
    explicit CycleCosts(const Section& settings) : settings_(settings) {}

private:
    Section settings_;

public:
    Cycles issue = settings_.cycles("issue");
    Cycles idle_word = settings_.cycles("idle_word");
    Cycles secret_load = settings_.cycles("secret_load");
    Cycles sample_start = settings_.cycles("sample_start");
    Cycles sample_group = settings_.cycles("sample_group");
    Cycles packer_start = settings_.cycles("packer_start");
    Cycles repack_group = settings_.cycles("repack_group");
    Cycles add_pack_group = settings_.cycles("add_pack_group");
    Cycles add_pack_message_word = settings_.cycles("add_pack_message_word");
    Cycles unpack_group = settings_.cycles("unpack_group");
    Cycles copy_start = settings_.cycles("copy_start");
    Cycles verify_start = settings_.cycles("verify_start");
};

struct Datapath {
    CycleCosts timing;
    keccak::Sponge sponge;
    uint32_t multipliers;
    Scheme scheme = schemes[0];
    DataMemory memory;
    Word lengths;        ///< The last LEN word.
    bool equal = false;  ///< Set by VERIFY.
};

// The units. Each reads all of its sources, writes its result, and returns the cycles for which it was busy.

// keccak.cpp
Cycles hash(Datapath& datapath, Word word);
/// Whether the Keccak unit can work with the lengths that are loaded.
bool can_hash(const Datapath& datapath, Opcode opcode);
// sampler.cpp
Cycles sample(Datapath& datapath, Word word);
// multiplier.cpp
Cycles multiply(Datapath& datapath, Word word);
// packers.cpp
Cycles add_round(Datapath& datapath, Word word);
Cycles add_pack(Datapath& datapath, Word word);
Cycles bs2polvecp(Datapath& datapath, Word word);
Cycles unpack(Datapath& datapath, Word word);
// movers.cpp
Cycles copy(Datapath& datapath, Word word);
Cycles verify(Datapath& datapath, Word word);
bool can_verify(const Datapath& datapath);
Cycles cmov(Datapath& datapath, Word word);

}  // namespace pqvp::saber
