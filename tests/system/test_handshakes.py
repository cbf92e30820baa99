"""`pqvp run`, as a user sees it."""

import pytest

from programs import build_c
from support import settings

MICROSECOND = 10**6


@pytest.mark.parametrize("scheme", ["lightsaber", "saber", "firesaber"])
@pytest.mark.parametrize("keys", ["static+ephemeral", "static", "ephemeral"])
def test_both_backends_reach_the_same_keys_in_any_pairing(simulate, scheme, keys):
    digests = set()
    for client, server in (
        ("software", "software"),
        ("software", "saber"),
        ("saber", "software"),
        ("saber", "saber"),
    ):
        changes = {
            "handshake.scheme": scheme,
            "handshake.keys": keys,
            "client.backend": client,
            "server.backend": server,
        }
        handshakes = simulate("run", "saber-software", "--trace", "summary", *settings(changes)).summary[
            "handshakes"
        ]
        assert (handshakes["completed"], handshakes["failed"]) == (1, 0)
        digests.add(handshakes["key_digest"])
    assert len(digests) == 1


@pytest.mark.parametrize("timing", ["lt", "at"])
@pytest.mark.parametrize(
    ("sender", "frame", "byte"),
    [("client", 2, 100), ("client", 3, 300), ("client", 4, 20), ("server", 3, 500), ("server", 4, 20)],
)
def test_a_tampered_message_fails_cleanly_and_the_next_handshake_succeeds(
    simulate, timing, sender, frame, byte
):
    changes = {
        "link.tamper.sender": sender,
        "link.tamper.frame": frame,
        "link.tamper.byte": byte,
        "handshake.count": 2,
    }
    run = simulate("run", "saber-coprocessor", "--timing", timing, *settings(changes), check=False)
    assert (run.process.returncode, run.summary["status"]) == (1, "failed")
    assert (run.summary["handshakes"]["completed"], run.summary["handshakes"]["failed"]) == (1, 1)
    assert "handshake at" in run.process.stderr
    assert run.summary["time_ps"] < 5000 * MICROSECOND


def test_the_time_split_covers_the_handshake_and_neither_boot_nor_provisioning(simulate):
    run = simulate("run", "saber-mixed")
    client = run.summary["nodes"]["client"]
    assert [phase["name"] for phase in client["phases"]] == ["boot", "provision", "handshake"]
    assert sum(client["handshakes"]["time_ps"].values()) == client["phases"][2]["time_ps"]
    assert client["phases"][2]["time_ps"] == pytest.approx(run.latency, abs=MICROSECOND)
    assert all(client["handshakes"]["time_ps"].values())


def test_two_round_trips_of_extra_latency_all_show_as_link_time(simulate):
    near, far = (
        simulate("run", "saber-coprocessor", "--set", f"link.latency={latency}")
        for latency in ("1 ms", "2 ms")
    )
    link_times = [run.summary["nodes"]["client"]["handshakes"]["time_ps"]["link"] for run in (near, far)]
    assert far.latency - near.latency == link_times[1] - link_times[0] == 4000 * MICROSECOND


def test_frames_obey_the_mtu_bandwidth_and_energy_per_byte(simulate):
    link = {
        "link.mtu": 128,
        "link.bandwidth": "250 kbit/s",
        "link.overhead": 6,
        "link.latency": "1 us",
        "link.costs.send_byte": "2 uJ",
    }
    frames = simulate("run", "saber-coprocessor", *settings(link)).rows(
        "SELECT bytes, end_ps - start_ps, send_energy_fj FROM frames"
    )
    assert max(size for size, _, _ in frames) == 128
    assert all(
        (time, energy) == (((size + 6) * 32 + 1) * MICROSECOND, (size + 6) * 2 * 10**9)
        for size, time, energy in frames
    )


def test_twice_the_handshakes_take_twice_the_dynamic_energy(simulate):
    dynamic = "SELECT sum(energy_fj) FROM energy WHERE kind != 'static'"
    two, four, eight = (
        simulate("run", "saber-coprocessor", "--set", f"handshake.count={count}").value(dynamic)
        for count in (2, 4, 8)
    )
    assert eight - four == pytest.approx(2 * (four - two), rel=1e-4)


def test_an_operation_names_the_write_that_started_it(simulate):
    run = simulate("run", "saber-coprocessor", "--set", "client.saber.multipliers=512")
    causes = """SELECT DISTINCT device, target, command, address & 0xFFFF
                FROM operations LEFT JOIN transactions ON cause = transactions.id ORDER BY 1"""
    assert run.rows(causes) == [("dma", "dma", "write", 0x0C), ("saber", "saber", "write", 0x04)]
    products = (
        "SELECT DISTINCT node, cycles, end_ps - start_ps FROM operations WHERE name = 'VMUL13' ORDER BY 1"
    )
    assert run.rows(products) == [("client", 508, 508 * 4000), ("server", 892, 892 * 4000)]


def test_a_second_coprocessor_shortens_the_handshake_and_extensions_are_named(simulate):
    fire = {"handshake.scheme": "firesaber"}
    one = simulate("run", "saber-coprocessor", *settings(fire))
    eleven = simulate("run", "saber-coprocessor", *settings(fire | {"server.saber.instances": 11}))
    assert eleven.latency < one.latency
    assert {f"saber{index}" for index in range(11)} < set(eleven.summary["nodes"]["server"]["components"])
    assert "firesaber mode" in one.process.stdout


def test_many_clients_share_one_server(simulate):
    run = simulate(
        "run",
        "saber-coprocessor",
        "--trace",
        "summary",
        *settings({"client.count": 64, "handshake.count": 2}),
    )
    assert run.summary["handshakes"]["completed"] == 128
    assert run.summary["handshakes"]["latency_ps"]["p99"] > run.summary["handshakes"]["latency_ps"]["min"]


def test_a_deadlock_says_who_waits_where(simulate, tmp_path):
    source = """__attribute__((noinline)) void nap(void) { for (;;) __asm__ volatile("wfi"); }
                int main(void) { REG(MARKER + 8) = (uint32_t)"await godot"; nap(); }"""
    elf = build_c(source, tmp_path)
    run = simulate(
        "run", "saber-software", *settings({"client.firmware": elf, "server.firmware": elf}), check=False
    )
    assert (run.process.returncode, run.summary["status"]) == (1, "deadlock")
    assert [item["node"] for item in run.summary["diagnostics"]] == ["client", "server"]
    assert run.process.stderr.count("asleep in nap") == run.process.stderr.count("in span await godot") == 2


def test_a_time_limit_says_who_waits_where(simulate):
    run = simulate("run", "saber-software", "--set", "simulation.time_limit=20 ms", check=False)
    assert (run.process.returncode, run.summary["status"]) == (1, "time_limit")
    client, server = (item["message"] for item in run.summary["diagnostics"])
    assert "running in" in client and "in span handshake > " in client
    assert "asleep in" in server and "in span idle" in server


def test_the_servers_wait_for_clients_to_start_is_provisioning(simulate):
    run = simulate("run", "saber-coprocessor", *settings({"client.count": 8, "link.bandwidth": "250 kbit/s"}))
    first = "SELECT min(start_ps) FROM spans WHERE name = ?"
    assert run.value(first, "idle") == pytest.approx(run.value(first, "handshake"), rel=0.02)


def test_firmware_that_exits_with_no_handshake_has_not_succeeded(simulate, tmp_path):
    elf = build_c("int main(void) { return 0; }", tmp_path)
    run = simulate(
        "run", "saber-software", *settings({"client.firmware": elf, "server.firmware": elf}), check=False
    )
    assert run.process.returncode == 1
    assert "only 0 of 1 handshakes" in run.process.stderr


def test_the_authors_register_port_gives_the_same_keys_more_slowly(simulate):
    plain = simulate("run", "saber-coprocessor")
    port = simulate("run", "saber-coprocessor", "--set", "server.driver.windows=false")
    assert port.summary["handshakes"]["key_digest"] == plain.summary["handshakes"]["key_digest"]
    assert port.latency > plain.latency
    windows = "SELECT DISTINCT node FROM transactions WHERE target = 'saber' AND address & 0xF000"
    assert port.rows(windows) == [("client",)]


def test_a_core_with_bit_manipulation_runs_firmware_that_uses_it(simulate):
    plain = simulate("run", "saber-software")
    extended = simulate("run", "saber-software", "--set", "client.cpu.bit_manipulation=true")
    assert extended.summary["handshakes"]["key_digest"] == plain.summary["handshakes"]["key_digest"]
    assert extended.latency < plain.latency
