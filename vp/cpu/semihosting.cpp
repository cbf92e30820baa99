#include "vp/cpu/semihosting.h"

namespace pqvp {
namespace {

// From "Semihosting for AArch32 and AArch64", whose calls RISC-V adopts.
enum Operation : uint32_t {
    sys_open = 0x01,
    sys_close = 0x02,
    sys_writec = 0x03,
    sys_write0 = 0x04,
    sys_write = 0x05,
    sys_read = 0x06,
    sys_istty = 0x09,
    sys_flen = 0x0C,
    sys_exit = 0x18,
    sys_exit_extended = 0x20,
};
constexpr uint32_t application_exit = 0x20026;
constexpr uint32_t failure = UINT32_MAX;

/// A C library passes on the exit status only if this pseudo-file's bit 0 promises SYS_EXIT_EXTENDED.
constexpr std::string_view features = "SHFB\x01";
/// Handles 0 to 2 are the console too, for programs that never open it.
constexpr uint32_t console_handle = 1;
constexpr uint32_t features_handle = 3;

}  // namespace

Semihosting::Result Semihosting::call(uint32_t operation, uint32_t argument) {
    bytes_read_ = 0;
    const uint32_t a0 = dispatch(operation, argument);
    return {a0, bytes_read_};
}

uint32_t Semihosting::dispatch(uint32_t operation, uint32_t argument) {
    const auto field = [&](uint32_t index) { return memory_.word(argument + 4 * index).value_or(failure); };
    switch (operation) {
        case sys_open: return open(field(0));
        case sys_close: return field(0) <= features_handle ? 0 : failure;
        case sys_writec: return write(console_handle, argument, 1);
        case sys_write0: return write_text(argument);
        case sys_write: return write(field(0), field(1), field(2));
        case sys_read: return read(field(0), field(1), field(2));
        case sys_istty: return field(0) < features_handle ? 1 : 0;
        case sys_flen: return field(0) == features_handle ? features.size() : failure;
        case sys_exit: processor_.exit(argument == application_exit ? 0 : 1); return 0;
        case sys_exit_extended: processor_.exit(field(0) == application_exit ? field(1) : 1); return 0;
        default: return failure;
    }
}

uint32_t Semihosting::open(uint32_t name_address) {
    const std::optional<std::string> name = memory_.text(name_address, 32);
    if (name == ":tt") return console_handle;
    if (name != ":semihosting-features") return failure;
    features_read_ = 0;
    return features_handle;
}

uint32_t Semihosting::write_text(uint32_t address) {
    if (!memory_.contains(address)) return failure;
    const std::span<uint8_t> rest = memory_.bytes.subspan(address - memory_.base);
    return write(console_handle, address, std::ranges::find(rest, 0) - rest.begin());
}

// These two return how many bytes they did not move.

uint32_t Semihosting::write(uint32_t handle, uint32_t address, uint32_t length) {
    const std::span<uint8_t> bytes = memory_.range(address, length);
    if (handle >= features_handle || bytes.empty()) return length;
    console_.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    bytes_read_ = length;
    return 0;
}

uint32_t Semihosting::read(uint32_t handle, uint32_t address, uint32_t length) {
    const std::span<uint8_t> bytes = memory_.range(address, length);
    if (handle != features_handle) return length;
    const std::string_view part = features.substr(features_read_, bytes.size());
    std::ranges::copy(part, bytes.begin());
    features_read_ += part.size();
    return length - part.size();
}

}  // namespace pqvp
