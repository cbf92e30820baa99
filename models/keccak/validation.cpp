#include "models/keccak/validation.h"

#include <fmt/core.h>

namespace pqvp::keccak {
namespace {

struct IdealMemory : Surroundings {
    Fault read(uint32_t /*address*/, std::span<uint8_t> /*data*/) override { return Fault::none; }
    Fault write(uint32_t /*address*/, std::span<uint8_t> /*data*/) override { return Fault::none; }
    void occupy_core(Cycles cycles) override { spent += cycles; }
    void await_core() override {}

    Cycles spent;
};

}  // namespace

Cycles core_cycles(Engine& engine, const Function& function, uint32_t input_length, uint32_t output_length) {
    IdealMemory memory;
    engine.execute(
        {.begin = true, .function = &function, .input_length = input_length, .output_length = output_length},
        memory);
    return memory.spent;
}

Measurements measure() {
    Settings defaults;
    defaults.declare("", Engine::specification());
    Engine engine(Section(defaults, "keccak"));
    Measurements found;
    for (const Function& function : functions) {
        for (const auto& [in, out] :
             {std::pair(32, 32), {64, 32}, {64, 64}, {992, 32}, {1088, 32}, {32, 768}, {32, 3744}}) {
            found[fmt::format("{}, {} to {} bytes", function.name, in, out)] =
                static_cast<double>(core_cycles(engine, function, in, out).count());
        }
    }
    return found;
}

}  // namespace pqvp::keccak
