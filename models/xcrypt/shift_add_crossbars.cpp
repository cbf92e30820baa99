#include "models/xcrypt/shift_add_crossbars.h"

#include "models/arithmetic/simd.h"

namespace pqvp::xcrypt {
namespace {

using Sums = std::array<double, degree>;

enum class Input : uint64_t { bitline, earlier_level, block };

/// Adds inputs through one cell of each coefficient's SAC.
template <class Current>
void weigh(const ShiftAddCrossbars& sacs, std::span<Current> inputs, int shift, Input kind,
           std::array<int, 3> place, double* sums) {
    const double weight = 1 << shift;
    if (sacs.sigma == 0) {
        for (size_t i = 0; i < inputs.size(); ++i) sums[i] += weight * inputs[i];
        return;
    }
    std::array<float, degree> errors;
    Normal(Uniform{sacs.seed, static_cast<uint64_t>(kind),
                   static_cast<uint64_t>(place[0] << 16 | place[1] << 8 | place[2])})
        .fill(std::span(errors).first(inputs.size()));
    for (size_t i = 0; i < inputs.size(); ++i)
        sums[i] += weight * (1 + double{sacs.sigma} * errors[i]) * inputs[i];
}

PQVP_SIMD void sum_blocks(const ShiftAddCrossbars& sacs, const Conversion& conversion,
                          SampleAndHold& bitlines, std::span<double> sums) {
    const size_t size = sums.size();
    std::ranges::fill(sums, 0);
    for (int block = conversion.blocks.first; block < conversion.blocks.end(); ++block) {
        std::array<Sums, 2> outputs;
        for (int level = conversion.levels - 1; level >= 0; --level) {
            double* output = outputs[level % 2].data();
            std::fill_n(output, size, 0);
            if (level + 1 < conversion.levels) {
                weigh(sacs, std::span(outputs[(level + 1) % 2]).first(size), shifts_in_a_level,
                      Input::earlier_level, {block, level}, output);
            }
            for (int copy = 0; copy < conversion.bits.count; ++copy) {
                const int bit = conversion.bits.first + copy;
                for (int cell = 0; cell < conversion.cells.count && conversion.has(bit, cell); ++cell) {
                    if (std::min((copy + cell) / shifts_in_a_level, conversion.levels - 1) != level) continue;
                    weigh(sacs, bitlines.of(block, bit, cell), copy + cell - level * shifts_in_a_level,
                          Input::bitline, {block, copy, cell}, output);
                }
            }
        }
        if (conversion.blocks.count == 1) {
            std::copy_n(outputs[0].begin(), size, sums.begin());
        } else {
            weigh(sacs, std::span(outputs[0]).first(size), 0, Input::block, {block}, sums.data());
        }
    }
}

}  // namespace

void ShiftAddCrossbars::sum(const Conversion& conversion, SampleAndHold& bitlines,
                            std::span<double> sums) const {
    sum_blocks(*this, conversion, bitlines, sums);
}

}  // namespace pqvp::xcrypt
