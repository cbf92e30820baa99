#include "models/saber/validation.h"

#include <fmt/core.h>

#include "models/saber/shipped_programs.h"
#include "vp/core/clock.h"

namespace pqvp::saber {
namespace {

using enum Opcode;

double number(Cycles cycles) { return static_cast<double>(cycles.count()); }

void measure_instructions(Engine& engine, Measurements& found) {
    const auto measure = [&](Opcode opcode, uint32_t b, Word lengths, const std::string& detail) {
        const Step step = run(engine, {lengths, Word::command(opcode, 0, b, 0), Word::command(end)}).front();
        found[std::string(step.instruction->mnemonic) + detail] = number(step.busy);
    };
    for (const auto& [opcode, in, out] :
         std::initializer_list<std::tuple<Opcode, int, int>>{{sha3_256, 32, 32},
                                                             {sha3_256, 64, 32},
                                                             {sha3_256, 992, 32},
                                                             {sha3_256, 1088, 32},
                                                             {sha3_512, 64, 64},
                                                             {shake128, 32, 32},
                                                             {shake128, 32, 768},
                                                             {shake128, 32, 3744}}) {
        measure(opcode, 0, Word::lengths(in, out), fmt::format(", {} to {} bytes", in, out));
    }
    for (const Opcode opcode : {vmul13, vmul10, Opcode::add_round, Opcode::add_pack, Opcode::bs2polvecp,
                                Opcode::unpack, Opcode::sample, Opcode::cmov}) {
        measure(opcode, 0, {}, "");
    }
    measure(Opcode::copy, 52, {}, ", 52 words");
    measure(Opcode::verify, 0, Word::lengths(136, 0), ", 136 words");
    measure(Opcode::verify, 0, Word::lengths(0, 0), ", length 0");
}

/// The published totals leave out the sequencer: the authors' testbenches drive the units directly, at about
/// one CLEAR for each operation.
double total_without_sequencer(Engine& engine, const Program& program) {
    Cycles total;
    for (const Step& step : run(engine, program)) {
        if (step.instruction) total += step.busy + engine.datapath.timing.idle_word;
    }
    return number(total);
}

void measure_program(const std::string& name, const Program& program, const Section& settings,
                     Measurements& found) {
    Engine engine(settings);
    for (const Step& step : run(engine, program)) {
        found[name + ", cycle counter"] += number(step.sequencing + step.busy);
        if (!step.instruction) continue;
        const Unit unit = step.instruction->unit;
        const char* group = unit == Unit::multiplier ? "multiplier"
                            : unit == Unit::keccak   ? "Keccak"
                                                     : "other units";
        found[fmt::format("{}, {}", name, group)] += number(step.busy);
    }
    const double total = total_without_sequencer(engine, program);
    found[name + ", total"] = total;
    found[name + ", time"] =
        total * std::chrono::duration<double, std::micro>(Clock(settings).period()).count();
    engine.datapath.multipliers = 512;
    found[name + ", saved by 512 multipliers"] = 100 * (1 - total_without_sequencer(engine, program) / total);
}

double dynamic_milliwatts(const Section& settings) {
    int64_t femtojoules = settings.cost("sequencer").value + settings.cost("data_memory").value;
    for (const std::string_view unit : unit_names) femtojoules += settings.cost(unit).value;
    return static_cast<double>(femtojoules) / static_cast<double>(Clock(settings).period().count());
}

}  // namespace

Measurements measure() {
    Settings defaults;
    defaults.declare("", Engine::specification());
    const Section settings(defaults, "saber");
    Measurements found;
    Engine engine(settings);
    measure_instructions(engine, found);
    measure_program("keygen", shipped_keygen(), settings, found);
    measure_program("encaps", shipped_encaps(), settings, found);
    measure_program("decaps", shipped_decaps(), settings, found);
    found["dynamic power"] = dynamic_milliwatts(settings);
    return found;
}

}  // namespace pqvp::saber
