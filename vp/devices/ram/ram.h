// Dual-ported RAM: one port on the bus and one for the core alone, which never conflict.
#pragma once

#include "vp/core/guest_memory.h"
#include "vp/core/node.h"
#include "vp/core/settings.h"
#include "vp/core/target_port.h"

namespace pqvp {

class Ram : public sc_core::sc_module, private Target {
public:
    static Specification specification();
    Ram(const sc_core::sc_module_name& name, Node& node, const Section& settings);
    ~Ram() override;

    std::span<uint8_t> bytes() const { return bytes_; }

    TargetPort bus_port;
    TargetPort core_port;
    /// The core charges these itself, since DMI hides its accesses from the RAM.
    Meter& core_data_word;
    Meter& core_code_parcel;

private:
    tlm::tlm_response_status serve(Access& access) override;
    std::span<uint8_t> direct_memory() override { return bytes_; }

    Meter& bus_word_;
    Time bus_wait_;
    std::span<uint8_t> bytes_;
};

}  // namespace pqvp
