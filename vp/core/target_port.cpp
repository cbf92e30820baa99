#include "vp/core/target_port.h"

#include <algorithm>
#include <utility>

namespace pqvp {

void Access::copy(uint8_t* memory) const {
    const uint8_t* from = write ? data.data() : memory;
    uint8_t* to = write ? memory : data.data();
    if (byte_enables.empty()) {
        std::copy_n(from, data.size(), to);
        return;
    }
    for (size_t byte = 0; byte < data.size(); ++byte) {
        if (enabled(byte)) to[byte] = from[byte];
    }
}

TargetPort::TargetPort(const char* name, Timeline& timeline, Target& target)
    : socket(name),
      target_(target),
      accept_timer_(timeline, [this] { accept(); }),
      respond_timer_(timeline, [this] { respond(); }) {
    socket.bind(*this);
}

Time TargetPort::serve(Payload& payload, Time time) {
    if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) {
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        return {};
    }
    if (payload.get_streaming_width() < payload.get_data_length()) {
        payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
        return {};
    }
    const uint8_t* enables = payload.get_byte_enable_ptr();
    Access access{.write = payload.is_write(),
                  .offset = payload.get_address(),
                  .data = {payload.get_data_ptr(), payload.get_data_length()},
                  .byte_enables = {enables, enables ? payload.get_byte_enable_length() : 0},
                  .time = time,
                  .debug = false,
                  .receipt = payload.get_extension<Receipt>()};
    payload.set_response_status(target_.serve(access));
    payload.set_dmi_allowed(!target_.direct_memory().empty());
    return access.latency;
}

void TargetPort::b_transport(Payload& payload, sc_core::sc_time& delay) {
    const Time latency = serve(payload, kernel_now() + from_kernel(delay));
    if (latency != Time::zero()) delay += to_kernel(latency);
}

tlm::tlm_sync_enum TargetPort::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
    const Time time = kernel_now() + from_kernel(delay);
    if (phase == tlm::END_RESP) {
        finish(time);
        return tlm::TLM_COMPLETED;
    }
    if (phase == tlm::BEGIN_REQ) {
        payload.acquire();
        waiting_ = &payload;
        waiting_since_ = time;
        if (!serving_) accept_timer_.start(std::max(time, free_at_));
    }
    return tlm::TLM_ACCEPTED;
}

void TargetPort::accept() {
    serving_ = std::exchange(waiting_, nullptr);
    respond_timer_.start(kernel_now() + serve(*serving_, kernel_now()));
    tlm::tlm_phase phase = tlm::END_REQ;
    sc_core::sc_time delay;
    socket->nb_transport_bw(*serving_, phase, delay);
}

void TargetPort::respond() {
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_core::sc_time delay;
    if (socket->nb_transport_bw(*serving_, phase, delay) != tlm::TLM_ACCEPTED) {
        finish(kernel_now() + from_kernel(delay));
    }
}

void TargetPort::finish(Time time) {
    std::exchange(serving_, nullptr)->release();
    free_at_ = time;
    if (waiting_) accept_timer_.start(std::max(waiting_since_, free_at_));
}

bool TargetPort::get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& grant) {
    const std::span<uint8_t> memory = target_.direct_memory();
    if (payload.get_address() >= memory.size()) {
        grant.set_start_address(memory.size());
        return false;
    }
    grant.set_dmi_ptr(memory.data());
    grant.set_start_address(0);
    grant.set_end_address(memory.size() - 1);
    grant.allow_read_write();
    return true;
}

unsigned TargetPort::transport_dbg(Payload& payload) {
    if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return 0;
    Access access{.write = payload.is_write(),
                  .offset = payload.get_address(),
                  .data = {payload.get_data_ptr(), payload.get_data_length()},
                  .time = kernel_now(),
                  .debug = true,
                  .receipt = nullptr};
    return target_.serve(access) == tlm::TLM_OK_RESPONSE ? payload.get_data_length() : 0;
}

}  // namespace pqvp
