// The exit and console commands of HTIF, which a program leaves in the 64 bits at its `tohost` symbol.
#pragma once

#include "vp/core/console.h"
#include "vp/core/guest_memory.h"
#include "vp/core/node.h"
#include "vp/core/processor.h"

namespace pqvp {

class ToHost {
public:
    ToHost(Node& node, Processor& processor, Console& console, GuestMemory memory, uint32_t address);

    /// Call on each store to memory. A command is read a little after its first half, since RV32 writes it in
    /// two.
    void notice_store(uint32_t address, Time read_at) {
        if (address - address_ < 8 && !timer_.pending()) timer_.start(read_at);
    }

private:
    void obey();

    Node& node_;
    Processor& processor_;
    Console& console_;
    GuestMemory memory_;
    uint32_t address_;
    Timer timer_;
};

}  // namespace pqvp
