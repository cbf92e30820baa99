// Recycles generic payloads by reference count, as nb_transport requires.
#pragma once

#include <deque>
#include <span>
#include <tlm>
#include <vector>

namespace pqvp {

class PayloadPool : public tlm::tlm_mm_interface {
public:
    /// The caller holds one reference, and must release it.
    tlm::tlm_generic_payload& take(tlm::tlm_command command, uint64_t address, std::span<uint8_t> data) {
        if (idle_.empty()) idle_.push_back(&all_.emplace_back(this));
        tlm::tlm_generic_payload& payload = *idle_.back();
        idle_.pop_back();
        payload.acquire();
        payload.set_command(command);
        payload.set_address(address);
        payload.set_data_ptr(data.data());
        payload.set_data_length(data.size());
        payload.set_streaming_width(data.size());
        payload.set_byte_enable_ptr(nullptr);
        payload.set_dmi_allowed(false);
        payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
        return payload;
    }

    size_t in_use() const { return all_.size() - idle_.size(); }

private:
    void free(tlm::tlm_generic_payload* payload) override {
        payload->reset();
        idle_.push_back(payload);
    }

    std::deque<tlm::tlm_generic_payload> all_;
    std::vector<tlm::tlm_generic_payload*> idle_;
};

}  // namespace pqvp
