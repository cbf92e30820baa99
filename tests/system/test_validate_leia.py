"""LEIA through the command line: its published figures, and its operations in the trace."""

import json
import re

import pytest

from programs import build_c
from support import pqvp
from test_invariants import assert_conserved

# Fills the tree with two magnitudes of probability 1/2, then runs every instruction once.
FIRMWARE = r"""
#define LEIA 0x41000000
int main(void) {
    static const uint32_t program[] = {1, 8, 3, 4, 5, 6, 7, 2, 8 | 1 << 9 | 2 << 11, 9, 10, 0};
    for (unsigned i = 0; i < sizeof program / 4; ++i) REG(LEIA + 0x1000 + 4 * i) = program[i];
    REG(LEIA + 0x40000) = 0x00010001, REG(LEIA + 0x40004) = 3, REG(LEIA + 0x20) = 1;
    REG(LEIA + 0x14) = 12289, REG(LEIA + 0x1C) = 2401, REG(LEIA) = 1;
    while (REG(LEIA + 4) & 1) {}
    return REG(LEIA + 4);
}
"""
OPERATIONS = [
    ("REG_RD", 16),
    ("cache fill", 3),
    ("Gaussian sampling", 128),
    ("DGREAD", 20),
    ("ADD", 20),
    ("SUB", 20),
    ("MULT", 20),
    ("NTT", 160),
    ("INTT", 200),
    ("REG_ST", 16),
    ("binomial sampling", 262),
    ("DGREAD", 20),
    ("SHA256", 64),
    ("SHA512", 80),
]


@pytest.fixture(scope="module")
def figures():
    listed = json.loads(pqvp("validate", "--json").stdout)
    return {figure["figure"]: figure for figure in listed if figure["model"] == "leia"}


def test_the_papers_cycles_are_reproduced_and_marked_as_inputs(figures):
    exact = {"REG_RD": 16, "MULT": 20, "NTT 256": 160, "INTT 256": 200, "NTT 512": 492, "INTT 512": 572}
    close = {"sigma 215, N 256": 3801.6, "sigma 215, N 512": 7603.2, "sigma 4.5, N 256": 262}
    assert {name: figures[name]["simulated"] for name in exact} == exact
    assert {name: figures[name]["simulated"] for name in close} == pytest.approx(close, rel=0.03)
    assert {figures[name]["basis"] for name in exact | close} == {"calibrated", "fitted"}


def test_only_the_papers_claims_differ_and_each_has_its_reason(figures):
    differing = [figure for figure in figures.values() if figure["status"] == "differs"]
    text = pqvp("validate").stdout
    assert len(differing) == 13
    assert all(figure["reason"] in text for figure in differing)
    assert not any(re.match(r"Table II?\b", figure["source"]) for figure in differing)


def test_the_chips_power_is_close_to_that_of_a_newhope_handshake(figures, simulate):
    busy = "SELECT total(energy_fj) / total(end_ps - start_ps) FROM operations WHERE device = 'leia'"
    milliwatts = simulate("run", "newhope-leia").value(busy)
    assert figures["chip with four samplers"]["simulated"] == pytest.approx(milliwatts, rel=0.05)


def test_a_clock_that_the_chip_never_ran_at_is_an_extrapolation(simulate):
    nodes = simulate("run", "ring-lwe-leia", "--set", "client.leia.clock=301 MHz").summary["nodes"]
    assert ["300 MHz" in str(node["extrapolations"]) for node in nodes.values()] == [True, False]


def test_misses_and_walks_are_those_that_the_trees_probabilities_predict(figures):
    # Sums over the levels of exact tables, made with Python's decimal module.
    assert figures["sigma 215, L1 misses"]["simulated"] == pytest.approx(2.29, abs=0.15)
    assert figures["sigma 4.5, L1 misses"]["simulated"] == pytest.approx(2.73, abs=0.15)
    assert figures["sigma 215, its walk alone"]["simulated"] == pytest.approx(2.11, abs=0.02)


@pytest.mark.parametrize("timing", ["lt", "at"])
def test_every_instruction_is_traced_and_energy_is_conserved_even_if_cut_short(simulate, tmp_path, timing):
    command = ("exec", build_c(FIRMWARE, tmp_path), "--timing", timing, "--set", "node.backend=leia")
    query = "SELECT name, cycles FROM operations WHERE device = 'leia' ORDER BY id"
    run = simulate(*command, "--trace", "transactions")
    assert run.rows(query) == OPERATIONS
    assert_conserved(run)
    assert "SHA-2" in json.dumps(run.summary["nodes"]["node"]["extrapolations"])

    start = run.value("SELECT start_ps FROM operations WHERE name = 'NTT'")
    limit = start + 300_000
    cut = simulate(
        *command, "--trace", "transactions", "--set", f"simulation.time_limit={limit} ps", check=False
    )
    assert cut.rows(query) == [*OPERATIONS[:7], ("NTT", (cut.summary["time_ps"] - start) // 3333)]
    assert_conserved(cut)
