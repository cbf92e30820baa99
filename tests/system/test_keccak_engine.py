"""The Keccak engine under its driver, and under firmware that misuses it."""

import hashlib
import json
import re
import signal
import struct
import subprocess

import pytest

from firmware_support import execute, shown
from programs import build_c, printed
from support import FIRMWARE, command, pqvp, settings
from test_invariants import assert_conserved

FUNCTIONS = ["sha3_256", "sha3_512", "shake_128", "shake_256", "sha3_224", "sha3_384"]
DRIVER = ("exec", FIRMWARE / "tests/keccak_driver.elf", "--set", "node.backend=keccak")
TRACED = ("--trace", "transactions")

every_wait = pytest.mark.parametrize("wait", ["interrupt", "poll"])
every_mover = pytest.mark.parametrize("dma", ["true", "false"])
every_timing = pytest.mark.parametrize("timing", ["lt", "at"])


def reference(function, message, length):
    hashed = hashlib.new(function, message)
    return hashed.digest(length) if function.startswith("shake") else hashed.digest()


def assert_right_and_tidy(values):
    (message,) = values["message"]
    assert len(values["hash"]) == 6 * 10 + 4 + 1 + 2
    for case, found in zip(values["case"], values["hash"], strict=True):
        function, offset, length = struct.unpack("<3I", case)
        assert found == reference(FUNCTIONS[function], message[offset : offset + length], len(found)), case

    (stack,) = values["stack"]
    stream = hashlib.shake_256(message[:1000]).digest(400)
    secrets = message + stream + hashlib.sha3_512(stream[1:34]).digest()
    assert any(stack)
    assert [word for (word,) in struct.iter_unpack("4s", stack) if word in secrets] == []

    stream = hashlib.shake_128(message[:32]).digest(200)
    assert values["example"] == [stream + hashlib.sha3_256(stream[:100]).digest()]


def step_times(run):
    """For each hash that time_steps runs on the engine: its time, and the time spent waiting for the bus."""
    query = """SELECT step.name, step.end_ps - step.start_ps, sum(wait_ps) FROM spans step
               JOIN spans around ON step.parent = around.id JOIN transactions ON span = step.id
               WHERE around.name = 'on the engine' GROUP BY step.id"""
    return {name: times for name, *times in run.rows(query)}


@every_wait
@every_mover
@every_timing
def test_the_driver_hashes_as_hashlib_does_reports_errors_and_leaves_no_secret(wait, dma, timing):
    values = shown(
        "keccak_driver",
        "node.backend=keccak",
        "node.bus.check_protocol=true",
        f"node.driver.wait={wait}",
        f"node.driver.dma={dma}",
        timing=timing,
    )
    assert_right_and_tidy(values)


@every_timing
@pytest.mark.parametrize(
    "changes",
    [
        ["bus.burst=1"],
        ["bus.width=16", "keccak.instances=2"],
        ["keccak.clock=5 GHz"],
        ["keccak.clock=1 MHz"],
        ["keccak.clock=1 MHz", "driver.dma=false"],
    ],
    ids=" ".join,
)
def test_that_holds_on_any_bus_and_at_any_clock(changes, timing):
    changes = [f"node.{change}" for change in changes]
    assert_right_and_tidy(shown("keccak_driver", "node.backend=keccak", *changes, timing=timing))


def test_a_node_without_the_engine_has_no_hasher():
    process = execute("keccak_driver", check=False)
    assert process.returncode == 1
    assert re.fullmatch(r"keccak: .*device.*\n", process.stdout)


@every_mover
@every_timing
def test_energy_is_conserved_and_each_command_is_traced_to_its_write(simulate, dma, timing):
    run = simulate(*DRIVER, *TRACED, "--timing", timing, "--set", f"node.driver.dma={dma}")
    assert_conserved(run)
    causes = """SELECT DISTINCT initiator, target, address FROM operations
                LEFT JOIN transactions ON cause = transactions.id WHERE device = 'keccak'"""
    assert run.rows(causes) == [("cpu", "keccak", 0x4100_0010)]
    assert run.summary["nodes"]["node"]["extrapolations"] == {"keccak": ["SHA3-224", "SHA3-384", "SHAKE256"]}

    # The first timed hash has the RTL's cycles, and uses the bus itself only if it may.
    span = run.value("SELECT max(id) FROM spans WHERE name = 'SHA3-256, 32 bytes'")
    assert run.rows("SELECT name, cycles FROM operations WHERE span = ?", span) == [("SHA3-256", 52)]
    bursts = run.rows("SELECT bytes FROM transactions WHERE initiator = 'keccak' AND span = ?", span)
    assert bursts == ([(32,), (32,)] if dma == "true" else [])


@every_wait
@every_timing
def test_the_quantum_and_the_trace_level_change_nothing(simulate, wait, timing):
    first, *others = (
        simulate(*DRIVER, "--timing", timing, "--set", f"node.driver.wait={wait}", *options).simulated()
        for options in (
            settings({"simulation.quantum": "1 us"}),
            settings({"simulation.quantum": "37 us", "node.cpu.engine": "interpreter"}),
            [*settings({"simulation.quantum": "1 ms"}), *TRACED],
        )
    )
    assert others == [first, first]


@every_mover
def test_lt_and_at_differ_only_by_what_initiators_wait_for_each_other(simulate, dma):
    lt, at = (
        simulate(*DRIVER, *TRACED, "--timing", timing, "--set", f"node.driver.dma={dma}")
        for timing in ("lt", "at")
    )
    for total in ("time_ps", "energy_fj"):
        assert lt.summary[total] == pytest.approx(at.summary[total], rel=0.02)
    loose, close = step_times(lt), step_times(at)
    assert len(loose) == 4
    for name, (time, waited) in close.items():
        assert abs(time - loose[name][0]) <= waited, name
        assert (waited == 0) == (dma == "false")


KECCAK = """
    #define KECCAK 0x41000000
    static void launch(uint32_t engine, uint32_t in, uint32_t in_bytes, uint32_t out, uint32_t out_bytes) {
        REG(engine) = in, REG(engine + 4) = in_bytes, REG(engine + 8) = out, REG(engine + 12) = out_bytes;
        REG(engine + 16) = 0x203;  // A new SHAKE128.
    }
"""

ENDLESS = """
    int main(void) {
        print(1);
        for (;;) {
            launch(KECCAK, 0x80200000, %s, 0x80200000, -1);
            while (REG(KECCAK + 20) & 1) {}
        }
    }"""

# Random values in the registers of two engines, which also aim at themselves, each other and the DMA engine.
SCRIBBLER = """
    static uint32_t state;
    static uint32_t draw(void) { return state ^= state << 13, state ^= state >> 17, state ^= state << 5; }
    static uint32_t engine(void) { return KECCAK + (draw() % 2 << 20); }
    static uint32_t place(void) {
        const uint32_t places[] = {engine() + draw() % 9 * 4, engine() + 16, engine() + draw() % 0x2B0,
                                   DMA + draw() % 4 * 4, 0x80200000 + draw() % 99, 0x87FFFFF0, -8};
        return places[draw() % 7];
    }
    static uint32_t length(void) { return (uint32_t[]){0, 4, 4, draw() % 400, -1}[draw() % 5]; }
    HANDLER skip(void) {
        const uint32_t pc = CSR_READ(mepc);
        CSR_WRITE(mepc, pc + ((*(uint16_t *)pc & 3) == 3 ? 4 : 2));
    }
    int main(void) {
        CSR_WRITE(mtvec, skip);
        for (state = REG(ENTROPY) | 1;;) {
            const uint32_t base = engine();
            switch (draw() % 8) {
                case 0: REG(base + 32) = draw(); break;
                case 1: REG(base + 16) = draw() & 0x707; break;
                case 2: REG(base + 16) = draw(); break;
                case 3: *(volatile uint8_t *)(base + draw() % 0x2B0) = draw(); break;
                case 4: start_dma((void *)place(), (void *)place(), length() % 512); break;
                default: launch(base, place(), length(), place(), length());
            }
        }
    }"""
STARVING = {"node.backend": "keccak", "node.bus.arbitration": "priority", "node.bus.burst": 1}


@every_timing
@pytest.mark.parametrize("seed", range(3))
def test_firmware_that_scribbles_over_the_engine_only_meets_the_time_limit(simulate, tmp_path, timing, seed):
    changes = {
        "node.backend": "keccak",
        "node.keccak.instances": 2,
        "node.bus.check_protocol": "true",
        "simulation.time_limit": "20 ms",
    }
    elf = build_c(KECCAK + SCRIBBLER, tmp_path)
    line = ("exec", elf, "--timing", timing, "--seed", seed, *settings(changes))
    run = simulate(*line, *TRACED, check=False)
    assert (run.process.returncode, run.summary["status"]) == (1, "time_limit")
    assert "base protocol" not in json.dumps(run.summary["diagnostics"])
    assert run.value("SELECT count(*) FROM operations WHERE device = 'keccak1' AND cycles > 0") > 100
    assert run.value("SELECT count(*) FROM transactions WHERE initiator = target AND target = 'keccak0'") > 10
    assert_conserved(run)
    assert simulate(*line, "--set", "simulation.quantum=1 us", check=False).simulated() == run.simulated()


@every_timing
@pytest.mark.parametrize("in_bytes", [0, -1])
def test_a_huge_command_ends_at_the_time_limit_and_is_charged_for_what_it_did(
    simulate, tmp_path, timing, in_bytes
):
    elf = build_c(KECCAK + ENDLESS % in_bytes, tmp_path)
    run = simulate(
        "exec",
        elf,
        *TRACED,
        "--timing",
        timing,
        *settings(STARVING | {"simulation.time_limit": "3 ms"}),
        check=False,
    )
    assert run.summary["status"] == "time_limit"
    assert 3e9 <= run.summary["time_ps"] < 3.001e9
    blocks = run.value("SELECT sum(bytes) FROM transactions WHERE initiator = 'keccak'") / 168
    cycles = run.value("SELECT sum(cycles) FROM operations")
    assert cycles == pytest.approx(blocks * (24 if in_bytes else 28 + 21), rel=0.001)
    assert_conserved(run)


@every_timing
def test_a_huge_command_does_not_outlast_ctrl_c(tmp_path, timing):
    line = command("exec", build_c(KECCAK + ENDLESS % -1, tmp_path), "--timing", timing, *settings(STARVING))
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=30) == 130
        finally:
            process.kill()


@every_timing
def test_code_that_the_engine_writes_runs_after_a_fence(tmp_path, timing):
    source = """
        static volatile uint32_t code[] = {0x00100513, 0x00008067};  // li a0, 1; ret
        int main(void) {
            print(((uint32_t(*)(void))code)());
            REG(KECCAK + 0x100) = 0x00200513;  // A restored state whose next output is `li a0, 2`.
            REG(KECCAK + 32) = 0x3200;
            REG(KECCAK + 8) = (uint32_t)code, REG(KECCAK + 12) = 4, REG(KECCAK + 16) = 1;
            while (REG(KECCAK + 20) & 1) {}
            __asm__ volatile("fence.i" : : : "memory");
            print(((uint32_t(*)(void))code)());
            return 0;
        }"""
    elf = build_c(KECCAK + source, tmp_path)
    assert printed(pqvp("exec", elf, "--timing", timing, "--set", "node.backend=keccak")) == [1, 2]
