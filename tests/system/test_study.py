"""`pqvp study`."""

import csv
import json

import pytest

from support import assert_refused, pqvp


def study(folder, name, *options):
    pqvp("study", f"xcrypt-{name}", "--out", folder, *options)
    with (folder / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_figures_have_the_papers_values_beside_ours(tmp_path):
    rows = study(tmp_path, "figures", "--set", "node.xcrypt.costs.row_write=50 ns")
    schoolbook = rows[0]
    assert (schoolbook["tile"], schoolbook["design"]) == ("encrypt", "sb")
    assert [float(schoolbook[f"time (ns), {name}"]) for name in ("paper", "exact")] == [
        3590,
        128 * 50 + 49 * 8,
    ]
    assert sorted(path.name for path in tmp_path.glob("*.png")) == [f"figure-{n}.png" for n in (2, 3, 5, 6)]


def test_the_noise_curve_runs_from_no_failures_to_all_with_wilsons_intervals(tmp_path):
    rows = study(tmp_path, "noise", "--set", "node.xcrypt.design=sb", "--trials", "20")
    for tile in ("decrypt", "encrypt"):
        first, *_, last = (row for row in rows if row["tile"] == tile)
        assert 1 < float(first["sigma (%)"]) < 2.5 and float(last["sigma (%)"]) == 6
        # Newcombe (Statistics in Medicine, 1998) gives 0.1611 for none of 20.
        assert [float(first[key]) for key in ("rate", "low", "high")] == pytest.approx(
            [0, 0, 0.1611], abs=1e-4
        )
        assert [float(last[key]) for key in ("rate", "low", "high")] == pytest.approx(
            [1, 0.8389, 1], abs=1e-4
        )


def test_the_handshakes_are_those_that_run_gives(simulate, tmp_path):
    rows = {row["system"]: row for row in study(tmp_path, "handshake", "--set", "node.cpu.clock=50 MHz")}
    slower = "--set", "client.cpu.clock=50 MHz", "--set", "server.cpu.clock=50 MHz"
    for system, scenario in (("Saber coprocessor", "saber-coprocessor"), ("schoolbook", "saber-xcrypt")):
        row, latency = rows[system], simulate("run", scenario, *slower).latency / 1e9
        assert float(row["latency (ms)"]) == latency
        work = sum(float(row[key]) for key in list(row)[-4:])
        assert 0.2 < latency - work < 0.5  # Two round trips, and 3 kB at 100 Mbit/s.


def test_the_chosen_designs_take_least_energy(tmp_path):
    energies = {row["system"]: float(row["energy (µJ)"]) for row in study(tmp_path, "handshake")}
    assert sorted(energies, key=energies.get)[:2] == ["least energy, modulo ADCs", "least energy, real ADCs"]


def test_a_design_that_noise_defeats_is_left_out(tmp_path):
    systems = [row["system"] for row in study(tmp_path, "handshake", "--set", "node.xcrypt.cell_sigma=0.5%")]
    assert "schoolbook" in systems and "the paper's best" not in systems


def test_a_study_keeps_a_file_that_it_did_not_write(tmp_path):
    (tmp_path / "handshake.png").write_text("mine")
    process = pqvp("study", "xcrypt-handshake", "--out", tmp_path, check=False)
    assert process.returncode == 2 and "would be lost" in process.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_studies_are_listed():
    assert "xcrypt-noise" in json.loads(pqvp("list", "--json").stdout)["studies"]
    assert "How much may XCRYPT's cells vary" in pqvp("list").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["noise"], "xcrypt-noise"),
        (["xcrypt-noise", "--trials", "0"], "from 1 to"),
        (["xcrypt-noise", "--set", "node.xcrypt.cell_sigma=1%"], "chooses that itself"),
        (["xcrypt-noise", "--set", "node.xcrypt.read_sgma=1%"], "read_sigma"),
        (["xcrypt-figures", "--trials", "5"], "has none"),
        (["xcrypt-figures", "--set", "tia"], "KEY=VALUE"),
        (["xcrypt-handshake", "--set", "handshake.count=2"], "node."),
    ],
)
def test_bad_input_is_refused(tmp_path, arguments, words):
    assert_refused(pqvp("study", *arguments, cwd=tmp_path, check=False), words)
    assert list(tmp_path.iterdir()) == []
