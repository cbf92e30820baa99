"""XCRYPT through the command line: its designs, costs, wear, noise and retries."""

import json
import random

import numpy as np
import pytest

from reference_saber import pack
from references import SABER, vector_text, whole_case
from support import assert_refused, pqvp, settings, vector_file
from test_invariants import assert_conserved

READOUTS = ["", "-adcshare", "-cascade", "-sac-basic", "-sac-2x", "-sac-3x", "-sac-4x", "-sac-5x", "-sac-all"]
DESIGNS = [algorithm + readout for algorithm in ("sb", "k2", "k4", "tc4", "tc4k2") for readout in READOUTS]
ENERGIES = [
    "dac",
    "crossbar",
    "sample_hold",
    "adc_bit",
    "adc_levels",
    "tia",
    "shift_add",
    "cell_write",
    "leakage",
]


def on_both(**values):
    return settings(
        {f"{side}.xcrypt.{key}": value for side in ("client", "server") for key, value in values.items()}
    )


def readings(run, node):
    return {key: entry["value"] for key, entry in run.summary["nodes"][node]["readings"]["xcrypt"].items()}


def operations(run, node):
    query = (
        "SELECT name, count(*) FROM operations WHERE node = ? AND device = 'xcrypt' AND cycles > 0 GROUP BY 1"
    )
    return dict(run.rows(query, node))


@pytest.mark.parametrize("design", DESIGNS)
def test_every_design_passes_the_saber_vectors(design):
    for scheme in SABER:
        options = "--scheme", scheme, "--backend", "xcrypt+keccak", "--set", f"node.xcrypt.design={design}"
        output = pqvp("kat", vector_file(scheme), *options).stdout
        assert "60 answers, 0 wrong" in output and "wrong products 0," in output


def test_ml_kem_is_a_labelled_extension_and_refuses_a_secret_that_no_cell_holds(tmp_path):
    case = whole_case("ml-kem-768", *map(random.Random(1).randbytes, (64, 32)))
    large = pack(np.arange(768), 12) + case["sk"][1152:]
    path = tmp_path / "cases.rsp"
    path.write_text(
        vector_text(*({"sk": sk, "ct": case["ct"], "ss": case["ss"]} for sk in (large, case["sk"])))
    )
    process = pqvp("kat", path, "--scheme", "ml-kem-768", "--backend", "xcrypt", check=False)
    assert "count 0: decaps gave no ss: the secret key has a coefficient out of range" in process.stderr
    assert "count 1" not in process.stderr
    assert "Extensions to the published xcrypt: an odd modulus, for ML-KEM" in process.stdout


@pytest.mark.parametrize("timing", ["lt", "at"])
def test_the_scenario_reaches_the_keys_that_software_does(simulate, timing):
    run = simulate("run", "saber-xcrypt", "--timing", timing, "--set", "client.bus.check_protocol=true")
    handshakes = run.summary["handshakes"]
    assert (handshakes["completed"], handshakes["retries"]["count"], run.summary["diagnostics"]) == (1, 0, [])
    assert handshakes["key_digest"] == simulate("run", "saber-software").summary["handshakes"]["key_digest"]
    assert_conserved(run)


def test_the_long_term_key_is_programmed_once_and_each_fresh_secret_wears_the_cells(simulate):
    run = simulate("run", "saber-xcrypt", *settings({"handshake.keys": "static", "handshake.count": 5}))
    assert operations(run, "client") == {
        "encrypt tile: program": 5,
        "encrypt tile: multiply": 5 * 4,
        "encrypt tile: erase": 5,
    }
    assert operations(run, "server") == {
        "decrypt tile: program": 1,
        "decrypt tile: multiply": 5,
        "decrypt tile: erase": 1,
        "encrypt tile: program": 1 + 5,  # Key generation, and the re-encryptions.
        "encrypt tile: multiply": 3 + 5 * 4,
        "encrypt tile: erase": 1 + 5,
    }
    server = readings(run, "server")
    assert (server["most_writes"], server["area_mm2"]) == (12, pytest.approx(0.743, rel=0.001))
    seconds = run.summary["time_ps"] / 1e12
    assert server["lifetime_years"] == pytest.approx(1e12 / 12 * seconds / (365.2425 * 86400))


def test_worn_cells_fail_handshakes_and_say_why(simulate):
    run = simulate("run", "saber-xcrypt", "--set", "handshake.count=3", *on_both(endurance=15), check=False)
    assert (run.summary["handshakes"]["completed"], run.summary["handshakes"]["failed"]) == (2, 1)
    assert "cells of the encrypt tile have worn out" in run.process.stderr


@pytest.mark.parametrize("name", ENERGIES)
def test_doubling_a_coefficient_adds_its_share_and_changes_nothing_else(simulate, name):
    options = "run", "saber-xcrypt", "--trace", "summary", *on_both(design="k2-sac-2x")
    key, before = f"server.xcrypt.costs.{name}", simulate(*options)
    [(value, unit, share)] = before.rows(
        "SELECT value, unit, energy_fj FROM meters WHERE coefficient = ?", key
    )
    after = simulate(*options, "--set", f"{key}={2 * value} {unit}")
    assert share > 0 and after.latency == before.latency
    assert after.summary["energy_fj"] - before.summary["energy_fj"] == pytest.approx(share, abs=1)


@pytest.mark.parametrize(
    ("design", "cost", "operation", "picoseconds"),
    [
        ("sb", "row_write=50 ns", "program", 128 * 50_000),
        ("sb", "adc_sample=2 ns", "multiply", 10 * 8 * 2_000),
        ("sb-sac-basic", "sac_level=22 ns", "multiply", 10 * 22_000),
    ],
)
def test_doubling_a_time_doubles_its_operations(simulate, design, cost, operation, picoseconds):
    run = simulate("run", "saber-xcrypt", *on_both(design=design), "--set", f"server.xcrypt.costs.{cost}")
    times = run.rows(
        "SELECT node, end_ps - start_ps FROM operations WHERE name = ? ORDER BY node",
        f"decrypt tile: {operation}",
    )
    assert times == [("client", picoseconds // 2), ("server", picoseconds)]


def test_doubling_an_area_adds_that_of_every_such_part(simulate):
    run = simulate("run", "saber-xcrypt", "--set", "server.xcrypt.costs.crossbar_area=50 µm²")
    assert readings(run, "server")["area_mm2"] - readings(run, "client")["area_mm2"] == pytest.approx(
        96 * 25e-6
    )


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ({}, False),
        ({"design": "k2-adcshare"}, True),
        ({"decrypt_design": "sb-sac-all"}, True),
        ({"design": "k2-adcshare", "adc": "full"}, False),
    ],
)
def test_results_say_when_they_need_the_hypothetical_adc(simulate, values, says):
    run = simulate("run", "saber-xcrypt", *on_both(**values))
    assert ("hypothetical modulo ADC" in run.process.stdout) == says
    assert ("hypothetical" in str(run.summary["nodes"]["server"]["conditions"])) == says


@pytest.mark.parametrize("timing", ["lt", "at"])
@pytest.mark.parametrize("noisy", ["client", "server"])
def test_a_spoilt_handshake_is_retried_and_the_cost_reported(simulate, noisy, timing):
    changes = {"handshake.count": 8, "client.count": 2, "link.mtu": 64, f"{noisy}.xcrypt.read_sigma": "1.8%"}
    options = "run", "saber-xcrypt", "--timing", timing, "--trace", "summary", *settings(changes)
    run = simulate(*options, "--set", "handshake.retries=15")
    handshakes, retries = run.summary["handshakes"], run.summary["handshakes"]["retries"]
    assert handshakes["completed"] == 16 and retries["count"] > 0
    attempts = run.value("SELECT count(*) FROM spans WHERE node LIKE 'client%' AND name = 'keygen'")
    assert attempts == 16 + retries["count"]
    assert "Retries" in run.process.stdout and "a product came out wrong" in run.process.stderr

    without = simulate(*options, "--set", "handshake.retries=0", check=False)
    assert without.summary["handshakes"]["failed"] > 0 and "key confirmation failed" in without.process.stderr


def test_damage_is_retried_too_and_the_reported_cost_is_what_it_adds(simulate):
    clean = simulate("run", "saber-xcrypt")
    tamper = {"link.tamper.sender": "server", "link.tamper.frame": 3, "link.tamper.byte": 100}
    damaged = simulate("run", "saber-xcrypt", *settings(tamper))
    before, after = clean.summary["handshakes"], damaged.summary["handshakes"]
    assert after["retries"]["count"] == 1
    assert after["retries"]["time_ps"] == pytest.approx(damaged.latency - clean.latency, rel=0.01)
    assert 0.8 < after["retries"]["energy_fj"] / (after["energy_fj"] - before["energy_fj"]) < 1


@pytest.mark.parametrize("costing", ["exact", "as-published"])
def test_a_real_adc_is_paid_for_under_either_costing(simulate, costing):
    options = *on_both(design="sb-sac-all", costing=costing), "--set", "server.xcrypt.adc=full"
    run = simulate("run", "saber-xcrypt", *options)
    assert readings(run, "server")["area_mm2"] > 100 * readings(run, "client")["area_mm2"]
    assert run.summary["nodes"]["server"]["extrapolations"]["xcrypt"] == ["ADCs of more than 10 bits"]


def test_retries_are_bounded(simulate):
    changes = {"handshake.count": 2, "handshake.retries": 2, "server.xcrypt.cell_sigma": "6%"}
    handshakes = simulate("run", "saber-xcrypt", *settings(changes), check=False).summary["handshakes"]
    assert (handshakes["completed"], handshakes["failed"], handshakes["retries"]["count"]) == (0, 2, 4)


def test_a_seed_fixes_the_noise(simulate):
    def outcome(seed):
        options = "--seed", seed, "--set", "handshake.count=5", *on_both(cell_sigma=0.019)
        return simulate("run", "saber-xcrypt", *options, check=False).simulated()

    assert outcome(1) == outcome(1)
    assert outcome(1)["time_ps"] != outcome(2)["time_ps"]


def test_validation_derives_the_schoolbook_design_and_rejects_the_noise_claim():
    figures = {
        f["figure"]: f for f in json.loads(pqvp("validate", "--json").stdout) if f["model"] == "xcrypt"
    }
    targets = {"decrypt time": 80, "decrypt energy": 59.1, "encrypt time": 3590, "encrypt energy": 368}
    for name, target in {
        "both tiles": 0.743,
        **{f"sb, {key}": value for key, value in targets.items()},
    }.items():
        assert (figures[name]["simulated"], figures[name]["basis"]) == (
            pytest.approx(target, rel=0.02),
            "derived",
        )
    assert figures["decryptions that fail at 6% variation"]["status"] == "differs"
    assert all(figure["tolerance"] <= 0.1 for figure in figures.values())


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("design=sb-sac-al", "sb-sac-all"),
        ("cell_sigma=6", "0.5"),
        ("cell_sigma=2 ns", "such as 0.02 or 2%"),
        ("on_off_ratio=1", "no different"),
    ],
)
def test_bad_settings_are_refused(tmp_path, setting, words):
    process = pqvp("run", "saber-xcrypt", "--set", f"server.xcrypt.{setting}", cwd=tmp_path, check=False)
    assert_refused(process, words)
