// The simulator's own view of a node's RAM, for loading and for reading what firmware points at. It costs
// nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace pqvp {

struct GuestMemory {
    uint32_t base;
    std::span<uint8_t> bytes;

    bool contains(uint32_t address) const { return address - base < bytes.size(); }

    /// Empty unless all of the range is in RAM.
    std::span<uint8_t> range(uint32_t address, size_t size) const {
        if (!contains(address) || size > bytes.size() - (address - base)) return {};
        return bytes.subspan(address - base, size);
    }

    std::optional<uint32_t> word(uint32_t address) const {
        const std::span<uint8_t> four = range(address, 4);
        if (four.empty()) return std::nullopt;
        return four[0] | four[1] << 8 | four[2] << 16 | uint32_t{four[3]} << 24;
    }

    /// A text that a zero ends within `max_length` bytes.
    std::optional<std::string> text(uint32_t address, size_t max_length) const {
        if (!contains(address)) return std::nullopt;
        const auto reach = range(address, std::min(max_length + 1, bytes.size() - (address - base)));
        const auto end = std::ranges::find(reach, 0);
        if (end == reach.end()) return std::nullopt;
        return std::string(reach.begin(), end);
    }
};

}  // namespace pqvp
