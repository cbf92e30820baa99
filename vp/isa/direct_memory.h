// The memory that a hart reaches without a System call.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "vp/isa/hart.h"

namespace pqvp::isa {

static_assert(std::endian::native == std::endian::little, "guest words are copied as host words");

/// The addresses from `begin` up to, and without, `end`.
struct Range {
    uint64_t begin = 0;
    uint64_t end = 0;

    bool empty() const { return end <= begin; }
    bool contains(uint64_t address, uint32_t bytes) const {
        return address >= begin && address + bytes <= end;
    }
    bool overlaps(uint64_t address, uint32_t bytes) const { return address < end && address + bytes > begin; }
    bool operator==(const Range&) const = default;
};

/// What the engines need to tell an ordinary access from one for the Stepper.
struct MemoryView {
    uint8_t* data = nullptr;  ///< Holds the byte at range.begin.
    Range range;
    Range watched;  ///< Covers every watched byte.

    uint8_t* at(uint32_t address) const { return data + (address - range.begin); }
    bool operator==(const MemoryView&) const = default;
};

/// Reads 1 to 4 bytes with loads of their own size; a copy into a zeroed word would stall the host.
inline uint32_t read_bytes(const uint8_t* from, uint32_t bytes) {
    uint32_t word = 0;
    uint16_t half = 0;
    switch (bytes) {
        case 1: return *from;
        case 4: std::memcpy(&word, from, sizeof word); return word;
        default: std::memcpy(&half, from, sizeof half); return bytes == 2 ? half : half | from[2] << 16;
    }
}

class DirectMemory {
public:
    void grant(uint32_t base, std::span<uint8_t> memory);
    void watch_stores(uint32_t address, uint32_t bytes);

    const MemoryView& view() const { return view_; }
    bool can_load(uint32_t address, uint32_t bytes) const { return view_.range.contains(address, bytes); }
    bool can_store(uint32_t address, uint32_t bytes) const {
        return can_load(address, bytes) && !is_watched(address, bytes);
    }
    /// Reads a parcel of code from here, or else from the system.
    std::optional<uint16_t> fetch(uint32_t address, System& system) const;

private:
    bool is_watched(uint32_t address, uint32_t bytes) const;

    MemoryView view_;
    std::vector<Range> watches_;
};

}  // namespace pqvp::isa
