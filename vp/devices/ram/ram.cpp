#include "vp/devices/ram/ram.h"

#include <sys/mman.h>

#include "vp/devices/ram/costs.toml.h"

namespace pqvp {

Specification Ram::specification() {
    return {"ram",
            {Parameter::quantity(
                "size", Dimension::bytes, "128 MiB", "4 KiB", "2 GiB",
                "Only the pages that firmware touches take host memory. Energy does not depend on it.")},
            {costs_toml}};
}

Ram::Ram(const sc_core::sc_module_name& name, Node& node, const Section& settings)
    : sc_module(name),
      bus_port("bus_port", node.timeline, *this),
      core_port("core_port", node.timeline, *this),
      core_data_word(node.ledger.add_meter(basename(), Kind::memory, settings.cost("word"))),
      core_code_parcel(node.ledger.add_meter(basename(), Kind::memory, settings.cost("code_parcel"))),
      bus_word_(node.ledger.add_meter(basename(), Kind::transaction, settings.cost("word"))),
      bus_wait_(settings.cost("access_wait").value) {
    node.ledger.add_drain(basename(), settings.cost("leakage"));
    const auto size = static_cast<size_t>(settings.number("size"));
    if (size % 8 != 0) settings.refuse("size", "it must be a multiple of 8 bytes");
    void* memory =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) settings.refuse("size", "the host will not reserve this much");
    bytes_ = {static_cast<uint8_t*>(memory), size};
}

Ram::~Ram() { munmap(bytes_.data(), bytes_.size()); }

tlm::tlm_response_status Ram::serve(Access& access) {
    if (!access.within(0, bytes_.size())) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    access.copy(&bytes_[access.offset]);
    if (access.receipt) {
        access.charge(bus_word_, access.words());
        access.latency += bus_wait_;
    }
    return tlm::TLM_OK_RESPONSE;
}

}  // namespace pqvp
