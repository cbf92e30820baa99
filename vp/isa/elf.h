// Reads an RV32 executable: what to load, where to start, and its symbols.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pqvp::isa {

/// Says what is wrong with the file, as a phrase that reads well after its name and a colon.
struct ElfError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Segment {
    uint32_t address;            ///< Physical.
    uint32_t size;               ///< In memory: never zero, at least bytes.size(), and it does not wrap.
    std::vector<uint8_t> bytes;  ///< The rest is zero.
};

struct Symbol {
    std::string name;
    uint32_t address;
    uint32_t size;
};

struct Executable {
    uint32_t entry = 0;
    std::vector<Segment> segments;
    std::vector<Symbol> functions;  ///< By address. A code label with no size reaches to the next one.
    std::vector<Symbol> objects;    ///< Every other named symbol.

    const Symbol* function_at(uint32_t address) const;
    std::optional<uint32_t> address_of(std::string_view name) const;
};

Executable parse_elf(std::span<const char> file);

}  // namespace pqvp::isa
