#include "vp/isa/direct_memory.h"

#include <algorithm>

namespace pqvp::isa {

void DirectMemory::grant(uint32_t base, std::span<uint8_t> memory) {
    view_.data = memory.data();
    view_.range = {base, std::min(uint64_t{base} + memory.size(), uint64_t{1} << 32)};
}

void DirectMemory::watch_stores(uint32_t address, uint32_t bytes) {
    if (bytes == 0) return;
    const Range watch{address, uint64_t{address} + bytes};
    Range& hull = view_.watched;
    hull = watches_.empty() ? watch : Range{std::min(hull.begin, watch.begin), std::max(hull.end, watch.end)};
    watches_.push_back(watch);
}

bool DirectMemory::is_watched(uint32_t address, uint32_t bytes) const {
    return std::ranges::any_of(watches_, [=](const Range& watch) { return watch.overlaps(address, bytes); });
}

std::optional<uint16_t> DirectMemory::fetch(uint32_t address, System& system) const {
    if (!can_load(address, 2)) return system.fetch(address);
    return read_bytes(view_.at(address), 2);
}

}  // namespace pqvp::isa
