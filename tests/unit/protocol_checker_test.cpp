// Breaks each rule of the base protocol in turn, and expects the checker to name that rule and no other.
#include "vp/bus/protocol_checker.h"

#include <gtest/gtest.h>
#include <tlm_utils/passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <set>

#include "vp/core/payload_pool.h"

namespace pqvp {
namespace {

using namespace tlm;
using Payload = tlm_generic_payload;
using sc_core::sc_time;

sc_time later() { return {5, sc_core::SC_NS}; }

/// Both ends of a checker, as puppets.
struct Rig : sc_core::sc_module {
    using Answer = std::function<tlm_sync_enum(Payload&, tlm_phase&, sc_time&)>;

    explicit Rig(const sc_core::sc_module_name& name = "rig") : sc_module(name) {
        initiator.bind(checker.from_initiator);
        checker.to_target.bind(target);
        initiator.register_nb_transport_bw(this, &Rig::respond);
        target.register_nb_transport_fw(this, &Rig::respond);
        target.register_b_transport(this, &Rig::block);
        target.register_get_direct_mem_ptr(this, &Rig::grant_nothing);
        target.register_transport_dbg(this, &Rig::move_too_much);
    }

    tlm_sync_enum respond(Payload& payload, tlm_phase& phase, sc_time& delay) {
        return answer ? answer(payload, phase, delay) : TLM_ACCEPTED;
    }
    void block(Payload& payload, sc_time& delay) {
        tlm_phase unused;
        respond(payload, unused, delay);
    }
    bool grant_nothing(Payload& /*payload*/, tlm_dmi& /*grant*/) { return true; }
    unsigned move_too_much(Payload& /*payload*/) { return 5; }

    Payload& fresh() { return pool.take(TLM_WRITE_COMMAND, 0, data); }
    Payload& forward(Payload& payload, tlm_phase phase, sc_time delay = {}) {
        initiator->nb_transport_fw(payload, phase, delay);
        return payload;
    }
    Payload& backward(Payload& payload, tlm_phase phase) {
        sc_time delay;
        target->nb_transport_bw(payload, phase, delay);
        return payload;
    }
    Payload& request() { return forward(fresh(), BEGIN_REQ); }
    Payload& response(Payload& payload) {
        payload.set_response_status(TLM_OK_RESPONSE);
        return backward(payload, BEGIN_RESP);
    }
    void call_blocking(sc_time delay = {}) { initiator->b_transport(fresh(), delay); }
    void request_with(const std::function<void(Payload&)>& spoil) {
        Payload& payload = fresh();
        spoil(payload);
        forward(payload, BEGIN_REQ);
    }
    /// The other side answers the next calls so, optionally with another phase.
    void answers(tlm_sync_enum status, tlm_phase changed = UNINITIALIZED_PHASE) {
        answer = [=](Payload& payload, tlm_phase& phase, sc_time&) {
            payload.set_response_status(TLM_OK_RESPONSE);
            if (changed != UNINITIALIZED_PHASE) phase = changed;
            return status;
        };
    }

    tlm_utils::simple_initiator_socket<Rig> initiator{"initiator"};
    tlm_utils::passthrough_target_socket<Rig> target{"target"};
    std::set<std::string> broken;
    ProtocolChecker checker{"checker", [this](std::string_view rule) { broken.emplace(rule); }};
    PayloadPool pool;
    Payload unpooled;
    std::array<uint8_t, 4> data{};
    Answer answer;
};

struct Breach {
    const char* name;
    const char* rule;  ///< Null for legal traffic.
    void (*commit)(Rig&);
};

std::ostream& operator<<(std::ostream& stream, const Breach& breach) { return stream << breach.name; }

// clang-format off
const std::array breaches = std::to_array<Breach>({
    {"None", nullptr, [](Rig& r) { r.forward(r.response(r.backward(r.request(), END_REQ)), END_RESP); }},
    {"RequestExclusion", "before the last request's END_REQ", [](Rig& r) { r.request(); r.request(); }},
    {"ResponseExclusion", "before the last response's END_RESP", [](Rig& r) { r.response(r.request()); r.response(r.request()); }},
    {"Reuse", "sent again while in flight", [](Rig& r) { r.forward(r.backward(r.request(), END_REQ), BEGIN_REQ); }},
    {"WrongSide", "by the wrong side", [](Rig& r) { r.forward(r.request(), END_REQ); }},
    {"EarlyEndResponse", "out of order", [](Rig& r) { r.forward(r.request(), END_RESP); }},
    {"SecondEndRequest", "out of order", [](Rig& r) { r.backward(r.backward(r.request(), END_REQ), END_REQ); }},
    {"Orphan", "no open transaction", [](Rig& r) { r.response(r.fresh()); }},
    {"NoStatus", "needs a status", [](Rig& r) { r.backward(r.request(), BEGIN_RESP); }},
    {"NoStatusWhenBlocking", "needs a status", [](Rig& r) { r.call_blocking(); }},
    {"StaleStatus", "must be incomplete", [](Rig& r) { r.request_with([](Payload& p) { p.set_response_status(TLM_OK_RESPONSE); }); }},
    {"StaleDmiHint", "DMI hint", [](Rig& r) { r.request_with([](Payload& p) { p.set_dmi_allowed(true); }); }},
    {"NoData", "needs data", [](Rig& r) { r.request_with([](Payload& p) { p.set_data_length(0); }); }},
    {"NoStreamingWidth", "streaming width", [](Rig& r) { r.request_with([](Payload& p) { p.set_streaming_width(0); }); }},
    {"EmptyByteEnables", "byte enables", [](Rig& r) { r.request_with([](Payload& p) { p.set_byte_enable_ptr(p.get_data_ptr()); }); }},
    {"NoPool", "pooled payload", [](Rig& r) { r.forward(r.unpooled, BEGIN_REQ); }},
    {"ReleasedEarly", "pooled payload", [](Rig& r) { Payload& p = r.request(); p.release(); r.backward(p, END_REQ); }},
    {"ChangedCommand", "changed in flight", [](Rig& r) { Payload& p = r.request(); p.set_read(); r.response(p); }},
    {"ChangedWriteData", "changed in flight", [](Rig& r) { Payload& p = r.request(); ++r.data[0]; r.response(p); }},
    {"TimeRunsBack", "went backwards", [](Rig& r) { r.backward(r.forward(r.fresh(), BEGIN_REQ, later()), END_REQ); }},
    {"AcceptedButChanged", "TLM_ACCEPTED must", [](Rig& r) { r.answers(TLM_ACCEPTED, END_REQ); r.request(); }},
    {"UpdatedButUnchanged", "TLM_UPDATED must", [](Rig& r) { r.answers(TLM_UPDATED); r.request(); }},
    {"CompletedTooSoon", "cannot complete", [](Rig& r) { Payload& p = r.request(); r.answers(TLM_COMPLETED); r.backward(p, END_REQ); }},
    {"BlockingInAMethod", "from a method", [](Rig& r) {
        r.answers(TLM_COMPLETED);
        sc_core::sc_spawn_options method;
        method.spawn_method();
        sc_core::sc_spawn([&r] { r.call_blocking(); }, "method", &method);
    }},
    {"EmptyGrant", "DMI grant", [](Rig& r) { tlm_dmi grant; r.initiator->get_direct_mem_ptr(r.fresh(), grant); }},
    {"DebugOverrun", "more bytes", [](Rig& r) { r.initiator->transport_dbg(r.fresh()); }},
});
// clang-format on

using Checker = testing::TestWithParam<Breach>;
INSTANTIATE_TEST_SUITE_P(, Checker, testing::ValuesIn(breaches));

TEST_P(Checker, NamesTheRuleThatIsBroken) {
    Rig rig;
    sc_core::sc_spawn([&] { GetParam().commit(rig); });
    sc_core::sc_start();
    ASSERT_EQ(rig.broken.size(), GetParam().rule ? 1 : 0) << testing::PrintToString(rig.broken);
    for (const std::string& rule : rig.broken)
        EXPECT_NE(rule.find(GetParam().rule), std::string::npos) << rule;
}

}  // namespace
}  // namespace pqvp
