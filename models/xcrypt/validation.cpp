#include "models/xcrypt/validation.h"

#include <fmt/core.h>

#include "models/xcrypt/efficiency.h"
#include "models/xcrypt/failures.h"

namespace pqvp::xcrypt {
namespace {

void measure_schoolbook(const Section& settings, Measurements& found) {
    const Efficiency encrypt(settings, Role::encrypt, design_named("sb"));
    const Efficiency decrypt(settings, Role::decrypt, design_named("sb"));
    const auto arrays = static_cast<double>(decrypt.parts[array_rest]);
    const auto cycles =
        static_cast<double>(bill_for_product({settings, Role::decrypt}, {}, rounded_modulus).cycles.count());
    found["arrays in a tile"] = found["arrays for a key"] = arrays;
    found["one read of an array"] = 1e3 * decrypt.nanojoules / arrays / cycles;
    found["one array"] = 1e6 * decrypt.area / arrays;
    found["both tiles"] = encrypt.area + decrypt.area;
    found["a busy tile"] = 1e3 * decrypt.nanojoules / decrypt.nanoseconds;
    found["ADCs' share of area"] = 100 * decrypt.adc_area / decrypt.area;
    found["writing's share of encryption time"] = 100 * encrypt.writing_nanoseconds / encrypt.nanoseconds;
    found["ADCs' share of encryption energy"] = 100 * encrypt.adc_nanojoules / encrypt.nanojoules;
    found["ADCs' share of decryption energy"] = 100 * decrypt.adc_nanojoules / decrypt.nanojoules;
}

void measure_gains(Measurements& found) {
    for (const auto& [role, design, baseline] : std::to_array<std::array<const char*, 3>>({
             {"encrypt", "tc4k2", "sb"},
             {"decrypt", "k2-adcshare", "k2"},
             {"encrypt", "tc4k2-adcshare", "tc4k2"},
             {"decrypt", "k2-sac-basic", "k2-adcshare"},
             {"encrypt", "tc4k2-sac-basic", "tc4k2-adcshare"},
             {"decrypt", "sb-sac-all", "k2-adcshare"},
             {"encrypt", "tc4k2-sac-2x", "tc4k2-adcshare"},
         })) {
        for (const char* measure : {"CE", "EE"}) {
            const auto of = [&](const char* name) {
                return found.at(fmt::format("{}, {} {}", name, role, measure));
            };
            found[fmt::format("{} over {}, {} {}", design, baseline, role, measure)] =
                of(design) / of(baseline);
        }
    }
    found["sb-sac-all decryptions"] = 1e3 / found.at("sb-sac-all, decrypt time");
    found["tc4k2-sac-2x encryptions"] = 1e3 / found.at("tc4k2-sac-2x, encrypt time");
}

void measure_figure_3(Measurements& found) {
    double last_full = 0, most_at_once = 0;
    for (int cycle = 0; cycle < 10; ++cycle) {
        const auto is_full = [&](const std::string& name) {
            return found.at(name) == found.at("bits, 0, 0");
        };
        if (is_full(fmt::format("bits, {}, 0", cycle))) last_full = cycle;
        most_at_once = std::max<double>(most_at_once, is_full(fmt::format("staggered, 0, {}", cycle)) +
                                                          is_full(fmt::format("staggered, 1, {}", cycle)));
    }
    found["bits of cycle 0, column 0"] = found.at("bits, 0, 0");
    found["bits of cycle 9, column 0"] = found.at("bits, 9, 0");
    found["last cycle that needs all bits"] = last_full;
    found["staggered crossbars that need all at once"] = most_at_once;
}

void measure_devices(const Section& settings, Measurements& found) {
    constexpr int trials = 20;
    constexpr double seconds_in_a_day = 24 * 3600, days_in_a_year = 365.25;
    Configuration noisy(settings, Role::decrypt);
    noisy.cells.sigma = 0.06;
    found["decryptions that fail at 6% variation"] =
        100.0 * static_cast<double>(count_failures(noisy, 1, trials)) / trials;
    const auto endurance = static_cast<double>(noisy.cells.endurance);
    found["a write a second"] = endurance / seconds_in_a_day / days_in_a_year;
    found["100,000 writes a day"] = endurance / 1e5 / days_in_a_year;
}

}  // namespace

Measurements measure() {
    Settings all;
    all.declare("", Configuration::specification());
    all.assign("xcrypt.costing", "as-published", "");
    const Section settings(all, "xcrypt");
    Measurements found = measure_designs(settings);
    measure_schoolbook(settings, found);
    measure_gains(found);
    measure_figure_3(found);
    measure_devices(settings, found);
    return found;
}

}  // namespace pqvp::xcrypt
