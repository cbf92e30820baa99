// The Keccak engine's controller: it takes a command through the block buffer and the sponge.
#pragma once

#include "models/keccak/sponge.h"
#include "registers/keccak.h"

namespace pqvp::keccak {

using regs::keccak::Fault;

std::string_view describe(Fault fault);

/// The function with this number in the registers, or null.
const Function* function_at(uint32_t number);

struct Command {
    bool begin = false;
    const Function* function = nullptr;  ///< With `begin`.
    bool buffered = false;
    uint32_t source = 0;
    uint32_t input_length = 0;
    uint32_t destination = 0;
    uint32_t output_length = 0;
};

/// Memory and time, as a command meets them.
class Surroundings {
public:
    virtual ~Surroundings() = default;
    virtual Fault read(uint32_t address, std::span<uint8_t> data) = 0;
    virtual Fault write(uint32_t address, std::span<uint8_t> data) = 0;
    /// Waits until the core is free, and returns as it takes this work on.
    virtual void occupy_core(Cycles cycles) = 0;
    virtual void await_core() = 0;
};

class Engine {
public:
    static Specification specification();
    explicit Engine(const Section& settings) : sponge(settings) {}

    /// Returns when the core is idle again. After a fault the hash cannot go on, so the engine is cleared.
    Fault execute(const Command& command, Surroundings& around);
    void clear();

    Sponge sponge;
    std::array<uint8_t, regs::keccak::buffer.bytes> buffer{};

private:
    Fault objection_to(const Command& command) const;
    Fault stream(const Command& command, Surroundings& around);
    std::span<uint8_t> next_piece(const Command& command, uint32_t bytes_left);
};

}  // namespace pqvp::keccak
