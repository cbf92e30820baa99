#include "models/keccak/sponge.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "models/keccak/sponge_costs.toml.h"

namespace pqvp::keccak {
namespace {

static_assert(std::endian::native == std::endian::little, "the state's bytes are those of the host's lanes");

constexpr uint32_t lane_bytes = sizeof(State::value_type);

uint32_t lanes_begun(uint32_t bytes) { return (bytes + lane_bytes - 1) / lane_bytes; }

void add(uint8_t* to, std::span<const uint8_t> from) {
    for (; from.size() >= lane_bytes; from = from.subspan(lane_bytes), to += lane_bytes) {
        uint64_t sum = 0;
        uint64_t lane = 0;
        std::memcpy(&sum, to, lane_bytes);
        std::memcpy(&lane, from.data(), lane_bytes);
        sum ^= lane;
        std::memcpy(to, &sum, lane_bytes);
    }
    for (const uint8_t byte : from) *to++ ^= byte;
}

}  // namespace

std::string_view SpongeTiming::costs() { return sponge_costs_toml; }

SpongeTiming::SpongeTiming(const Section& settings)
    : hash_start(settings.cycles("hash_start")),
      fill_sha3_256(settings.cycles("fill_sha3_256")),
      fill_sha3_512(settings.cycles("fill_sha3_512")),
      fill_shake128(settings.cycles("fill_shake128")),
      permutation(settings.cycles("permutation")),
      squeeze(settings.cycles("squeeze")) {}

void Sponge::clear() {
    state_ = {};
    progress = {};
}

// Loading a block overlaps the permutation before it, so only the first one shows.
Cycles Sponge::begin(const Function& function) {
    clear();
    progress.function = &function;
    return timing.*function.fill;
}

Cycles Sponge::absorb(std::span<const uint8_t> input) {
    Cycles cycles;
    while (!input.empty()) {
        const size_t piece = std::min<size_t>(input.size(), progress.room());
        add(&bytes()[progress.position], input.first(piece));
        input = input.subspan(piece);
        progress.position += piece;
        if (progress.position == progress.function->rate) cycles += next_block(timing.permutation);
    }
    return cycles;
}

// Output overlaps nothing.
Cycles Sponge::squeeze(std::span<uint8_t> output) {
    Cycles cycles;
    while (!output.empty()) {
        if (progress.position == progress.function->rate) cycles += next_block(timing.squeeze);
        const uint32_t first = progress.position;
        const size_t piece = std::min<size_t>(output.size(), progress.room());
        std::memcpy(output.data(), &bytes()[first], piece);
        output = output.subspan(piece);
        progress.position += piece;
        cycles += Cycles(lanes_begun(progress.position) - lanes_begun(first));
    }
    return cycles;
}

// The function's suffix and pad10*1, as bytes: table 6 of the standard.
Cycles Sponge::pad() {
    bytes()[progress.position] ^= progress.function->digest != 0 ? 0x06 : 0x1F;
    bytes()[progress.function->rate - 1] ^= 0x80;
    progress.squeezing = true;
    return next_block(timing.permutation);
}

Cycles Sponge::next_block(Cycles cost) {
    permute(state_);
    progress.position = 0;
    return cost;
}

}  // namespace pqvp::keccak
