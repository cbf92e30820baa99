// A hart with some RAM and one scriptable device.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <ostream>
#include <vector>

#include "tests/unit/isa/assembler.h"
#include "vp/isa/hart.h"

namespace pqvp::isa {

std::ostream& operator<<(std::ostream& out, const Activity& activity);

namespace test {

inline constexpr uint32_t ram = 0x8000'0000, handler = ram + 0x1000, data = ram + 0x2000;
inline constexpr uint32_t device = 0x1000'0000, unmapped = 0x2000'0000;

/// From the Ibex reference guide's pipeline details. It gives no figure for atomics or traps.
inline constexpr CycleCosts ibex{.alu = 1,
                                 .load = 2,
                                 .store = 2,
                                 .atomic = 4,
                                 .multiply = 3,
                                 .multiply_high = 4,
                                 .divide = 38,
                                 .divide_by_zero = 2,
                                 .jump = 2,
                                 .branch_untaken = 1,
                                 .branch_taken = 3,
                                 .misaligned = 1,
                                 .trap = 3};

/// With no warm-up, so that even code that runs once is translated.
inline HartConfig config_for(Engine engine) {
    return {.engine = engine, .costs = ibex, .bit_manipulation = true, .warm_up_runs = 0};
}

/// The engines that this host has.
std::vector<Engine> engines();

struct Access {
    uint32_t address;
    uint32_t bytes;
    std::optional<uint32_t> stored;
    uint64_t cycle;

    bool operator==(const Access&) const = default;
};

class Rig : public System {
public:
    explicit Rig(const HartConfig& config, uint32_t ram_bytes = 0x4000, uint32_t ram_base = ram);

    /// Returns the address after the code.
    uint32_t put(uint32_t address, const Code& code);
    uint32_t word(uint32_t address) const;
    void grant_direct_memory() { hart.set_direct_memory(base, memory); }
    void revoke_direct_memory() { hart.set_direct_memory(0, {}); }
    Activity profile_sum();

    Response load(uint32_t address, uint32_t bytes, uint64_t cycle) override {
        return access({address, bytes, {}, cycle});
    }
    Response store(uint32_t address, uint32_t bytes, uint32_t value, uint64_t cycle) override {
        return access({address, bytes, value, cycle});
    }
    std::optional<uint16_t> fetch(uint32_t address) override;
    uint64_t time(uint64_t cycle) override { return (uint64_t{7} << 32) + cycle / 10; }

    const uint32_t base;
    std::vector<uint8_t> memory;
    Hart hart;
    /// Answers for the 4 KiB at `device`.
    std::function<Response(const Access&)> on_device = [](const Access&) { return Response{}; };
    std::vector<Access> device_accesses;
    std::vector<Access> ram_accesses;  ///< Those that came as System calls.

private:
    Response access(const Access& access);
};

/// Runs each test on each engine.
class HartTest : public testing::TestWithParam<Engine> {
protected:
    /// Runs the code from the start of RAM until it sleeps, at the latest in a wfi that is put after it.
    static void run(Rig& rig, Code code);
    void run(Code code) { run(rig, std::move(code)); }

    HartConfig config = config_for(GetParam());
    Rig rig{config};
    Hart& hart = rig.hart;
};

inline std::string engine_name(const testing::TestParamInfo<Engine>& info) {
    return info.param == Engine::jit ? "Jit" : "Interpreter";
}

}  // namespace test
}  // namespace pqvp::isa
