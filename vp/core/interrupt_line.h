// A level-sensitive wire. It acts at once, not a delta cycle later, because a core may be running ahead of
// the kernel.
#pragma once

#include <functional>
#include <utility>

namespace pqvp {

class InterruptLine {
public:
    void connect(std::function<void(bool)> sink) {
        sink_ = std::move(sink);
        if (level_) sink_(true);
    }

    void set(bool level) {
        if (std::exchange(level_, level) != level && sink_) sink_(level);
    }

private:
    std::function<void(bool)> sink_;
    bool level_ = false;
};

}  // namespace pqvp
