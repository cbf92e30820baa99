"""Random programs give the same results on the interpreter, the JIT and QEMU."""

import pytest

from random_programs import random_program
from support import build_elf, qemu, settings

MARCH = "rv32imac_zicsr_zifencei_zbb_zbkb"
MANNERS = [
    {"node.cpu.engine": "interpreter"},
    {"node.cpu.engine": "jit"},
    {"node.cpu.engine": "jit", "node.cpu.dmi": "false"},
]


@pytest.mark.parametrize("seed", range(12))
def test_a_random_program_agrees_with_qemu_and_costs_the_same_in_every_engine(simulate, seed, tmp_path):
    elf = build_elf(random_program(seed), tmp_path, march=MARCH)
    expected = qemu(elf, "-cpu", "rv32,zbb=true,zbkb=true").stdout.split()
    assert len(expected) == 32

    costs = []
    for manner in MANNERS:
        run = simulate("exec", elf, *settings({"node.cpu.bit_manipulation": "true", **manner}))
        assert run.process.stdout.split() == expected, manner
        node = run.summary["nodes"]["node"]
        costs.append((node["instructions"], node["cycles"], node["energy_fj"]))
    assert costs == [costs[0]] * len(MANNERS)
