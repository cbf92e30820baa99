// Sits between two sockets, passes everything on unchanged, and reports each breach of the TLM-2.0 base
// protocol (IEEE 1666-2011, clauses 14 and 15.2).
#pragma once

#include <functional>
#include <map>
#include <string_view>
#include <tlm>
#include <vector>

namespace pqvp {

class ProtocolChecker : public sc_core::sc_module,
                        public tlm::tlm_fw_transport_if<>,
                        public tlm::tlm_bw_transport_if<> {
public:
    using Report = std::function<void(std::string_view rule)>;
    ProtocolChecker(const sc_core::sc_module_name& name, Report report);

    size_t in_flight() const { return open_.size(); }

    tlm::tlm_target_socket<> from_initiator{"from_initiator"};
    tlm::tlm_initiator_socket<> to_target{"to_target"};

private:
    using Payload = tlm::tlm_generic_payload;
    enum class Path { forward, backward };

    /// What only the initiator may set.
    struct Attributes {
        explicit Attributes(const Payload& payload);
        bool operator==(const Attributes&) const = default;

        tlm::tlm_command command;
        const uint8_t* data;
        unsigned length;
        const uint8_t* byte_enables;
        unsigned byte_enable_length;
        unsigned streaming_width;
        std::vector<uint8_t> written;
    };
    struct Transaction {
        Attributes attributes;
        tlm::tlm_phase phase;  ///< Uninitialised in a blocking call.
        sc_core::sc_time time;
    };

    void b_transport(Payload& payload, sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& grant) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;
    unsigned transport_dbg(Payload& payload) override;

    void require(bool holds, std::string_view rule) const;
    tlm::tlm_sync_enum exchange(Path path, Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay);
    void begin(const Payload& payload, tlm::tlm_phase phase, const sc_core::sc_time& delay);
    void step(Path path, const Payload& payload, tlm::tlm_phase phase, const sc_core::sc_time& delay);
    void observe(Transaction& transaction, const Payload& payload, const sc_core::sc_time& delay) const;
    void complete(const Payload& payload, const sc_core::sc_time& delay);
    bool any_in(tlm::tlm_phase phase) const;

    Report report_;
    std::map<const Payload*, Transaction> open_;
};

}  // namespace pqvp
