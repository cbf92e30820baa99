// A stand-in for a true random source, with its rate and energy but repeatable from the seed.
#pragma once

#include <random>

#include "vp/core/device.h"

namespace pqvp {

class Entropy : public Device {
public:
    static Specification specification();
    explicit Entropy(const DeviceContext& context);

private:
    void draw();

    std::mt19937 generator_;
    Time word_time_;
    Meter& word_;
    Time next_ready_;  ///< When the oldest word not yet read is ready.
};

}  // namespace pqvp
