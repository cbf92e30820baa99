#include "vp/cpu/tohost.h"

#include <fmt/core.h>

namespace pqvp {

ToHost::ToHost(Node& node, Processor& processor, Console& console, GuestMemory memory, uint32_t address)
    : node_(node),
      processor_(processor),
      console_(console),
      memory_(memory),
      address_(address),
      timer_(node.timeline, [this] { obey(); }) {}

void ToHost::obey() {
    constexpr uint32_t put_character = 0x0101'0000;  // Device 1, command 1.
    const uint32_t low = memory_.word(address_).value_or(0);
    const uint32_t high = memory_.word(address_ + 4).value_or(0);
    if (high == put_character) {
        console_.put(low);
        std::ranges::fill(memory_.range(address_, 8), 0);
    } else if (high == 0 && low % 2 == 1) {
        processor_.exit(low / 2);
    } else if (high != 0 || low != 0) {
        node_.report(Severity::error, kernel_now(), "cpu",
                     fmt::format("tohost holds {:#010x}{:08x}; only its exit and console commands are served",
                                 high, low));
        processor_.exit(1);
    }
}

}  // namespace pqvp
