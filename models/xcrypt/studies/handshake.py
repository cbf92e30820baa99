"""Does a whole Saber handshake gain from XCRYPT's best designs, against the Saber coprocessor?"""

from collections import Counter

import numpy as np
from matplotlib.figure import Figure

from pqvp import compare, simulator, wording
from pqvp.errors import InputError
from pqvp.report import style
from pqvp.results import Json
from pqvp.study import Cell, Findings, Request

WORK = {
    "waiting for an accelerator": ("program", "multiply", "run"),
    "hashing": ("hash", "derive", "confirm", "authenticate"),
    "transfers": ("load", "fetch", "send", "receive", "entropy"),
}
ON_THE_CORE = "the core's own work"
ENERGY = {"xcrypt": "crossbars", "keccak": "Keccak engine", "nic": "link"}
COLOURS = [style.RED, style.ORANGE, style.SKY, style.BLUE]
SLOW = "schoolbook, hashing on the core"  # It would dwarf the rest of a plot.


def thriftiest(request: Request, adc: str) -> dict[str, str]:
    """The designs that take least energy in a handshake, under exact costing.

    Each encryption is followed by an erasure. Two decryptions share the writing and erasing of one key.
    """
    found = request.experiment("xcrypt.designs", {"node.xcrypt.adc": adc})
    chosen = {"adc": adc}
    for key, role in (("design", "encrypt"), ("decrypt_design", "decrypt")):
        designs = [name.split(",")[0] for name in found if name.endswith(f"{role} erasure")]
        energies = {
            name: found[f"{name}, {role} energy"] + found[f"{name}, {role} erasure"] for name in designs
        }
        chosen[key] = min(energies, key=energies.__getitem__)
    return chosen


def systems(request: Request) -> dict[str, tuple[str, dict[str, str]]]:
    papers = {"design": "tc4k2-sac-2x", "decrypt_design": "sb-sac-all"}
    return {
        "Saber coprocessor": ("saber", {}),
        SLOW: ("xcrypt", {}),
        "schoolbook": ("xcrypt+keccak", {}),
        "least energy, real ADCs": ("xcrypt+keccak", thriftiest(request, "full")),
        "least energy, modulo ADCs": ("xcrypt+keccak", thriftiest(request, "modulo")),
        "the paper's best": ("xcrypt+keccak", papers),
        "the paper's best, as published": ("xcrypt+keccak", papers | {"costing": "as-published"}),
    }


def simulate(request: Request, backend: str, own: dict[str, str]) -> Json:
    settings = {f"node.xcrypt.{key}": value for key, value in own.items()} | request.overrides
    options = [
        f"--set={key.replace('node.', f'{side}.', 1)}={value}"
        for key, value in settings.items()
        for side in ("client", "server")
    ]
    scenario = simulator.find_scenario("saber-xcrypt")
    return compare.simulate(scenario, [*options, f"--seed={request.seed}"], backend)


def add_work(work: Counter[str], phase: Json, kind: str) -> None:
    if phase["name"].startswith("await"):
        return
    kind = next((name for name, spans in WORK.items() if phase["name"] in spans), kind)
    work[kind] += phase["time_ps"] - sum(inner["time_ps"] for inner in phase["phases"])
    for inner in phase["phases"]:
        add_work(work, inner, kind)


def milliseconds_of_work(summary: Json) -> dict[str, float]:
    work: Counter[str] = Counter()
    for node in summary["nodes"].values():
        for phase in node["phases"]:
            if phase["name"] == "handshake":
                add_work(work, phase, ON_THE_CORE)
    return {kind: work[kind] / 1e9 for kind in (*WORK, ON_THE_CORE)}


def microjoules(summary: Json) -> dict[str, float]:
    parts = dict.fromkeys([*ENERGY.values(), "core, RAM and bus"], 0.0)
    for node in summary["nodes"].values():
        if node["backend"] == "saber":
            continue
        for name, component in node["components"].items():
            parts[ENERGY.get(name.rstrip("0123456789"), "core, RAM and bus")] += component["energy_fj"] / 1e9
    return parts


def plot(summaries: dict[str, Json]) -> Figure:
    figure = style.new_figure(4.6)
    panels = (
        ("Both sides' work in a handshake", "ms", milliseconds_of_work),
        ("Energy, with boot and provisioning", "µJ", microjoules),
    )
    for axes, (title, unit, divide) in zip(figure.subplots(1, 2, sharey=True), panels, strict=True):
        parts = [divide(summary) for summary in summaries.values()]
        totals = np.zeros(len(parts))
        for kind, colour in zip(parts[0], COLOURS, strict=True):
            widths = np.array([part[kind] for part in parts])
            bars = axes.barh(list(summaries), widths, 0.7, totals, color=colour, label=kind)
            totals = totals + widths
        axes.bar_label(
            bars,
            [f"{total:.3g}" if total else "an FPGA's, which does not compare" for total in totals],
            padding=3,
        )
        axes.set(title=title, xlabel=unit, xlim=(0, 1.12 * totals.max() or 1), ylim=(len(parts) - 0.5, -0.5))
        axes.legend(loc="upper left", bbox_to_anchor=(0, -0.14), ncols=2)
    return figure


def table_row(name: str, summary: Json) -> dict[str, Cell]:
    settings, tiles = summary["scenario"], summary["nodes"]["server"]["readings"].get("xcrypt")
    designs = dict.fromkeys(settings[f"server.xcrypt.{key}"] for key in ("design", "decrypt_design"))
    operations = [
        part["kinds"].get("operation", 0)
        for node in summary["nodes"].values()
        for device, part in node["components"].items()
        if device == "xcrypt"
    ]
    return {
        "system": name,
        "designs": ", ".join(design for design in designs if design != "same") if tiles else "",
        "latency (ms)": summary["handshakes"]["latency_ps"]["p50"] / 1e9,
        "energy (µJ)": summary["handshakes"]["energy_fj"] / 1e9,
        "tiles' work in the run (µJ)": sum(operations) / 1e9 if tiles else None,
        "area (mm²)": tiles["area_mm2"]["value"] if tiles else None,
    }


def run(request: Request) -> Findings:
    chosen = ("design", "decrypt_design", "costing", "adc")
    request.refuse("node.backend", *(f"node.xcrypt.{key}" for key in chosen), trials=True)
    if foreign := [key for key in request.overrides if not key.startswith("node.")]:
        raise InputError(f"--set {foreign[0]}: this study takes only keys that begin with 'node.'")
    summaries = {name: simulate(request, *system) for name, system in systems(request).items()}
    failed = [name for name, summary in summaries.items() if summary["status"] != "ok"]
    summaries = {name: summary for name, summary in summaries.items() if name not in failed}
    if not summaries:
        raise SystemExit(1)
    shown = [table_row(name, summary) for name, summary in summaries.items()]
    rows = [
        row | {f"{kind} (ms)": time for kind, time in milliseconds_of_work(summary).items()}
        for row, summary in zip(shown, summaries.values(), strict=True)
    ]
    conditions = (note for summary in summaries.values() for note in wording.model_caveats(summary))
    notes = [
        "One handshake with a long-term and an ephemeral key. Crossbars hash on a Keccak engine.",
        "The coprocessor's energy is an FPGA's and the others' are ASICs', so only their times compare.",
        *dict.fromkeys(conditions),
        *(f"Left out, since its handshake failed: {name}." for name in failed),
    ]
    return Findings(
        "handshake",
        rows,
        {"handshake": plot({name: summary for name, summary in summaries.items() if name != SLOW})},
        notes,
        shown,
    )
