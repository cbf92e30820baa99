"""The firmware's hashes and KEM: right, within budget, in constant time, and leaving no secret behind."""

import hashlib
import struct
from functools import cache

import pytest

from firmware_saber import Saber, h
from firmware_support import BACKENDS, SCHEMES, execute, kem_settings, shown
from support import FIRMWARE, qemu

every_scheme = pytest.mark.parametrize("scheme", SCHEMES)
every_backend = pytest.mark.parametrize("backend", BACKENDS)


@cache
def operations(scheme, backend):
    return shown("kem_operations", *kem_settings(scheme, backend))


def costs(scheme, backend, operation):
    """The instructions and cycles of each call."""
    return [struct.unpack("<2I", cost) for cost in operations(scheme, backend)[f"{operation}_cost"]]


@every_backend
def test_hashes_agree_with_hashlib(backend):
    lines = [line.split(" ") for line in execute("hashes", f"node.backend={backend}").stdout.splitlines()]
    data = bytes.fromhex(lines[0][1])
    assert len(lines) == 1 + 2 * (4 * 16 + 2 * 6)
    for (_, length), (name, digest) in zip(lines[1::2], lines[2::2], strict=True):
        expected = hashlib.new(name, data[: int.from_bytes(bytes.fromhex(length), "little")])
        assert digest == (expected.hexdigest(400) if name.startswith("shake") else expected.hexdigest())


@every_scheme
def test_transform_products_equal_schoolbook_ones_at_the_extremes(scheme):
    assert execute("products", f"node.scheme={scheme}").returncode == 0


@every_scheme
@every_backend
def test_kem_follows_the_specification_and_refuses_keys_out_of_range(scheme, backend):
    saber, values = Saber(scheme), operations(scheme, backend)
    assert len(set(values["sk"])) == 4
    for case in range(4):
        got = {name: column[case] for name, column in values.items()}
        assert (got["pk"], got["sk"]) == saber.keygen(got["keygen_coins"])
        assert (got["ct"], got["ss"]) == saber.encaps(got["pk"], got["encaps_coins"])
        assert got["ss_bad"] == saber.rejection(got["sk"], got["ct_bad"])


def test_software_saber_is_within_its_instruction_budget():
    total = sum(costs("saber", "software", operation)[0][0] for operation in ("keygen", "encaps", "decaps"))
    assert total <= 2_500_000


def test_qemu_counts_the_same_instructions_for_software_saber():
    lines = qemu(FIRMWARE / "tests/kem_operations.elf").stdout.splitlines()
    counted = [bytes.fromhex(line.split()[1])[:4] for line in lines if line.startswith("encaps_cost")]
    assert counted == [cost[:4] for cost in operations("saber", "software")["encaps_cost"]]


@every_scheme
@every_backend
@pytest.mark.parametrize("operation", ["keygen", "encaps", "decaps"])
def test_cost_depends_on_neither_the_secret_nor_rejection(scheme, backend, operation):
    measured = costs(scheme, backend, operation)
    assert len(measured) >= 4
    assert len(set(measured)) == 1


@every_scheme
def test_software_leaves_nothing_secret_on_the_stack(scheme):
    assert execute("residue", *kem_settings(scheme, "software")).returncode == 0


def words(data):
    return {data[at : at + 8] for at in range(0, len(data), 8)}


@every_scheme
def test_coprocessor_is_left_with_public_data_only(scheme):
    values = shown("residue", *kem_settings(scheme, "saber"))
    assert len(values["memory"]) == 8
    public = {bytes(8)}
    for memory, pk, ct in zip(values["memory"], values["pk"], values["ct"], strict=True):
        public |= words(pk + h(pk) + ct + Saber(scheme).matrix_bytes(pk[-32:]))
        assert [at // 8 for at in range(0, len(memory), 8) if memory[at : at + 8] not in public] == []
