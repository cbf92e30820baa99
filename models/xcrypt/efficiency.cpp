#include "models/xcrypt/efficiency.h"

#include <fmt/core.h>

namespace pqvp::xcrypt {
namespace {

double nanojoules_of(const Bill& bill, size_t component, const Section& settings) {
    if (pricing[component].event_lot == 0) return 0;
    return static_cast<double>(bill.lots(component)) *
           static_cast<double>(settings.cost(pricing[component].name).value) / 1e6;
}

void measure_precision(const Section& settings, Measurements& found) {
    Configuration configuration(settings, Role::decrypt);
    configuration.design = design_named("sb-adcshare");
    const Layout layout(configuration, {}, configuration.costing);
    const Schedule schedule(configuration, layout, rounded_modulus);
    for (const Conversion& conversion : schedule.parts[0]) {
        const int cycle = conversion.bits.first;
        found[fmt::format("bits, {}, {}", cycle, conversion.cells.first)] = conversion.width;
        if (conversion.cells.first != 0) continue;
        for (const int crossbar : {0, 1})
            found[fmt::format("staggered, {}, {}", crossbar, schedule.staggered(cycle, crossbar, 2))] =
                conversion.width;
    }
}

}  // namespace

Efficiency::Efficiency(const Section& settings, Role role, const Design& design) {
    Configuration configuration(settings, role);
    configuration.design = design;
    const Shape saber;
    std::vector<Bill> bills{bill_for_product(configuration, saber, rounded_modulus)};
    if (role == Role::encrypt) {
        bills.insert(bills.end(), saber.rank, bill_for_product(configuration, saber, matrix_modulus));
        bills.push_back(bill_for_writing(configuration, saber));
        writing_nanoseconds = std::chrono::duration<double, std::nano>(bills.back().time).count();
    }
    for (const Bill& bill : bills) {
        nanoseconds += std::chrono::duration<double, std::nano>(bill.time).count();
        for (size_t i = 0; i < pricing.size(); ++i) {
            const double spent = nanojoules_of(bill, i, settings);
            nanojoules += spent;
            if (i == adc_bit || i == adc_levels) adc_nanojoules += spent;
            if (i == cell_write) write_nanojoules += spent;
        }
    }
    erase_nanojoules = nanojoules_of(bill_for_writing(configuration, saber), cell_write, settings);
    parts = parts_for_product(configuration, saber, configuration.widest_modulus());
    area = area_of(parts, settings);
    Counts adcs{};
    for (const Component component : {adc_bit, adc_levels}) adcs[component] = parts[component];
    adc_area = area_of(adcs, settings);
}

Measurements measure_designs(const Section& settings) {
    Measurements found;
    for (const Design& design : designs()) {
        for (const Role role : {Role::encrypt, Role::decrypt}) {
            const Efficiency efficiency(settings, role, design);
            const std::string name = fmt::format("{}, {} ", design.name(), name_of(role));
            found[name + "time"] = efficiency.nanoseconds;
            found[name + "energy"] = efficiency.nanojoules;
            found[name + "ADC energy"] = efficiency.adc_nanojoules;
            found[name + "write energy"] = efficiency.write_nanojoules;
            found[name + "erasure"] = efficiency.erase_nanojoules;
            found[name + "area"] = efficiency.area;
            found[name + "CE"] = efficiency.computational();
            found[name + "EE"] = efficiency.energetic();
        }
    }
    measure_precision(settings, found);
    return found;
}

}  // namespace pqvp::xcrypt
