// An initiator and a target that know nothing of pqvp, and use every shortcut that the base protocol allows.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <cstring>

#include "vp/core/payload_pool.h"

namespace pqvp {

inline sc_core::sc_time nanoseconds(double count) { return {count, sc_core::SC_NS}; }

enum class TargetStyle {
    four_phases,
    skips_end_request,
    returns_end_request,
    returns_begin_response,
    completes
};

/// A memory of 256 bytes that takes 30 ns.
class StrangeTarget : public sc_core::sc_module {
public:
    StrangeTarget(const sc_core::sc_module_name& name, TargetStyle style) : sc_module(name), style_(style) {
        socket.register_nb_transport_fw(this, &StrangeTarget::forward);
        socket.register_get_direct_mem_ptr(this, &StrangeTarget::grant);
    }

    tlm_utils::simple_target_socket<StrangeTarget> socket{"socket"};
    std::array<uint8_t, 256> memory{};

private:
    tlm::tlm_sync_enum forward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                               sc_core::sc_time& delay) {
        if (phase == tlm::END_RESP) return tlm::TLM_ACCEPTED;
        uint8_t* place = &memory.at(payload.get_address());
        std::memcpy(payload.is_write() ? place : payload.get_data_ptr(),
                    payload.is_write() ? payload.get_data_ptr() : place, payload.get_data_length());
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        if (style_ == TargetStyle::completes || style_ == TargetStyle::returns_begin_response) {
            delay += nanoseconds(30);
            phase = tlm::BEGIN_RESP;
            return style_ == TargetStyle::completes ? tlm::TLM_COMPLETED : tlm::TLM_UPDATED;
        }
        sc_core::sc_spawn([this, &payload, delay] {
            sc_core::wait(delay + nanoseconds(10));
            if (style_ == TargetStyle::four_phases) send(payload, tlm::END_REQ);
            sc_core::wait(nanoseconds(20));
            send(payload, tlm::BEGIN_RESP);
        });
        if (style_ != TargetStyle::returns_end_request) return tlm::TLM_ACCEPTED;
        phase = tlm::END_REQ;
        return tlm::TLM_UPDATED;
    }

    void send(tlm::tlm_generic_payload& payload, tlm::tlm_phase phase) {
        sc_core::sc_time delay;
        socket->nb_transport_bw(payload, phase, delay);
    }

    bool grant(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& dmi) {
        dmi.set_dmi_ptr(memory.data());
        dmi.set_start_address(0);
        dmi.set_end_address(memory.size() - 1);
        dmi.allow_read_write();
        return true;
    }

    TargetStyle style_;
};

enum class InitiatorStyle { ends_late, returns_end_response, completes };

/// Writes `count` words, sending each request as soon as the protocol lets it. It takes 15 ns over a
/// response.
class StrangeInitiator : public sc_core::sc_module {
public:
    StrangeInitiator(const sc_core::sc_module_name& name, InitiatorStyle style, uint64_t base, uint32_t count)
        : sc_module(name), style_(style), words_(count) {
        socket.register_nb_transport_bw(this, &StrangeInitiator::backward);
        socket.register_invalidate_direct_mem_ptr(this, &StrangeInitiator::invalidate);
        sc_core::sc_spawn([this, base] {
            for (uint32_t i = 0; i < words_.size(); ++i) {
                words_[i] = base + 4 * i;
                requesting_ = &pool.take(tlm::TLM_WRITE_COMMAND, words_[i],
                                         {reinterpret_cast<uint8_t*>(&words_[i]), 4});
                send(*requesting_, tlm::BEGIN_REQ);
                sc_core::wait(request_ended_);
            }
        });
    }

    tlm_utils::simple_initiator_socket<StrangeInitiator> socket{"socket"};
    PayloadPool pool;
    std::vector<sc_core::sc_time> responses;
    std::pair<uint64_t, uint64_t> invalidated;

private:
    tlm::tlm_sync_enum backward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                sc_core::sc_time& delay) {
        if (&payload == requesting_) {
            requesting_ = nullptr;
            request_ended_.notify(delay);
        }
        if (phase == tlm::END_REQ) return tlm::TLM_ACCEPTED;
        if (payload.is_response_ok()) responses.push_back(sc_core::sc_time_stamp() + delay);
        sc_core::sc_spawn([this, &payload, delay] {
            sc_core::wait(delay + nanoseconds(15));
            if (style_ == InitiatorStyle::ends_late) send(payload, tlm::END_RESP);
            payload.release();
        });
        if (style_ == InitiatorStyle::ends_late) return tlm::TLM_ACCEPTED;
        delay += nanoseconds(15);
        phase = tlm::END_RESP;
        return style_ == InitiatorStyle::completes ? tlm::TLM_COMPLETED : tlm::TLM_UPDATED;
    }

    void send(tlm::tlm_generic_payload& payload, tlm::tlm_phase phase) {
        sc_core::sc_time delay;
        socket->nb_transport_fw(payload, phase, delay);
    }

    void invalidate(sc_dt::uint64 first, sc_dt::uint64 last) { invalidated = {first, last}; }

    InitiatorStyle style_;
    std::vector<uint32_t> words_;
    tlm::tlm_generic_payload* requesting_ = nullptr;
    sc_core::sc_event request_ended_;
};

}  // namespace pqvp
