"""The firmware's runtime and drivers, on the platform's devices."""

import hashlib

import numpy as np
import pytest

from firmware_support import execute, kem_settings, shown
from reference_gaussian import gaussian_samples, keystream
from references import SABER

every_wait = pytest.mark.parametrize("wait", ["interrupt", "poll"])
every_mover = pytest.mark.parametrize("dma", ["true", "false"])
every_timing = pytest.mark.parametrize("timing", ["lt", "at"])


@every_wait
@every_timing
def test_dma_driver_copies_reports_errors_and_times_out(wait, timing):
    assert execute("dma_driver", f"node.driver.wait={wait}", timing=timing).returncode == 0


@every_wait
@every_mover
@every_timing
def test_saber_driver_works_through_windows_and_port_reports_errors_and_times_out(wait, dma, timing):
    settings = (
        "node.backend=saber",
        f"node.driver.wait={wait}",
        f"node.driver.dma={dma}",
    )
    assert execute("saber_driver", *settings, timing=timing).returncode == 0


@every_wait
@every_mover
@every_timing
@pytest.mark.parametrize("scheme", ["saber", "ml-kem-512"])
def test_xcrypt_driver_reports_errors_and_its_tile_holds_the_right_key(scheme, wait, dma, timing):
    settings = f"node.driver.wait={wait}", f"node.driver.dma={dma}", "node.xcrypt.costs.row_write=1 us"
    assert execute("xcrypt_driver", *kem_settings(scheme, "xcrypt"), *settings, timing=timing).returncode == 0


@every_wait
@every_mover
@every_timing
def test_leia_driver_samples_hashes_reports_errors_and_times_out(wait, dma, timing):
    settings = "node.backend=leia", f"node.driver.wait={wait}", f"node.driver.dma={dma}"
    values = shown("leia_driver", *settings, timing=timing)
    key, message = values["key"][0], values["message"][0]
    gaussian, binomial, wide = (
        np.frombuffer(b"".join(values[name]), "<i4") for name in ("gaussian", "binomial", "wide")
    )
    ones = (
        np.unpackbits(np.frombuffer(keystream(key, 1, 0, 1024), np.uint8))
        .reshape(256, 2, 16)
        .sum(axis=2, dtype=int)
    )

    assert list(gaussian) == list(gaussian_samples(215, 100, key, 0))
    assert list(binomial) == list(ones[:, 0] - ones[:, 1])
    assert list(wide[:256]) == list(
        11 * gaussian_samples(215, 100, key, 2) + 10 * gaussian_samples(215, 100, key, 3)
    )
    assert wide.std() == pytest.approx(215 * np.hypot(11, 10), rel=0.02)
    assert values["digest"] == [hashlib.sha256(message).digest(), hashlib.sha512(message).digest()]


@pytest.mark.parametrize("scheme", SABER)
@every_wait
def test_eleven_coprocessors_work_at_once(scheme, wait):
    # A slow clock keeps the first instance busy until the core has loaded the last.
    settings = (
        "node.saber.instances=11",
        "node.saber.clock=10 MHz",
        f"node.driver.wait={wait}",
    )
    values = shown("instances", *kem_settings(scheme, "saber"), *settings)
    assert int.from_bytes(values["units"][0], "little") == 11


def test_unexpected_trap_prints_its_cause_and_pc():
    result = execute("trap", check=False)
    shown_pc, report = result.stdout.splitlines()
    pc = int.from_bytes(bytes.fromhex(shown_pc.split()[1]), "little")
    assert result.returncode == 3
    assert report.startswith(f"unexpected trap: cause 0x00000002 at pc {pc:#010x}")


@every_wait
def test_code_in_the_docs_runs(wait):
    assert execute("examples", "node.backend=saber+leia", f"node.driver.wait={wait}").returncode == 0
