#include "vp/bus/protocol_checker.h"

#include <algorithm>

namespace pqvp {
namespace {

bool is_base_phase(tlm::tlm_phase phase) { return phase >= tlm::BEGIN_REQ && phase <= tlm::END_RESP; }

}  // namespace

ProtocolChecker::Attributes::Attributes(const Payload& payload)
    : command(payload.get_command()),
      data(payload.get_data_ptr()),
      length(payload.get_data_length()),
      byte_enables(payload.get_byte_enable_ptr()),
      byte_enable_length(payload.get_byte_enable_length()),
      streaming_width(payload.get_streaming_width()) {
    if (payload.is_write() && data) written.assign(data, data + length);
}

ProtocolChecker::ProtocolChecker(const sc_core::sc_module_name& name, Report report)
    : sc_module(name), report_(std::move(report)) {
    from_initiator.bind(*this);
    to_target.bind(*this);
}

void ProtocolChecker::require(bool holds, std::string_view rule) const {
    if (!holds) report_(rule);
}

bool ProtocolChecker::any_in(tlm::tlm_phase phase) const {
    return std::ranges::any_of(open_, [&](const auto& entry) { return entry.second.phase == phase; });
}

void ProtocolChecker::begin(const Payload& payload, tlm::tlm_phase phase, const sc_core::sc_time& delay) {
    require(!open_.contains(&payload), "a payload was sent again while in flight");
    require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE,
            "a request's status must be incomplete");
    require(!payload.is_dmi_allowed(), "a request's DMI hint must be false");
    if (payload.get_command() != tlm::TLM_IGNORE_COMMAND) {
        require(payload.get_data_ptr() && payload.get_data_length(), "a request needs data");
        require(payload.get_streaming_width() > 0, "the streaming width must not be 0");
    }
    require(!payload.get_byte_enable_ptr() || payload.get_byte_enable_length(), "byte enables need a length");
    open_.insert_or_assign(&payload,
                           Transaction{Attributes(payload), phase, sc_core::sc_time_stamp() + delay});
}

void ProtocolChecker::observe(Transaction& transaction, const Payload& payload,
                              const sc_core::sc_time& delay) const {
    const sc_core::sc_time time = sc_core::sc_time_stamp() + delay;
    require(time >= transaction.time, "a transaction's time went backwards");
    require(Attributes(payload) == transaction.attributes, "a request was changed in flight");
    transaction.time = time;
}

void ProtocolChecker::step(Path path, const Payload& payload, tlm::tlm_phase phase,
                           const sc_core::sc_time& delay) {
    require(payload.has_mm() && payload.get_ref_count() > 0,
            "nb_transport needs a pooled payload that is held");
    if (is_base_phase(phase)) {
        require((path == Path::forward) == (phase == tlm::BEGIN_REQ || phase == tlm::END_RESP),
                "a phase was sent by the wrong side");
    }
    if (phase == tlm::BEGIN_REQ) {
        require(!any_in(tlm::BEGIN_REQ), "BEGIN_REQ came before the last request's END_REQ");
        begin(payload, phase, delay);
        return;
    }
    const auto found = open_.find(&payload);
    require(found != open_.end(), "a phase came for no open transaction");
    if (found == open_.end() || !is_base_phase(phase)) return;

    Transaction& transaction = found->second;
    observe(transaction, payload, delay);
    const bool skips_end_request = phase == tlm::BEGIN_RESP && transaction.phase == tlm::BEGIN_REQ;
    require(phase == transaction.phase + 1 || skips_end_request, "a phase came out of order");
    if (phase == tlm::BEGIN_RESP) {
        require(!any_in(tlm::BEGIN_RESP), "BEGIN_RESP came before the last response's END_RESP");
        require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE, "a response needs a status");
    }
    transaction.phase = phase;
    if (phase == tlm::END_RESP) open_.erase(found);
}

void ProtocolChecker::complete(const Payload& payload, const sc_core::sc_time& delay) {
    const auto found = open_.find(&payload);
    if (found == open_.end()) return;
    observe(found->second, payload, delay);
    require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE, "a response needs a status");
    open_.erase(found);
}

tlm::tlm_sync_enum ProtocolChecker::exchange(Path path, Payload& payload, tlm::tlm_phase& phase,
                                             sc_core::sc_time& delay) {
    const tlm::tlm_phase sent = phase;
    const sc_core::sc_time sent_delay = delay;
    step(path, payload, phase, delay);
    const tlm::tlm_sync_enum answer = path == Path::forward
                                          ? to_target->nb_transport_fw(payload, phase, delay)
                                          : from_initiator->nb_transport_bw(payload, phase, delay);
    if (answer == tlm::TLM_ACCEPTED) {
        require(phase == sent && delay == sent_delay, "TLM_ACCEPTED must leave phase and delay alone");
    } else if (answer == tlm::TLM_COMPLETED) {
        require(sent != tlm::END_REQ, "END_REQ cannot complete a transaction");
        complete(payload, delay);
    } else if (phase == sent) {
        report_("TLM_UPDATED must change the phase");
    } else {
        step(path == Path::forward ? Path::backward : Path::forward, payload, phase, delay);
    }
    return answer;
}

tlm::tlm_sync_enum ProtocolChecker::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
    return exchange(Path::forward, payload, phase, delay);
}

tlm::tlm_sync_enum ProtocolChecker::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
    return exchange(Path::backward, payload, phase, delay);
}

void ProtocolChecker::b_transport(Payload& payload, sc_core::sc_time& delay) {
    require(sc_core::sc_get_current_process_handle().proc_kind() != sc_core::SC_METHOD_PROC_,
            "b_transport was called from a method");
    begin(payload, tlm::UNINITIALIZED_PHASE, delay);
    to_target->b_transport(payload, delay);
    complete(payload, delay);
}

bool ProtocolChecker::get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& grant) {
    const uint64_t address = payload.get_address();
    const bool granted = to_target->get_direct_mem_ptr(payload, grant);
    require(!granted || (grant.get_dmi_ptr() && grant.get_start_address() <= address &&
                         address <= grant.get_end_address()),
            "a DMI grant needs a pointer, and must cover the address asked for");
    return granted;
}

void ProtocolChecker::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
    from_initiator->invalidate_direct_mem_ptr(first, last);
}

unsigned ProtocolChecker::transport_dbg(Payload& payload) {
    const unsigned count = to_target->transport_dbg(payload);
    require(count <= payload.get_data_length(), "transport_dbg moved more bytes than were asked for");
    return count;
}

}  // namespace pqvp
