// Seeded random numbers for the cells. A noisy tile needs close to a million normal ones for each secret, and
// they must be the same bits on every host, which neither <random> nor a vector maths library promises.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace pqvp::xcrypt {

/// Steele, Lea and Flood's SplitMix64.
class Uniform {
public:
    /// Each list of numbers names a stream of its own.
    explicit Uniform(std::initializer_list<uint64_t> name) {
        for (const uint64_t number : name) state_ = (*this)() ^ number;
    }

    uint64_t operator()() {
        uint64_t bits = state_ += 0x9E3779B97F4A7C15;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return bits ^ bits >> 31;
    }
    /// Above 0, and at most 1.
    double fraction() { return static_cast<double>(((*this)() >> 11) + 1) * 0x1p-53; }

private:
    uint64_t state_ = 0;
};

/// Box and Muller's transform, on sixteen of Blackman and Vigna's xoshiro128++ generators. Its tails end at
/// 6.6 standard deviations.
class Normal {
public:
    static constexpr size_t lanes = 16;
    using State = std::array<std::array<uint32_t, lanes>, 4>;

    explicit Normal(Uniform seeds);
    /// Takes a multiple of 32.
    void fill(std::span<float> numbers);

private:
    State state_;
};

}  // namespace pqvp::xcrypt
