"""Runs the programs of tests/firmware and reads what they print."""

from collections import defaultdict

from references import SABER
from support import FIRMWARE, options, pqvp


def backends(scheme):
    names = ["software", "keccak", "leia", "leia+keccak"]
    if scheme in SABER:
        names += ["saber", "saber+keccak"]
    if scheme in SABER or scheme.startswith("ml-kem"):
        names += ["xcrypt", "xcrypt+keccak"]
    return names


def pairs(schemes):
    """Each of the schemes on each of its backends."""
    return [(scheme, backend) for scheme in schemes for backend in backends(scheme)]


def execute(program, *settings, timing="lt", check=True):
    return pqvp(
        "exec", FIRMWARE / "tests" / f"{program}.elf", "--timing", timing, *options(settings), check=check
    )


def shown(program, *settings, timing="lt"):
    """The byte strings that a passing program printed, listed under their names."""
    values = defaultdict(list)
    for line in execute(program, *settings, timing=timing).stdout.splitlines():
        name, digits = line.split(" ")
        values[name].append(bytes.fromhex(digits))
    return dict(values)


def kem_settings(scheme, backend):
    return f"node.scheme={scheme}", f"node.backend={backend}"
