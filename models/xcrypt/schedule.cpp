#include "models/xcrypt/schedule.h"

namespace pqvp::xcrypt {
namespace {

using Sum = Readout::Sum;

/// Flip encoding leaves at most half of a column on. It is undone digitally, so a SAC must do without.
int range_bits(const Layout& layout, AdcKind kind, int part, const Conversion& conversion) {
    if (layout.readout.is_digital()) return bits_of(layout.rows() / 2 - 1);
    const uint64_t one_bit_of_a_block = uint64_t{2} * layout.offset(part) * layout.rows();
    // The paper names no ADC wider than SAC-Basic's, and its energies leave no room for one.
    if (layout.as_published && kind != AdcKind::full) return bits_of(one_bit_of_a_block - 1);
    return bits_of(one_bit_of_a_block * conversion.blocks.count * ((1U << conversion.bits.count) - 1) - 1);
}

std::vector<Conversion> every_sum(const Layout& layout, int part, int input_bits, int bits_in_a_pass) {
    const int blocks = layout.readout.sum == Sum::copies ? layout.blocks() : 1;
    const int cells = layout.readout.is_digital() ? 1 : layout.cells(part);
    const auto levels = static_cast<int>(divide_up(bits_in_a_pass - 1 + cells - 1, shifts_in_a_level));
    std::vector<Conversion> sums;
    for (int block = 0; block < layout.blocks(); block += blocks) {
        for (int bit = 0; bit < input_bits; bit += bits_in_a_pass) {
            for (int cell = 0; cell < layout.cells(part); cell += cells) {
                sums.push_back({.blocks = {block, blocks},
                                .bits = {bit, std::min(bits_in_a_pass, input_bits - bit)},
                                .cells = {cell, cells},
                                .levels = levels});
            }
        }
    }
    return sums;
}

}  // namespace

Schedule::Schedule(const Configuration& configuration, const Layout& layout, uint32_t modulus)
    : operand_modulus(modulus % 2 == 0 ? modulus << layout.extra_bits() : modulus),
      input_bits(bits_of(operand_modulus - 1)),
      bits_in_a_pass(layout.readout.sum == Sum::buffered ? input_bits : layout.copies()),
      passes(static_cast<int>(divide_up(input_bits, bits_in_a_pass))) {
    constexpr int unlimited = 1000;
    // Only a power of two makes the high bits vanish.
    const int needed_bits = layout.readout.trims && modulus % 2 == 0 ? input_bits : unlimited;
    for (int part = 0; part < layout.algorithm.parts(); ++part) {
        std::vector<Conversion>& conversions = parts.emplace_back();
        for (Conversion conversion : every_sum(layout, part, input_bits, bits_in_a_pass)) {
            if (conversion.shift() >= needed_bits) continue;
            // A buffer need not be written, but a SAC's inputs are wired to it.
            conversion.last_shift = layout.readout.sum == Sum::buffered ? needed_bits - 1 : unlimited;
            conversion.range_bits = range_bits(layout, configuration.adc.kind, part, conversion);
            const int resolved = std::min(conversion.range_bits, configuration.adc.most_bits);
            conversion.width = configuration.adc.kind == AdcKind::full
                                   ? resolved
                                   : std::min(resolved, needed_bits - conversion.shift());
            narrows |= conversion.width < resolved;
            widest = std::max(widest, conversion.width);
            conversions.push_back(conversion);
        }
    }
}

}  // namespace pqvp::xcrypt
