#include "models/xcrypt/tile.h"

#include <cmath>

#include "models/arithmetic/simd.h"
#include "models/xcrypt/adc.h"
#include "models/xcrypt/shift_add_crossbars.h"

namespace pqvp::xcrypt {
namespace {

enum Stream : uint64_t { write_and_read_noise, stuck_cells, weight_errors };

std::vector<Polynomial> parts_of(const Algorithm& algorithm, std::span<const int32_t> vector, int index) {
    const auto polynomial = vector.subspan(index * degree, degree);
    return algorithm.evaluate({polynomial.begin(), polynomial.end()});
}

/// The columns of a block of the negacyclic matrix, by cell and then by coefficient of the product. Row r of
/// column i holds s[i - r], or -s[n + i - r] where that wraps, so each column is the last moved down a row.
std::vector<Rows> matrix_columns(const Layout& layout, int part, const Polynomial& secret, int first_row) {
    const int size = layout.size(), offset = layout.offset(part);
    const Rows all = ~Rows{0} >> (128 - layout.rows());
    std::vector<Rows> columns(layout.columns(part));
    for (int cell = 0; cell < layout.cells(part); ++cell) {
        Rows column = 0;
        for (int i = 1 - layout.rows(); i < size; ++i) {
            const int index = i - first_row;
            const int64_t entry = offset + (index >= 0 ? secret[index] : -secret[size + index]);
            column = column << 1 | static_cast<uint64_t>(entry >> cell & 1);
            if (i >= 0) columns[cell * size + i] = column & all;
        }
    }
    return columns;
}

/// What the DACs drive for one bit of the inputs.
PQVP_SIMD Rows wordlines(std::span<const uint32_t> operands, int bit) {
    Rows rows = 0;
    for (size_t first = 0; first < operands.size(); first += 32) {
        uint32_t word = 0;
        for (uint32_t row = 0; row < 32; ++row) word |= (operands[first + row] >> bit & 1) << row;
        rows |= Rows{word} << first;
    }
    return rows;
}

/// A flipped column has counted the driven rows that hold zeros.
PQVP_SIMD void shift_and_add(std::span<const double> codes, const float* flipped, int driven, int shift,
                             double* sums) {
    const double weight = 1 << shift;
    for (size_t i = 0; i < codes.size(); ++i)
        sums[i] += weight * (codes[i] + flipped[i] * (driven - 2 * codes[i]));
}

PQVP_SIMD void widen(std::span<const float> currents, std::span<double> sums) {
    std::ranges::copy(currents, sums.begin());
}

}  // namespace

Tile::Tile(const Configuration& configuration, uint64_t seed)
    : configuration_(configuration), seed_(seed), noise_(Uniform{seed, write_and_read_noise}) {}

void Tile::reseed(uint64_t seed) {
    seed_ = seed;
    noise_ = Normal(Uniform{seed, write_and_read_noise});
    writes_ = {};
    buffer_writes_ = 0;
}

Crossbar& Tile::crossbar(const Layout& layout, int part, int block) {
    const int in_a_matrix = layout.size() / layout.rows();
    std::vector<Crossbar>& multiplier = multipliers_[block / in_a_matrix];
    multiplier.resize(layout.algorithm.parts() * in_a_matrix);
    return multiplier[part * in_a_matrix + block % in_a_matrix];
}

void Tile::program(std::span<const int32_t> secret, Shape shape) {
    if (shape != shape_) schedules_.clear();
    shape_ = shape;
    const Layout layout(configuration_, shape, Costing::exact);
    const Cells& cells = configuration_.cells;
    for (int index = 0; index < shape.rank; ++index) {
        const bool worn_out = writes_[index]++ >= cells.endurance;
        const std::vector<Polynomial> parts = parts_of(layout.algorithm, secret, index);
        for (int part = 0; part < layout.algorithm.parts(); ++part) {
            for (int first_row = 0; first_row < layout.size(); first_row += layout.rows()) {
                const int block = (index * layout.size() + first_row) / layout.rows();
                std::vector<Rows> columns = matrix_columns(layout, part, parts[part], first_row);
                if (worn_out) std::ranges::fill(columns, 0);
                const Uniform defects{seed_, stuck_cells, static_cast<uint64_t>(part),
                                      static_cast<uint64_t>(block)};
                crossbar(layout, part, block)
                    .write(columns, layout.readout.is_digital(), {layout.rows(), layout.copies(), defects},
                           cells, noise_);
            }
        }
    }
}

void Tile::erase(int rank) {
    for (int index = 0; index < rank; ++index) {
        ++writes_[index];
        multipliers_[index].clear();
    }
}

const Schedule& Tile::schedule_for(uint32_t modulus) {
    if (schedules_.size() > 4) schedules_.clear();
    return schedules_
        .try_emplace(modulus, configuration_, Layout(configuration_, shape_, Costing::exact), modulus)
        .first->second;
}

Coefficients Tile::multiply(std::span<const int32_t> inputs, uint32_t modulus) {
    const Layout layout(configuration_, shape_, Costing::exact);
    const Schedule& schedule = schedule_for(modulus);
    const int parts = layout.algorithm.parts();
    buffer_writes_ += layout.readout.sum == Readout::Sum::buffered;

    std::vector<std::vector<uint32_t>> operands(parts);  // The rows of all blocks of each part.
    for (int index = 0; index < shape_.rank; ++index) {
        const std::vector<Polynomial> evaluated = parts_of(layout.algorithm, inputs, index);
        for (int part = 0; part < parts; ++part) {
            for (const int64_t value : evaluated[part])
                operands[part].push_back(residue(value, schedule.operand_modulus));
        }
    }
    std::vector<Polynomial> products(parts);
    for (int part = 0; part < parts; ++part)
        products[part] = multiply_part(layout, schedule, part, operands[part]);
    Coefficients product;
    std::ranges::copy(layout.algorithm.interpolate(std::move(products), modulus), product.begin());
    return product;
}

Polynomial Tile::multiply_part(const Layout& layout, const Schedule& schedule, int part,
                               std::span<const uint32_t> operands) {
    const int size = layout.size(), bits = schedule.input_bits;
    const Cells& cells = configuration_.cells;
    held_.resize(layout.blocks(), bits, layout.cells(part), size);
    // The count of driven rows is digital, so we take it to be free of error.
    std::vector<int> driven;
    double offsets = 0;
    for (int block = 0; block < layout.blocks(); ++block) {
        for (int bit = 0; bit < bits; ++bit) {
            const Rows rows = wordlines(operands.subspan(block * layout.rows(), layout.rows()), bit);
            offsets += std::ldexp(layout.offset(part), bit) * driven.emplace_back(count_ones(rows));
            crossbar(layout, part, block)
                .read(bit % layout.copies(), rows, cells, noise_, held_.of(block, bit));
            if (layout.readout.sum == Readout::Sum::buffered) pass_through_buffer(held_.of(block, bit));
        }
    }

    const ShiftAddCrossbars sacs{static_cast<float>(cells.weight_sigma),
                                 Uniform{seed_, weight_errors, static_cast<uint64_t>(part)}()};
    std::vector<double> sums(size, -offsets), codes(size);
    for (const Conversion& conversion : schedule.parts[part]) {
        const int block = conversion.blocks.first, bit = conversion.bits.first, cell = conversion.cells.first;
        if (layout.readout.is_digital()) {
            widen(held_.of(block, bit, cell), codes);
        } else {
            sacs.sum(conversion, held_, codes);
        }
        saturated_ += convert(configuration_.adc, conversion, codes);
        shift_and_add(codes, &crossbar(layout, part, block).flipped()[cell * size],
                      driven[block * bits + bit], conversion.shift(), sums.data());
    }
    return {sums.begin(), sums.end()};
}

/// Each current becomes a conductance of many levels, with a write's error.
void Tile::pass_through_buffer(std::span<float> currents) {
    const Cells& cells = configuration_.cells;
    if (buffer_writes_ > cells.endurance) std::ranges::fill(currents, 0);
    if (cells.sigma == 0) return;
    std::vector<float> errors(currents.size());
    noise_.fill(errors);
    for (size_t i = 0; i < currents.size(); ++i)
        currents[i] *= 1 + static_cast<float>(cells.sigma) * errors[i];
}

}  // namespace pqvp::xcrypt
