#include "models/keccak/engine.h"

#include <algorithm>
#include <utility>

#include "models/keccak/costs.toml.h"
#include "vp/core/clock.h"

namespace pqvp::keccak {

static_assert(std::ranges::max(functions, {}, &Function::rate).rate == regs::keccak::buffer.bytes);

std::string_view describe(Fault fault) {
    switch (fault) {
        case Fault::none: break;
        case Fault::bus_error: return "it met a bus error";
        case Fault::aborted: return "it was aborted";
        case Fault::no_such_function: return "there is no such function";
        case Fault::no_hash: return "it does not begin a hash, and `progress` describes none";
        case Fault::input_after_output: return "it has input for a hash that has given output";
        case Fault::buffer_overrun: return "it is buffered, and longer than the buffer";
    }
    return "nothing is wrong";
}

const Function* function_at(uint32_t number) {
    return number < functions.size() ? &functions[number] : nullptr;
}

Specification Engine::specification() {
    return {"keccak", {Clock::parameter("250 MHz")}, {SpongeTiming::costs(), costs_toml}};
}

void Engine::clear() {
    sponge.clear();
    buffer = {};
}

Fault Engine::execute(const Command& command, Surroundings& around) {
    Fault fault = objection_to(command);
    if (fault == Fault::none) fault = stream(command, around);
    around.await_core();
    if (fault != Fault::none) clear();
    return fault;
}

Fault Engine::objection_to(const Command& command) const {
    if (command.buffered && std::max(command.input_length, command.output_length) > buffer.size())
        return Fault::buffer_overrun;
    if (command.begin) return command.function ? Fault::none : Fault::no_such_function;
    if (!sponge.progress.is_possible()) return Fault::no_hash;
    return sponge.progress.squeezing && command.input_length > 0 ? Fault::input_after_output : Fault::none;
}

std::span<uint8_t> Engine::next_piece(const Command& command, uint32_t bytes_left) {
    return std::span(buffer).first(command.buffered ? bytes_left
                                                    : std::min(bytes_left, sponge.progress.room()));
}

// As in the Saber coprocessor, the buffer takes in a block while the core permutes the one before, and output
// overlaps nothing.
Fault Engine::stream(const Command& command, Surroundings& around) {
    Cycles opening = sponge.timing.hash_start;  // Spent with the core's first work, once its data is there.
    if (command.begin) opening += sponge.begin(*command.function);
    const auto work = [&](Cycles cycles) { around.occupy_core(std::exchange(opening, {}) + cycles); };

    for (uint32_t done = 0; done < command.input_length;) {
        const std::span piece = next_piece(command, command.input_length - done);
        const Fault fault = command.buffered ? Fault::none : around.read(command.source + done, piece);
        if (fault != Fault::none) return fault;
        work(sponge.absorb(piece));
        done += piece.size();
    }
    if (command.output_length == 0) {
        work({});
    } else if (!sponge.progress.squeezing) {
        work(sponge.pad());
    }
    for (uint32_t done = 0; done < command.output_length;) {
        const std::span piece = next_piece(command, command.output_length - done);
        work(sponge.squeeze(piece));
        around.await_core();
        const Fault fault = command.buffered ? Fault::none : around.write(command.destination + done, piece);
        if (fault != Fault::none) return fault;
        done += piece.size();
    }
    return Fault::none;
}

}  // namespace pqvp::keccak
