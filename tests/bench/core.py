#!/usr/bin/env python3
"""Times `pqvp exec` against QEMU on the same ELF files, with cycle and energy accounting on.

Each time is that of the whole command, start-up included, and the best of several runs taken in turn.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCES = HERE / "programs"
PROGRAMS = sorted(path.stem for path in SOURCES.glob("*.c") if path.stem != "main")

PQVP = str(HERE.parents[1] / "pqvp")
QEMU = ["qemu-system-riscv32", "-M", "virt", "-bios", "none"]
QEMU += ["-nographic", "-nic", "none", "-monitor", "none"]

# Each command ends with the ELF file.
SIMULATORS = {
    "JIT": [PQVP, "exec", "--set", "node.cpu.engine=jit"],
    "interpreter": [PQVP, "exec", "--set", "node.cpu.engine=interpreter"],
    "QEMU icount": [*QEMU, "-icount", "shift=0", "-kernel"],
    "QEMU free": [*QEMU, "-kernel"],
}
RATIOS = [("JIT", "QEMU icount"), ("JIT", "QEMU free"), ("interpreter", "QEMU icount")]

# Code and data lie in different pages: QEMU is slow on stores to a page that holds code.
LAYOUT = {
    "__flash": 0x8000_0000,
    "__flash_size": 0x10_0000,
    "__ram": 0x8010_0000,
    "__ram_size": 0x70_0000,
    "__stack_size": 0x1_0000,
}


def build(program: str, directory: Path) -> Path:
    elf = directory / f"{program}.elf"
    flags = ["-O2", "-Wall", "-Wextra", "-march=rv32imac", "-mabi=ilp32", "--specs=picolibc.specs"]
    layout = [f"-Wl,--defsym={name}={value:#x}" for name, value in LAYOUT.items()]
    sources = [str(SOURCES / "main.c"), str(SOURCES / f"{program}.c")]
    subprocess.run(["riscv64-unknown-elf-gcc", *flags, *layout, *sources, "-o", str(elf)], check=True)
    return elf


def measure(elf: Path, runs: int) -> dict[str, float]:
    """Returns each simulator's best time in seconds, having checked that all print the same checksum."""
    times: dict[str, list[float]] = {name: [] for name in SIMULATORS}
    outputs: set[tuple[str, str]] = set()
    for _ in range(runs):
        for name, command in SIMULATORS.items():
            start = time.perf_counter()
            result = subprocess.run(
                [*command, str(elf)], stdin=subprocess.DEVNULL, capture_output=True, text=True
            )
            times[name].append(time.perf_counter() - start)
            if result.returncode != 0 or not result.stdout.strip():
                sys.exit(f"{elf.stem} failed on {name} with status {result.returncode}:\n{result.stderr}")
            outputs.add((name, result.stdout.strip()))
    if len({output for _, output in outputs}) != 1:
        sys.exit(f"the checksums of {elf.stem} differ: {sorted(outputs)}")
    return {name: min(seconds) for name, seconds in times.items()}


def print_row(cells: list[str], header: list[str]) -> None:
    padded = [cell.rjust(len(title)) for cell, title in zip(cells[1:], header[1:], strict=True)]
    print("|", " | ".join([cells[0].ljust(len(header[0])), *padded]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "programs", nargs="*", metavar="PROGRAM", help=f"of {', '.join(PROGRAMS)}; all by default"
    )
    parser.add_argument("--runs", type=int, default=3, help="runs of each command (default: %(default)s)")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.programs) - set(PROGRAMS)):
        parser.error(f"no such program: {', '.join(unknown)}")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")

    # The launcher builds pqvp when it has to, which must not be timed.
    subprocess.run([PQVP, "--help"], stdout=subprocess.DEVNULL, check=True)
    header = ["Program".ljust(14), *(f"{name}, s" for name in SIMULATORS)]
    header += [f"{ours} vs {peer}" for ours, peer in RATIOS]
    print_row(header, header)
    print_row(["-" * len(header[0]), *("-" * (len(title) - 1) + ":" for title in header[1:])], header)

    speed_ups: list[list[float]] = []
    with tempfile.TemporaryDirectory() as directory:
        for program in arguments.programs or PROGRAMS:
            times = measure(build(program, Path(directory)), arguments.runs)
            speed_ups.append([times[peer] / times[ours] for ours, peer in RATIOS])
            cells = [f"{seconds:.2f}" for seconds in times.values()]
            print_row([program, *cells, *(f"{ratio:.2f}x" for ratio in speed_ups[-1])], header)
    means = [statistics.geometric_mean(column) for column in zip(*speed_ups, strict=True)]
    print_row(["geometric mean", *("" for _ in SIMULATORS), *(f"{mean:.2f}x" for mean in means)], header)


if __name__ == "__main__":
    main()
