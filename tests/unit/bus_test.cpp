#include "tests/unit/bench.h"
#include "tests/unit/strangers.h"

namespace pqvp {
namespace {

using BusTest = TimedTest;
PQVP_BOTH_TIMINGS(BusTest);

TEST_P(BusTest, TakesAnAddressCycleTheWaitStatesAndACycleForEachBeat) {
    Bench bench(GetParam(), {{"bus.width", "8"}, {"ram.costs.access_wait", "25 ns"}});
    bench.run([&] {
        std::array<uint8_t, 64> data{};
        const auto time_of = [&](uint32_t offset, size_t bytes) {
            const Time start = kernel_now();
            EXPECT_TRUE(
                bench.transfer(tlm::TLM_WRITE_COMMAND, ram_base + offset, std::span(data).first(bytes)));
            return kernel_now() - start;
        };
        EXPECT_EQ(time_of(0, 4), 10ns + 25ns + 10ns);
        EXPECT_EQ(time_of(0, 64), 10ns + 25ns + 80ns);
        EXPECT_EQ(time_of(4, 8), 10ns + 25ns + 20ns);
    });
}

TEST_P(BusTest, ATransactionCollectsEnergyFromEachHop) {
    Bench bench(GetParam(), {{"bus.costs.address_cycle", "1 fJ"},
                             {"bus.costs.data_byte", "100 fJ"},
                             {"ram.costs.word", "10 pJ"}});
    std::array<uint8_t, 16> data{};
    bench.run([&] { bench.transfer(tlm::TLM_READ_COMMAND, ram_base, data); });
    EXPECT_EQ(bench.energy(Kind::transaction), Energy(1 + 1'600 + 40'000));
}

TEST_P(BusTest, RefusesHolesOverrunsAndOverlongBursts) {
    Bench bench(GetParam(), {{"ram.size", "4 KiB"}, {"bus.burst", "2"}});
    bench.run([&] {
        std::array<uint8_t, 8> data{};
        EXPECT_TRUE(bench.transfer(tlm::TLM_READ_COMMAND, ram_base + 4088, data));
        EXPECT_FALSE(bench.transfer(tlm::TLM_READ_COMMAND, ram_base + 4092, data));
        EXPECT_FALSE(bench.transfer(tlm::TLM_READ_COMMAND, ram_base - 8, data));
        EXPECT_FALSE(bench.transfer(tlm::TLM_READ_COMMAND, ram_base + 1, data));
    });
}

TEST(Bus, AllSixteenByteEnableMasksWorkOnRam) {
    Bench bench(Timing::lt);
    bench.run([&] {
        PayloadPool pool;
        for (uint32_t mask = 0; mask < 16; ++mask) {
            for (const tlm::tlm_command command : {tlm::TLM_WRITE_COMMAND, tlm::TLM_READ_COMMAND}) {
                std::array<uint8_t, 8> data{};
                const std::span<uint8_t> ram = bench.ram.bytes().first(data.size());
                const std::span<uint8_t> to = command == tlm::TLM_WRITE_COMMAND ? ram : data;
                std::ranges::fill(command == tlm::TLM_WRITE_COMMAND ? data : ram, 0xAA);
                std::ranges::fill(to, 0x55);
                std::array<uint8_t, 4> enables{};
                for (size_t lane = 0; lane < 4; ++lane) enables[lane] = mask >> lane & 1 ? 0xFF : 0;

                tlm::tlm_generic_payload& payload = pool.take(command, ram_base, data);
                payload.set_byte_enable_ptr(enables.data());
                payload.set_byte_enable_length(enables.size());
                sc_core::sc_time delay;
                bench.host.socket->b_transport(payload, delay);
                payload.release();
                for (size_t byte = 0; byte < to.size(); ++byte)
                    EXPECT_EQ(to[byte], enables[byte % 4] ? 0xAA : 0x55);
            }
        }
    });
}

TEST(Bus, ClipsDmiGrantsAndRevocationsToTheMapping) {
    std::unique_ptr<StrangeTarget> target;
    std::unique_ptr<StrangeInitiator> initiator;
    Bench bench(Timing::lt, {}, [&](Bench& self) {
        target = std::make_unique<StrangeTarget>("target", TargetStyle::completes);
        initiator = std::make_unique<StrangeInitiator>("initiator", InitiatorStyle::completes, 0, 0);
        self.bus.map("target", 0x1000, 64, target->socket);
        self.bus.connect("initiator", initiator->socket);
    });
    bench.run([&] {
        tlm::tlm_generic_payload payload;
        tlm::tlm_dmi grant;
        payload.set_address(0x1010);
        ASSERT_TRUE(initiator->socket->get_direct_mem_ptr(payload, grant));
        EXPECT_EQ(grant.get_dmi_ptr(), target->memory.data());
        EXPECT_EQ(grant.get_start_address(), 0x1000);
        EXPECT_EQ(grant.get_end_address(), 0x103F);
        target->socket->invalidate_direct_mem_ptr(8, UINT64_MAX);
        EXPECT_EQ(initiator->invalidated, std::pair(uint64_t{0x1008}, uint64_t{0x103F}));
    });
}

/// Two initiators each write four words as fast as they may.
struct Contest {
    Contest(InitiatorStyle initiator_style, std::optional<TargetStyle> target_style,
            const Overrides& overrides = {})
        : bench(Timing::at, overrides, [&](Bench& self) {
              if (target_style) {
                  target = std::make_unique<StrangeTarget>("target", *target_style);
                  self.bus.map("target", 0x1000, 256, target->socket);
              }
              const uint64_t base = target_style ? 0x1000 : ram_base;
              low = std::make_unique<StrangeInitiator>("low", initiator_style, base, 4);
              high = std::make_unique<StrangeInitiator>("high", initiator_style, base + 16, 4);
              self.bus.connect("low", low->socket);
              self.bus.connect("high", high->socket);
          }) {
        bench.run([] {});
    }

    std::unique_ptr<StrangeTarget> target;
    std::unique_ptr<StrangeInitiator> low;
    std::unique_ptr<StrangeInitiator> high;
    Bench bench;
};

std::vector<sc_core::sc_time> times(std::initializer_list<double> counts) {
    std::vector<sc_core::sc_time> list;
    for (const double count : counts) list.push_back(nanoseconds(count));
    return list;
}

using Shortcuts = testing::TestWithParam<std::tuple<int, int>>;
INSTANTIATE_TEST_SUITE_P(, Shortcuts, testing::Combine(testing::Range(0, 3), testing::Range(0, 5)));

TEST_P(Shortcuts, GiveTheSameDataAndTimesUnderBackPressureAndReturnEveryPayload) {
    const Contest contest(static_cast<InitiatorStyle>(std::get<0>(GetParam())),
                          static_cast<TargetStyle>(std::get<1>(GetParam())));
    // Each holds the bus for 10 ns of address, 30 in the target, 10 of data and 15 in the initiator.
    EXPECT_EQ(contest.low->responses, times({50, 180, 310, 440}));
    EXPECT_EQ(contest.high->responses, times({115, 245, 375, 505}));
    for (size_t offset = 0; offset < 32; offset += 4) EXPECT_EQ(contest.target->memory[offset], offset);
    EXPECT_EQ(contest.low->pool.in_use() + contest.high->pool.in_use(), 0);
}

TEST(Bus, ByPriorityTheLaterInitiatorGoesFirstEveryTime) {
    const Contest contest(InitiatorStyle::completes, std::nullopt, {{"bus.arbitration", "priority"}});
    EXPECT_EQ(contest.high->responses, times({20, 55, 90, 125}));
    EXPECT_EQ(contest.low->responses, times({160, 195, 230, 265}));
}

/// A target port and an initiator port of ours, each bound straight to a stranger.
struct Pairs : sc_core::sc_module, Target {
    Pairs(InitiatorStyle initiator_style, TargetStyle target_style,
          const sc_core::sc_module_name& name = "pairs")
        : sc_module(name), initiator("initiator", initiator_style, 0, 3), target("target", target_style) {
        initiator.socket.bind(first.from_initiator);
        first.to_target.bind(our_target.socket);
        our_initiator.socket.bind(second.from_initiator);
        second.to_target.bind(target.socket);
    }
    tlm::tlm_response_status serve(Access& access) override {
        access.latency += 30ns;
        return tlm::TLM_OK_RESPONSE;
    }

    Timeline timeline;
    StrangeInitiator initiator;
    StrangeTarget target;
    TargetPort our_target{"our_target", timeline, *this};
    InitiatorPort our_initiator{"our_initiator", timeline, Timing::at};
    ProtocolChecker first{"first", [](std::string_view rule) { ADD_FAILURE() << rule; }};
    ProtocolChecker second{"second", [](std::string_view rule) { ADD_FAILURE() << rule; }};
};

TEST_P(Shortcuts, WorkAgainstOurPortsWithNoBusBetween) {
    Pairs pairs(static_cast<InitiatorStyle>(std::get<0>(GetParam())),
                static_cast<TargetStyle>(std::get<1>(GetParam())));
    InitiatorPort::Result result{};
    std::array<uint8_t, 1> data{7};
    sc_core::sc_spawn([&] { result = pairs.our_initiator.transfer(tlm::TLM_WRITE_COMMAND, 3, data, 5ns); });
    sc_core::sc_start();
    EXPECT_TRUE(result.ok);
    EXPECT_EQ(result.end, 35ns);
    EXPECT_EQ(pairs.target.memory[3], 7);
    EXPECT_EQ(pairs.initiator.responses, times({30, 75, 120}));
    EXPECT_EQ(pairs.initiator.pool.in_use() + pairs.our_initiator.payloads_in_use(), 0);
    EXPECT_EQ(pairs.first.in_flight() + pairs.second.in_flight(), 0);
}

}  // namespace
}  // namespace pqvp
