#include "models/xcrypt/bill.h"

#include <map>

namespace pqvp::xcrypt {
namespace {

using Sum = Readout::Sum;

/// The schedule that the costing charges for, which under `as-published` is not the one that runs.
struct Product {
    Product(const Configuration& configuration, Shape shape, uint32_t modulus)
        : layout(configuration, shape, configuration.costing), schedule(configuration, layout, modulus) {
        const Timings& timings = configuration.timings;
        int levels = 0;
        for (const auto& conversions : schedule.parts) levels = std::max(levels, conversions[0].levels);
        switch (layout.readout.sum) {
            case Sum::nothing: pass = configuration.adc.columns * timings.adc_sample; break;
            case Sum::cells: pass = levels * timings.sac_level; break;
            case Sum::copies: pass = (levels + 1) * timings.sac_level; break;
            case Sum::buffered:
                pass = schedule.input_bits * timings.row_write + (levels + 1) * timings.sac_level;
        }
    }

    /// The paper's energies for summed copies are those of the 2 n coefficients of an unreduced product.
    int64_t samples_of_a_coefficient() const {
        return layout.as_published && layout.readout.sum == Sum::copies ? 2 : 1;
    }

    /// Bitlines that a conversion sums in analog, for one coefficient.
    int64_t terms(const Conversion& conversion) const {
        int64_t count = 0;
        for (int bit = conversion.bits.first; bit < conversion.bits.end(); ++bit) {
            for (int cell = conversion.cells.first; cell < conversion.cells.end(); ++cell)
                count += conversion.has(bit, cell);
        }
        return layout.readout.is_digital() ? 0 : count * conversion.blocks.count;
    }

    /// Currents that go on from a buffer's column or a SAC to a SAC, for one coefficient.
    int64_t links(const Conversion& conversion) const {
        switch (layout.readout.sum) {
            case Sum::nothing: return 0;
            case Sum::cells: return conversion.levels - 1;
            case Sum::copies: return conversion.levels * conversion.blocks.count;
            case Sum::buffered: break;
        }
        const int shifts =
            std::min(conversion.bits.count + conversion.cells.count - 1, conversion.last_shift + 1);
        return shifts + conversion.levels - 1;
    }

    /// Flip encoding needs the number of ones in the input: a further ADC in each array, a bit wider.
    void add_counting_adcs(Counts& counts, int64_t arrays) const {
        if (layout.readout.is_digital()) add_adcs(counts, arrays, bits_of(layout.rows() - 1));
    }

    static void add_adcs(Counts& counts, int64_t number, int width) {
        counts[adc_bit] += number * width;
        counts[adc_levels] += number << width;
    }

    Counts without_omissions(Counts counts) const {
        if (layout.as_published) counts[tia] = counts[shift_add] = 0;
        return counts;
    }

    Layout layout;
    Schedule schedule;
    Time pass{};
};

/// The fewest ADCs of each width that take every cycle's samples in that cycle. One may do a narrower sample.
void add_adc_pool(Counts& parts, const Product& product, Time sample_time) {
    constexpr int coefficients_in_a_unit = array_side / 4;
    const Layout& layout = product.layout;
    const Schedule& schedule = product.schedule;
    const int groups = layout.size() / coefficients_in_a_unit;
    const int sums = layout.blocks() / schedule.parts[0][0].blocks.count;
    const int units = layout.algorithm.parts() * sums * groups;

    std::map<int, std::vector<int64_t>, std::greater<>> samples;  // By width, then cycle.
    for (int part = 0; part < layout.algorithm.parts(); ++part) {
        for (const Conversion& conversion : schedule.parts[part]) {
            std::vector<int64_t>& by_cycle =
                samples.try_emplace(conversion.width, schedule.passes).first->second;
            for (int group = 0; group < groups; ++group) {
                const int unit = (part * sums + conversion.blocks.first) * groups + group;
                by_cycle[schedule.staggered(conversion.bits.first / schedule.bits_in_a_pass, unit, units)] +=
                    coefficients_in_a_unit * product.samples_of_a_coefficient();
            }
        }
    }
    std::vector<int64_t> demand(schedule.passes);
    int64_t wider = 0;
    for (const auto& [width, by_cycle] : samples) {
        std::ranges::transform(demand, by_cycle, demand.begin(), std::plus());
        const int64_t needed =
            divide_up(std::ranges::max(demand) * sample_time.count(), product.pass.count());
        Product::add_adcs(parts, needed - wider, width);
        wider = needed;
    }
}

}  // namespace

Bill bill_for_writing(const Configuration& configuration, Shape shape) {
    const Layout layout(configuration, shape, configuration.costing);
    Bill bill{.time = layout.rows() * configuration.timings.row_write, .cycles = Cycles(layout.rows())};
    for (int part = 0; part < layout.algorithm.parts(); ++part)
        bill.events[cell_write] +=
            int64_t{layout.copies()} * layout.blocks() * layout.rows() * layout.columns(part);
    if (!layout.as_published) bill.events[shift_add] = shape.rank * layout.algorithm.evaluation_additions();
    return bill;
}

Bill bill_for_product(const Configuration& configuration, Shape shape, uint32_t modulus) {
    const Product product(configuration, shape, modulus);
    const Layout& layout = product.layout;
    const Schedule& schedule = product.schedule;
    const int64_t size = layout.size();
    Counts events{};
    events[shift_add] =
        shape.rank * layout.algorithm.evaluation_additions() + layout.algorithm.interpolation_additions();
    for (int part = 0; part < layout.algorithm.parts(); ++part) {
        const int64_t reads = layout.blocks() * schedule.input_bits;
        events[dac] += reads * layout.arrays(part) * layout.rows();
        events[crossbar] += reads * layout.columns(part) * layout.rows();
        events[sample_hold] += reads * layout.columns(part);
        product.add_counting_adcs(events, reads * layout.arrays(part));
        for (const Conversion& conversion : schedule.parts[part]) {
            const int64_t analog_inputs = size * (product.terms(conversion) + product.links(conversion));
            events[tia] += analog_inputs;
            events[crossbar] += analog_inputs;
            // A term takes one cell of many levels, and the paper prices a write by the bit.
            if (layout.readout.sum == Sum::buffered)
                events[cell_write] += size * product.terms(conversion) * bits_of(layout.rows() - 1);
            Product::add_adcs(events, size * product.samples_of_a_coefficient(), conversion.width);
            events[shift_add] += size;
        }
    }
    const int cycles = layout.readout.sum == Sum::buffered ? schedule.input_bits : schedule.passes;
    return {product.without_omissions(events), schedule.passes * product.pass, Cycles(cycles)};
}

Counts parts_for_product(const Configuration& configuration, Shape shape, uint32_t modulus) {
    const Product product(configuration, shape, modulus);
    const Layout& layout = product.layout;
    Counts parts{};
    for (int part = 0; part < layout.algorithm.parts(); ++part) {
        const int64_t blocks = layout.blocks() * layout.copies();
        const int64_t arrays = blocks * layout.arrays(part), bitlines = blocks * layout.columns(part);
        parts[array_rest] += arrays;
        parts[dac] += arrays * layout.rows();
        parts[crossbar] += bitlines * layout.rows();
        parts[sample_hold] += bitlines;
        parts[tia] += layout.readout.is_digital() ? 0 : bitlines;
        product.add_counting_adcs(parts, arrays);
        for (const Conversion& conversion : product.schedule.parts[part]) {
            if (conversion.bits.first != 0) continue;  // Later passes use the same SACs.
            parts[tia] += layout.size() * product.links(conversion);
            parts[crossbar] += layout.size() * (product.terms(conversion) + product.links(conversion));
        }
    }
    add_adc_pool(parts, product, configuration.timings.adc_sample);
    return product.without_omissions(parts);
}

double area_of(const Counts& parts, const Section& settings) {
    double square_nanometres = 0;
    for (size_t i = 0; i < parts.size(); ++i) {
        if (pricing[i].part_lot == 0) continue;
        const auto each = static_cast<double>(settings.cost(std::string(pricing[i].name) + "_area").value);
        square_nanometres += static_cast<double>(parts[i]) * each / static_cast<double>(pricing[i].part_lot);
    }
    return square_nanometres / 1e12;
}

}  // namespace pqvp::xcrypt
