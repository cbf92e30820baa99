#include "models/leia/validation.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "models/leia/controller.h"
#include "models/leia/gaussian_table.h"
#include "models/leia/power.h"
#include "vp/core/clock.h"

namespace pqvp::leia {
namespace {

/// Table II's modulus, with roots of order 512 and 1024.
constexpr Ring ring_256{.modulus = 12289, .log2_degree = 8, .root = 2401};
constexpr Ring ring_512{.modulus = 12289, .log2_degree = 9, .root = 49};

template <class Number>
double real(Number number) {
    return static_cast<double>(number);
}

/// The paper's units, from the model's costs.
struct Gauge {
    double microseconds(double cycles) const { return cycles * real(Clock(settings).period().count()) / 1e6; }
    double nanojoules(std::string_view cost, double cycles) const {
        return cycles * real(settings.cost(cost).value) / 1e6;
    }
    double milliwatts(std::string_view cost) const { return nanojoules(cost, 1) / microseconds(1); }

    Section settings;
};

double cycles_of(Controller& controller, const Ring& ring, Word word) {
    return real(controller.run({.ring = ring}, {word}).front().instruction.cycles.count());
}

void measure_ntt_core(const Gauge& gauge, Measurements& found) {
    Controller controller(gauge.settings);
    for (const Word word :
         {Word::of(Opcode::reg_rd), Word::of(Opcode::reg_st), Word::of(Opcode::add), Word::of(Opcode::sub),
          Word::of(Opcode::mult), Word::sample(Source::binomial, 1)}) {
        const Operation done = controller.run({.ring = ring_256}, {word}).front().instruction;
        found[std::string(done.name)] = real(done.cycles.count());
    }
    for (const Ring& ring : {ring_256, ring_512}) {
        const double cycles = cycles_of(controller, ring, Word::of(Opcode::ntt));
        found[fmt::format("NTT {}", ring.degree())] = cycles;
        found[fmt::format("NTT {}, time", ring.degree())] = gauge.microseconds(cycles);
        found[fmt::format("NTT {}, energy", ring.degree())] = gauge.nanojoules("ntt", cycles);
        found[fmt::format("INTT {}", ring.degree())] = cycles_of(controller, ring, Word::of(Opcode::intt));
    }
    const double cycles = found["NTT 256"];
    found["NTT throughput"] = 1 / gauge.microseconds(cycles);
    found["NTT points"] = ring_256.degree() * ring_256.layers() / cycles;
    Controller doubled(gauge.settings, 2 * NttCore::chip_pes);
    found["saved by 16 PEs"] = 100 * (1 - cycles_of(doubled, ring_256, Word::of(Opcode::ntt)) / cycles);
}

/// Over 100,000 samples and a few more, as in Table II. Deep levels are too rare to matter, so 128 will do.
void measure_sampling(const Gauge& gauge, double sigma, const Ring& ring, const std::string& name,
                      Measurements& found) {
    constexpr uint32_t levels = 128;
    constexpr uint32_t vectors = 392;
    Controller controller(gauge.settings);
    std::ranges::copy(compress(gaussian_table(sigma, levels), levels), controller.memories.tree.begin());
    const Configuration configuration{.ring = ring, .tree_levels = levels, .key = {ring.degree()}};
    Cycles total;
    for (const Step& step :
         controller.run(configuration, std::vector(vectors, Word::sample(Source::gaussian))))
        total += step.sampling.cycles;

    const GaussianCore::Counts& counts = controller.gaussian_core().counts();
    const double each = real(total.count()) / real(counts.samples);
    const double cycles = each * ring.degree();
    const std::string polynomial = fmt::format("{}, N {}", name, ring.degree());
    found[polynomial] = cycles;
    found[polynomial + ", time"] = gauge.microseconds(cycles);
    found[polynomial + ", energy"] =
        gauge.nanojoules("gaussian_sampling", cycles * GaussianCore::max_modules);
    found[name + ", L1 misses"] = 100 * real(counts.misses) / real(counts.samples);
    found[name + ", a sample of one module"] = each * GaussianCore::max_modules;
    found[name + ", four modules"] = 1 / each;
    found[name + ", its walk alone"] =
        real((gauge.settings.cycles("tree_level") * counts.levels_walked).count()) / real(counts.samples);
}

void measure_tree(uint32_t significant, const std::string& name, Measurements& found) {
    const GaussianTable table = gaussian_table(215, DdgTree::max_levels, significant);
    const double bits = real(table.size() * DdgTree::max_levels);
    const double compressed_bits = real(16 * compress(table, DdgTree::max_levels).size());
    double ones = 0;
    for (const auto& probability : table) ones += real(probability.count());
    found[name + ", uncompressed"] = bits / 1e6;
    found[name + ", compressed"] = compressed_bits / 8 / 1024;
    found[name + ", zeros"] = 100 * (1 - ones / bits);
    found[name + ", saved by compression"] = 100 * (1 - compressed_bits / bits);
}

/// The mean over the sampling and arithmetic of a NewHope-512 encryption.
double milliwatts_in_newhope(const char* samplers) {
    Settings settings;
    settings.declare("", Controller::specification());
    settings.assign("leia.samplers", samplers, "");
    const Gauge gauge{Section(settings, "leia")};
    std::vector<Word> program;
    const auto repeat = [&](int times, std::initializer_list<Word> words) {
        for (int i = 0; i < times; ++i) program.insert(program.end(), words);
    };
    const Word load = Word::of(Opcode::reg_rd), store = Word::of(Opcode::reg_st);
    repeat(3 * 2, {Word::sample(Source::binomial, 8), store});
    repeat(2, {Word::of(Opcode::ntt)});
    repeat(2 * 2, {load, load, Word::of(Opcode::mult), store});
    repeat(1, {Word::of(Opcode::intt)});
    repeat(3 * 2, {load, load, Word::of(Opcode::add), store});

    Recorder recorder;
    Ledger ledger("", recorder);
    Power power(ledger, "", gauge.settings);
    Energy energy;
    Cycles cycles;
    for (const Step& step : Controller(gauge.settings).run({.ring = ring_512}, program)) {
        for (const Operation& part : {step.sampling, step.instruction})
            energy += power.charge(part.activity, part.cycles);
        cycles += step.cycles();
    }
    return real(energy.count()) / 1e6 / gauge.microseconds(real(cycles.count()));
}

void measure_chip(const Gauge& gauge, Measurements& found) {
    found["NTT core"] = gauge.milliwatts("ntt");
    found["four samplers"] = 4 * gauge.milliwatts("gaussian_sampling");
    found["chip with four samplers"] = milliwatts_in_newhope("4");
    found["chip with one sampler"] = milliwatts_in_newhope("1");
    found["data memory"] = real(sizeof(Memories::data)) / 1024;
    found["tree memory"] = real(sizeof(Memories::tree)) / 1024;
    found["message memory"] = real(sizeof(Memories::message)) / 1024;
}

}  // namespace

Measurements measure() {
    Settings defaults;
    defaults.declare("", Controller::specification());
    const Gauge gauge{Section(defaults, "leia")};
    Measurements found;
    measure_ntt_core(gauge, found);
    measure_sampling(gauge, 11.32 / std::sqrt(2 * std::numbers::pi), {.modulus = 7681}, "sigma 4.5", found);
    for (const Ring& ring : {ring_256, ring_512}) measure_sampling(gauge, 215, ring, "sigma 215", found);
    measure_tree(DdgTree::max_levels, "true table", found);
    measure_tree(24, "24 significant bits", found);
    measure_chip(gauge, found);
    return found;
}

}  // namespace pqvp::leia
