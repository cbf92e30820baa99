// The console and exit calls of RISC-V semihosting. Every call that would reach a host file fails.
#pragma once

#include "vp/core/console.h"
#include "vp/core/guest_memory.h"
#include "vp/core/processor.h"

namespace pqvp {

class Semihosting {
public:
    Semihosting(Processor& processor, Console& console, GuestMemory memory)
        : processor_(processor), console_(console), memory_(memory) {}

    struct Result {
        uint32_t a0;
        uint64_t bytes_read;  ///< Of the guest's memory.
    };

    /// Takes a0 and a1.
    Result call(uint32_t operation, uint32_t argument);

private:
    uint32_t dispatch(uint32_t operation, uint32_t argument);
    uint32_t write_text(uint32_t address);
    uint32_t open(uint32_t name_address);
    uint32_t write(uint32_t handle, uint32_t address, uint32_t length);
    uint32_t read(uint32_t handle, uint32_t address, uint32_t length);

    Processor& processor_;
    Console& console_;
    GuestMemory memory_;
    size_t features_read_ = 0;
    uint64_t bytes_read_ = 0;
};

}  // namespace pqvp
