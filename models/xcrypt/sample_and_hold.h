// The currents of one part's bitlines, for every block and input bit, until they are converted.
#pragma once

#include <span>
#include <vector>

namespace pqvp::xcrypt {

class SampleAndHold {
public:
    void resize(int blocks, int bits, int cells, int coefficients) {
        bits_ = bits;
        coefficients_ = coefficients;
        columns_ = cells * coefficients_;
        currents_.resize(blocks * bits_ * columns_);
    }

    /// By cell, then coefficient.
    std::span<float> of(int block, int bit) {
        return std::span(currents_).subspan((block * bits_ + bit) * columns_, columns_);
    }
    std::span<float> of(int block, int bit, int cell) {
        return of(block, bit).subspan(cell * coefficients_, coefficients_);
    }

private:
    size_t bits_ = 0, coefficients_ = 0, columns_ = 0;
    std::vector<float> currents_;
};

}  // namespace pqvp::xcrypt
