#include "tests/unit/isa/rig.h"

#include <cstring>

namespace pqvp::isa {

std::ostream& operator<<(std::ostream& out, const Activity& activity) {
    return out << activity.instructions << " instructions, " << activity.cycles << " cycles, "
               << activity.fetched_parcels << " parcels, " << activity.memory_accesses << " accesses";
}

namespace test {

std::vector<Engine> engines() {
    if (jit_available()) return {Engine::interpreter, Engine::jit};
    return {Engine::interpreter};
}

Rig::Rig(const HartConfig& config, uint32_t ram_bytes, uint32_t ram_base)
    : base(ram_base), memory(ram_bytes), hart(config, *this, ram_base) {
    grant_direct_memory();
}

uint32_t Rig::put(uint32_t address, const Code& code) {
    for (const uint32_t instruction : code) {
        const uint32_t bytes = (instruction & 3) == 3 ? 4 : 2;
        std::memcpy(&memory.at(address - base), &instruction, bytes);
        address += bytes;
    }
    return address;
}

uint32_t Rig::word(uint32_t address) const {
    uint32_t value = 0;
    std::memcpy(&value, &memory.at(address - base), sizeof value);
    return value;
}

Activity Rig::profile_sum() {
    Activity sum;
    for (const auto& [pc, activity] : hart.profile()) {
        sum.instructions += activity.instructions;
        sum.cycles += activity.cycles;
        sum.fetched_parcels += activity.fetched_parcels;
        sum.memory_accesses += activity.memory_accesses;
    }
    return sum;
}

std::optional<uint16_t> Rig::fetch(uint32_t address) {
    const size_t offset = address - base;
    if (offset + 2 > memory.size()) return std::nullopt;
    return memory[offset] | memory[offset + 1] << 8;
}

Response Rig::access(const Access& access) {
    if (access.bytes == 0 || access.address % 4 + access.bytes > 4)
        ADD_FAILURE() << "an access crosses a word boundary";
    if (access.address - device < 0x1000) {
        device_accesses.push_back(access);
        Response response = on_device(access);
        response.device = true;
        return response;
    }
    const size_t offset = access.address - base;
    if (offset + access.bytes > memory.size()) return {.fault = true};
    ram_accesses.push_back(access);
    Response response;
    if (access.stored) std::memcpy(&memory[offset], &*access.stored, access.bytes);
    std::memcpy(&response.value, &memory[offset], access.bytes);
    return response;
}

void HartTest::run(Rig& rig, Code code) {
    code.push_back(wfi);
    rig.put(rig.base, code);
    ASSERT_EQ(rig.hart.run(UINT64_MAX), Stop::sleep);
    EXPECT_EQ(rig.profile_sum(), rig.hart.activity());
}

}  // namespace test
}  // namespace pqvp::isa
