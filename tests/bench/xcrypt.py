#!/usr/bin/env python3
"""Times decryptions on XCRYPT's schoolbook tile against the same experiment in NumPy, each on one thread.

A trial makes a Saber key and a ciphertext, programs the key into cells that each have their own error, and
decrypts through the bitlines and ADCs. pqvp's time includes its start-up, and NumPy's does not.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402
from numpy.lib.stride_tricks import sliding_window_view  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
SIMULATOR = Path(os.environ.get("PQVP_BUILD_DIR", ROOT / "build"), "bin/pqvp-sim")
N, RANK, ROWS, BITS, CELLS, OFFSET = 256, 3, 128, 10, 4, 4
BLOCKS = RANK * N // ROWS
TWIST = np.exp(1j * np.pi * np.arange(N) / N)
WEIGHTS = 2.0 ** np.add.outer(np.arange(BITS), np.arange(CELLS))


def products(rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """The exact inner product of each row with the vector."""
    spectrum = (np.fft.fft(rows * TWIST) * np.fft.fft(vector * TWIST)).sum(axis=-2)
    return np.asarray(np.rint((np.fft.ifft(spectrum) / TWIST).real), dtype=np.int64)


def normal(random: np.random.Generator, sigma: float, count: int) -> np.ndarray:
    """Box and Muller's transform, which is faster here than `standard_normal`."""
    uniform = random.random((2, (count + 1) // 2), dtype=np.float32)
    radius, angle = np.sqrt(-2 * sigma**2 * np.log(1 - uniform[0])), 2 * np.pi * uniform[1]
    return np.concatenate([radius * np.cos(angle), radius * np.sin(angle)])[:count]


def on_crossbars(
    key: np.ndarray, inputs: np.ndarray, sigma: float, random: np.random.Generator
) -> np.ndarray:
    entries = (np.concatenate([-key[:, 1:], key], axis=1) + OFFSET).astype(np.uint8)
    planes = entries[:, None] >> np.arange(CELLS, dtype=np.uint8)[:, None] & 1
    matrices = sliding_window_view(planes, N, axis=2)[:, :, ::-1]  # By polynomial, cell, row and column.
    cells = matrices.transpose(0, 2, 1, 3).reshape(BLOCKS, ROWS, CELLS * N)
    flipped = cells.sum(axis=1, dtype=np.uint8, keepdims=True) > ROWS // 2
    cells ^= flipped
    conductances = cells.astype(np.float32)
    if sigma:
        on = np.flatnonzero(cells.view(bool))  # Only these need an error.
        conductances.ravel()[on] = 1 + normal(random, sigma, on.size)
    wordlines = (inputs.reshape(BLOCKS, 1, ROWS) >> np.arange(BITS)[:, None] & 1).astype(np.float32)
    codes = np.clip(np.rint(wordlines @ conductances), 0, ROWS // 2)
    codes = np.where(flipped, wordlines.sum(axis=2, keepdims=True) - codes, codes)
    sums = np.tensordot(WEIGHTS, codes.sum(axis=0).reshape(BITS, CELLS, N))
    return np.asarray(sums - OFFSET * inputs.sum(), dtype=np.int64)


def numpy_failures(sigma: float, trials: int) -> int:
    random = np.random.Generator(np.random.SFC64(1))
    np.empty(30 << 20, np.uint8)  # Once it has freed this, glibc keeps the memory of large temporaries.
    failures = 0
    for _ in range(trials):
        matrix = random.integers(1 << 13, size=(RANK, RANK, N))
        key, fresh = random.binomial(8, 0.5, (2, RANK, N)) - 4
        message = random.integers(2, size=N)
        public_key = (products(matrix.transpose(1, 0, 2), key) + 4) >> 3 & 1023
        rounded = (products(matrix, fresh) + 4) >> 3 & 1023
        masked = (products(public_key, fresh) + 4 - 512 * message) >> 6 & 15
        decrypted = (on_crossbars(key, rounded, sigma, random) + 228 - 64 * masked) >> 9 & 1
        failures += not np.array_equal(decrypted, message)
    return failures


def pqvp_failures(sigma: float, trials: int) -> int:
    line = [str(SIMULATOR), "experiment", "xcrypt.decrypt", f"--trials={trials}"]
    output = subprocess.check_output([*line, f"--set=node.xcrypt.cell_sigma={sigma}"])
    return int(json.loads(output)["failures"])


def measure(count_failures: Callable[[float, int], int], sigma: float, trials: int) -> tuple[float, int]:
    """The best of three times for a trial, in seconds, and the failures."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        failures = count_failures(sigma, trials)
        times.append(time.perf_counter() - start)
    return min(times) / trials, failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="default: %(default)s")
    parser.add_argument(
        "--sigma", type=float, default=0.023, help="of the noisy cells (default: %(default)s)"
    )
    arguments = parser.parse_args()
    subprocess.run([ROOT / "pqvp", "--help"], stdout=subprocess.DEVNULL, check=True)  # It builds if it must.

    trials, own_times = arguments.trials, []
    for name, sigma in (("noisy", arguments.sigma), ("ideal", 0)):
        (own, own_failures), (peer, peer_failures) = (
            measure(side, sigma, trials) for side in (pqvp_failures, numpy_failures)
        )
        print(f"{name}: pqvp {1e3 * own:.3f} ms, NumPy {1e3 * peer:.3f} ms, {peer / own:.1f}x; ", end="")
        print(f"{own_failures} and {peer_failures} of {trials} fail")
        if abs(own_failures - peer_failures) > 4 * np.sqrt(own_failures + peer_failures):
            sys.exit("the two are not running the same experiment")
        own_times.append(own)
    print(f"ideal cells take {own_times[1] / own_times[0]:.2f} of the time of noisy ones")


if __name__ == "__main__":
    main()
