#include "vp/platform/firmware.h"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>

#include "vp/core/input.h"

namespace pqvp {
namespace {

/// With -Ttext at the start of RAM, the linker puts the file's own headers in the page before it.
uint32_t headers_before(const isa::Segment& segment, uint32_t base) {
    constexpr std::array<uint8_t, 4> magic{0x7F, 'E', 'L', 'F'};
    const bool headers =
        segment.bytes.size() >= magic.size() && std::equal(magic.begin(), magic.end(), segment.bytes.begin());
    return headers && base - segment.address <= 4096
               ? std::min<size_t>(base - segment.address, segment.bytes.size())
               : 0;
}

}  // namespace

Firmware::Firmware(const std::filesystem::path& path) : path(path) {
    const std::string file = read_file(path, 512);
    try {
        executable = isa::parse_elf(file);
    } catch (const isa::ElfError& error) {
        throw InputError(fmt::format("{}: {}", path.string(), error.what()));
    }
    std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const uint8_t*>(file.data()), file.size(), digest.data());
    sha256 = fmt::format("{:02x}", fmt::join(digest, ""));
}

void Firmware::load(GuestMemory memory) const {
    const auto outside = [&](const std::string& what) {
        return InputError(
            fmt::format("{}: {} is outside RAM, which runs from {:#010x} to {:#010x} (see ram.size)",
                        path.string(), what, memory.base, memory.base + memory.bytes.size() - 1));
    };
    for (const isa::Segment& segment : executable.segments) {
        const uint32_t skipped = headers_before(segment, memory.base);
        const std::span<uint8_t> place = memory.range(segment.address + skipped, segment.size - skipped);
        if (place.size() != segment.size - skipped) {
            throw outside(fmt::format("the segment of {} bytes at {:#010x}", segment.size, segment.address));
        }
        std::ranges::copy(std::span(segment.bytes).subspan(skipped), place.begin());
    }
    if (!memory.contains(executable.entry))
        throw outside(fmt::format("the entry point {:#010x}", executable.entry));
}

}  // namespace pqvp
