#include "models/xcrypt/configuration.h"

#include "models/xcrypt/costs.toml.h"

namespace pqvp::xcrypt {

Specification Configuration::specification() {
    std::vector<std::string> names;
    for (const Design& design : designs()) names.push_back(design.name());
    std::vector<std::string> or_same = names;
    or_same.insert(or_same.begin(), "same");
    const auto fraction = [](const char* name, const char* about) {
        return Parameter::quantity(name, Dimension::fraction, "0", "0", "0.5", about);
    };
    return {"xcrypt",
            {Parameter::choice("design", names, "The algorithm and the read-out."),
             Parameter::choice("decrypt_design", or_same, "The decryption tile's, if it has its own."),
             Parameter::choice("costing", {"exact", "as-published"},
                               "Charge what correct arithmetic needs, or what the paper charges."),
             Parameter::choice(
                 "adc", {"modulo", "full", "clipping", "coarse"},
                 "How an ADC gives fewer bits than its input spans. Only `full` is both real and right."),
             Parameter::quantity("adc_bits", Dimension::count, "0", "0", "40",
                                 "The most bits of a sample, beyond which it saturates; 0 for no limit."),
             Parameter::quantity(
                 "adc_columns", Dimension::count, "8", "1", "128",
                 "Columns that share an ADC, which sets the read cycle if nothing is summed in analog."),
             fraction("cell_sigma",
                      "Standard deviation of a cell's conductance, drawn at each write; 0.02 is 2%."),
             fraction("read_sigma", "The same, drawn at each read."),
             fraction("weight_sigma", "The same for the cells of shift-and-add crossbars, drawn once."),
             Parameter::quantity("on_off_ratio", Dimension::count, "0", "0", "1e9",
                                 "Conductance of a cell that is on, over one that is off; 0 for no limit."),
             Parameter::flag("cancel_off_current", false,
                             "An extension: subtracts the mean current of cells that are off."),
             fraction("stuck_on", "The share of cells that always conduct."),
             fraction("stuck_off", "The share that never do."),
             Parameter::quantity("endurance", Dimension::count, "1e12", "1", "1e18",
                                 "Writes that a cell can take.")},
            {costs_toml}};
}

Configuration::Configuration(const Section& settings, Role role)
    : role(role),
      design(design_named(settings.text(
          role == Role::decrypt && settings.text("decrypt_design") != "same" ? "decrypt_design" : "design"))),
      costing(settings.choice<Costing>("costing")),
      adc{settings.choice<AdcKind>("adc"), static_cast<int>(settings.number("adc_bits")),
          static_cast<int>(settings.number("adc_columns"))},
      cells{.sigma = settings.fraction("cell_sigma"),
            .read_sigma = settings.fraction("read_sigma"),
            .weight_sigma = settings.fraction("weight_sigma"),
            .cancel_off_current = settings.flag("cancel_off_current"),
            .stuck_on = settings.fraction("stuck_on"),
            .stuck_off = settings.fraction("stuck_off"),
            .endurance = settings.number("endurance")},
      timings{Time(settings.cost("adc_sample").value), Time(settings.cost("sac_level").value),
              Time(settings.cost("row_write").value)} {
    const int64_t ratio = settings.number("on_off_ratio");
    if (ratio == 1)
        settings.refuse("on_off_ratio", "at 1 a cell that is on is no different from one that is off");
    if (ratio != 0) cells.off_conductance = 1 / static_cast<double>(ratio);
    if (adc.most_bits == 0) adc.most_bits = INT32_MAX;
}

}  // namespace pqvp::xcrypt
