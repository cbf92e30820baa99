"""The invariants of docs/architecture.md, on whole handshakes. test_containment.py has the guest's."""

import json
import tomllib

import pytest

from programs import build_c
from support import ROOT, pqvp, settings

SCENARIOS = [
    "saber-coprocessor",
    "saber-software",
    "saber-mixed",
    "ml-kem-leia",
    "newhope-leia",
    "ring-lwe-leia",
]
TIMINGS = ["lt", "at"]
BUSY = {"client.count": 3, "handshake.count": 2, "server.saber.instances": 2, "server.driver.wait": "poll"}
NEWHOPE = {"handshake.scheme": "newhope512cca", "client.backend": "leia+keccak", "server.backend": "leia"}


def assert_conserved(run):
    summary, total = run.summary, run.summary["energy_fj"]
    assert total > 0
    assert (
        run.value("SELECT sum(energy_fj) FROM energy JOIN spans ON span = id AND spans.node = energy.node")
        == total
    )
    assert run.value("SELECT sum(energy_fj) FROM meters") == total
    assert sum(summary["provenance_fj"].values()) == total
    assert sum(node["energy_fj"] for node in summary["nodes"].values()) == total
    for name, node in summary["nodes"].items():
        stored = run.rows("SELECT component, sum(energy_fj) FROM energy WHERE node = ? GROUP BY 1", name)
        assert dict(stored) == {key: part["energy_fj"] for key, part in node["components"].items()}
        functions = "SELECT sum(instructions), sum(cycles), sum(energy_fj) FROM functions WHERE node = ?"
        core = run.value(
            "SELECT sum(energy_fj) FROM energy WHERE node = ? AND kind IN ('cpu', 'memory')", name
        )
        assert run.rows(functions, name) == [(node["instructions"], node["cycles"], core)]
    overlap = """SELECT lead(start_ps, 1, ?) OVER (PARTITION BY node, device ORDER BY id) - end_ps AS gap
                 FROM operations"""
    assert run.rows(f"SELECT gap FROM ({overlap}) WHERE gap < 0", summary["time_ps"]) == []
    for table, kind in (("transactions", "transaction"), ("operations", "operation")):
        by_span = "SELECT span, sum(energy_fj) FROM {} GROUP BY span HAVING sum(energy_fj) > 0"
        assert run.rows(by_span.format(table)) == run.rows(by_span.format("energy WHERE kind = ?"), kind)


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize(("scenario", "changes"), [*((name, {}) for name in SCENARIOS), (SCENARIOS[0], BUSY)])
def test_the_charges_add_up_along_every_axis(simulate, scenario, changes, timing):
    run = simulate("run", scenario, "--timing", timing, *settings(changes))
    assert_conserved(run)
    links = run.value("SELECT sum(send_energy_fj + receive_energy_fj) FROM frames")
    assert links == run.value("SELECT sum(energy_fj) FROM energy WHERE kind = 'link'")
    leakage = run.value("SELECT sum(energy_fj) FROM meters WHERE unit = 'nW'")
    timed = sum(
        run.value(f"SELECT total(energy_fj) FROM {table}") for table in ("core", "transactions", "operations")
    )
    assert timed + links + leakage == run.summary["energy_fj"]


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("limit", ["1 ns", "200.015 us", "260.123 us", "590.003 us", "631 us"])
def test_they_add_up_too_when_the_run_is_cut_short(simulate, timing, limit):
    run = simulate(
        "run", "saber-coprocessor", "--timing", timing, "--set", f"simulation.time_limit={limit}", check=False
    )
    assert run.summary["status"] == "time_limit"
    assert_conserved(run)


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("name", ["NTT", "MULT", "Gaussian sampling", "SHAKE128"])
def test_they_add_up_too_when_it_is_cut_within_an_operation(simulate, timing, name):
    whole = simulate("run", "ring-lwe-leia", "--timing", timing)
    middle = whole.value("SELECT min(start_ps + end_ps) / 2 FROM operations WHERE name = ?", name)
    limit = f"simulation.time_limit={middle} ps"
    assert_conserved(simulate("run", "ring-lwe-leia", "--timing", timing, "--set", limit, check=False))


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("scenario", ["saber-coprocessor", "saber-mixed", "ml-kem-leia", "ring-lwe-leia"])
def test_observation_changes_nothing(simulate, scenario, timing):
    def on_both(key, value):
        return settings({f"{node}.{key}": value for node in ("client", "server")})

    plain = simulate("run", scenario, "--timing", timing)
    for options in (
        ["--trace", "summary"],
        ["--trace", "operations"],
        on_both("cpu.dmi", "false"),
        on_both("cpu.engine", "interpreter"),
        on_both("cpu.engine", "interpreter") + on_both("cpu.dmi", "false"),
        on_both("bus.check_protocol", "true"),
    ):
        other = simulate("run", scenario, "--timing", timing, *options)
        assert other.simulated() == plain.simulated(), options
        for table in ("energy", "spans", "functions") + (() if "--trace" in options else ("transactions",)):
            assert other.rows(f"SELECT * FROM {table}") == plain.rows(f"SELECT * FROM {table}"), options


@pytest.mark.parametrize("timing", TIMINGS)
def test_scenario_and_seed_fix_every_result(simulate, timing):
    first = simulate(
        "run",
        "saber-coprocessor",
        "--timing",
        timing,
        "--seed",
        7,
        "--set",
        "link.costs.send_byte=3 nJ",
        *settings(BUSY),
    )
    again = simulate("run", first.out / "resolved.toml")
    assert again.simulated() | {"description": ""} == first.simulated() | {"description": ""}
    assert (again.out / "trace.db").read_bytes() == (first.out / "trace.db").read_bytes()
    other = simulate("run", first.out / "resolved.toml", "--seed", 8)
    assert other.summary["handshakes"]["key_digest"] != first.summary["handshakes"]["key_digest"]


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize(
    "changes",
    [{}, BUSY, {"client.backend": "software", "link.latency": "2 ms"}, {"link.latency": 0}, NEWHOPE],
)
def test_no_result_depends_on_the_quantum(simulate, changes, timing):
    runs = [
        simulate(
            "run",
            "saber-coprocessor",
            "--timing",
            timing,
            *settings(changes | {"simulation.quantum": quantum}),
        )
        for quantum in ("1 us", "37 us", "1 ms")
    ]
    assert runs[0].simulated() == runs[1].simulated() == runs[2].simulated()
    traffic = (
        "SELECT node, start_ps, end_ps, initiator, address, energy_fj FROM transactions ORDER BY 1, 2, 4"
    )
    assert runs[0].rows(traffic) == runs[1].rows(traffic) == runs[2].rows(traffic)


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("server_waits", ["", '__asm__ volatile("wfi")'], ids=["spinning", "asleep"])
def test_a_frame_reaches_a_busy_core_on_time_at_any_quantum(simulate, tmp_path, timing, server_waits):
    source = f"""int main(void) {{
        const uint32_t client = REG(NIC);
        REG(NIC + 0x1C) = 1, REG(PLIC + 4 * 2) = 1, REG(PLIC + 0x2000) = 1 << 2, CSR_WRITE(mie, 0x800);
        for (int round = 0; round < 4; ++round) {{
            const uint32_t sent = CSR_READ(mcycle);
            if (client) REG(NIC + 8) = 12;
            while (!(CSR_READ(mip) & 0x800)) if (!client) {server_waits};
            if (client) print(CSR_READ(mcycle) - sent);
            const uint32_t source = REG(PLIC + 0x200004);
            REG(NIC + 0x10) = 1, REG(PLIC + 0x200004) = source;
            if (!client) REG(NIC + 8) = 1 << 16 | 12;
        }}
        return 0;
    }}"""
    elf = build_c(source, tmp_path)
    consoles = set()
    for quantum in ("10 ns", "10 ms"):
        changes = {"client.firmware": elf, "server.firmware": elf, "simulation.quantum": quantum}
        run = simulate("run", "saber-software", "--timing", timing, *settings(changes), check=False)
        consoles.add(run.summary["nodes"]["client"]["console"])
    (console,) = consoles
    # Each way takes 50 us, and 4 us for 50 bytes on the wire.
    assert [int(line, 16) for line in console.split()] == pytest.approx([10_800] * 4, abs=100)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_lt_tracks_at(simulate, scenario):
    lt, at = (simulate("run", scenario, "--timing", timing) for timing in TIMINGS)
    assert lt.summary["handshakes"]["key_digest"] == at.summary["handshakes"]["key_digest"]
    assert lt.latency == pytest.approx(at.latency, rel=0.02)
    assert lt.summary["energy_fj"] == pytest.approx(at.summary["energy_fj"], rel=0.02)


def test_under_contention_only_at_shows_the_waits(simulate):
    polling = settings(
        {
            "client.driver.wait": "poll",
            "server.driver.wait": "poll",
            "link.latency": 0,
            "link.bandwidth": "100 Gbit/s",
        }
    )
    lt, at = (simulate("run", "saber-coprocessor", "--timing", timing, *polling) for timing in TIMINGS)
    waits = "SELECT sum(wait_ps) FROM transactions WHERE initiator = 'dma'"
    assert lt.value(waits) == 0 < at.value(waits)
    assert at.latency > 1.02 * lt.latency


@pytest.mark.parametrize("arbitration", ["round-robin", "priority"])
def test_at_is_legal_under_load(simulate, arbitration):
    checked = {
        f"{node}.bus.{key}": value
        for node in ("client", "server")
        for key, value in (("check_protocol", "true"), ("arbitration", arbitration))
    }
    run = simulate("run", "saber-coprocessor", "--timing", "at", *settings(BUSY | checked))
    assert run.summary["diagnostics"] == []
    assert run.summary["nodes"]["server"]["bus"]["wait_ps"] > 0


def test_every_number_has_a_source():
    costs = [entry for entry in json.loads(pqvp("list", "--json").stdout)["parameters"] if "cost" in entry]
    assert all(entry["cost"]["source"] and entry["cost"]["technology"] for entry in costs)
    declared = {
        name
        for path in [*ROOT.glob("vp/**/costs.toml"), *ROOT.glob("models/*/*costs.toml")]
        for name, entry in tomllib.loads(path.read_text()).items()
        if isinstance(entry, dict)
    }
    assert {entry["key"].rpartition(".")[2] for entry in costs} == declared


def test_results_say_how_much_rests_on_assumptions(simulate):
    plain = simulate("run", "saber-coprocessor")
    keccak = plain.value("SELECT sum(energy_fj) FROM meters WHERE coefficient = 'server.saber.costs.keccak'")
    changed = simulate("run", "saber-coprocessor", "--set", "server.saber.costs.keccak=444 pJ")
    before, after = plain.summary["provenance_fj"], changed.summary["provenance_fj"]
    assert (after["published"], after["assumed"]) == (
        before["published"] - keccak,
        before["assumed"] + keccak // 2,
    )
    assert f"{after['assumed'] / changed.summary['energy_fj']:.0%} assumed" in changed.process.stdout
