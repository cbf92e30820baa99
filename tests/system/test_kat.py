"""`pqvp kat` and `pqvp validate`."""

import hashlib
import json
import re

import pytest

from firmware_saber import Saber
from support import assert_refused, pqvp, vector_file

# Count 0 of every known-answer file that NIST's procedure makes, and the coins that Saber draws from it.
NIST_SEED = "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479D09D86DC9ABCFDE7056A8C266F9EF97ED08541DBD2E1FFA1"
COINS = bytes.fromhex(
    "7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D"
    "8626ED79D451140800E03B59B956F8210E556067407D13DC90FA9E8B872BFB8F"
    "147C03F7A5BEBBA406C8FAE1874D7F13C80EFE79A3A9A874CC09FE76F6997615"
    "C82CE050A6DD85FEA63DD0656AF146B1880F91ABC0072C92A9DA1778769C4661"
)
# SHA-256 of pk, sk, ct and ss in that case, from the Saber team's round-3 files.
PINNED = {
    "lightsaber": "464089a47ae84ca548652691af5662e4b7ad5549e189716763279888b539be01",
    "saber": "acb7b30b584588a1607f76169bd0609f0e887af406fabc3162824c89b39a01ee",
    "firesaber": "11fc7da4e8f78943f4bd60d1fb7c0e14878ce3a161ed06b3436f459899e9e94d",
}
FIELDS = ["keygen_coins", "encaps_coins", "pk", "sk", "ct", "ss", "ct_bad", "ss_bad"]


def first_case(*fields, scheme="saber"):
    """Count 0 of the official file, made again so that a checkout needs no copy, and a bad ciphertext."""
    saber = Saber(scheme)
    pk, sk = saber.keygen(COINS[:96])
    ct, ss = saber.encaps(pk, COINS[96:])
    assert hashlib.sha256(pk + sk + ct + ss).hexdigest() == PINNED[scheme]
    ct_bad = bytes([ct[0] ^ 1]) + ct[1:]
    ss_bad = saber.rejection(sk, ct_bad)
    values = dict(zip(FIELDS, (COINS[:96], COINS[96:], pk, sk, ct, ss, ct_bad, ss_bad), strict=True))
    return "count = 0\n" + "".join(f"{field} = {values[field].hex().upper()}\n" for field in fields)


def kat(tmp_path, text, *options, scheme="saber", **saved_as):
    path = tmp_path / "case.rsp"
    path.write_text(text, **saved_as)
    return pqvp("kat", path, "--scheme", scheme, *options, check=False)


@pytest.mark.parametrize("timing", ["lt", "at"])
@pytest.mark.parametrize("backend", ["software", "saber"])
@pytest.mark.parametrize("scheme", ["lightsaber", "saber", "firesaber"])
def test_the_official_vectors_pass(scheme, backend, timing):
    options = [
        "--scheme",
        scheme,
        "--backend",
        backend,
        "--timing",
        timing,
        "--set",
        "node.bus.check_protocol=true",
    ]
    assert "10 cases, 60 answers, 0 wrong" in pqvp("kat", vector_file(scheme), *options).stdout


@pytest.mark.parametrize("backend", ["software", "saber"])
@pytest.mark.parametrize("bit_manipulation", ["false", "true"])
@pytest.mark.parametrize("scheme", PINNED)
def test_the_pinned_answers_pass(tmp_path, scheme, backend, bit_manipulation):
    options = ["--backend", backend, "--set", f"node.cpu.bit_manipulation={bit_manipulation}"]
    assert (
        "6 answers, 0 wrong"
        in kat(tmp_path, first_case(*FIELDS, scheme=scheme), *options, scheme=scheme).stdout
    )


@pytest.mark.parametrize("backend", ["software", "saber"])
@pytest.mark.parametrize("field", FIELDS)
def test_one_wrong_digit_in_any_field_fails(tmp_path, field, backend):
    text = re.sub(
        rf"^({field} = .*)(.)$",
        lambda m: m[1] + ("0" if m[2] != "0" else "1"),
        first_case(*FIELDS),
        flags=re.M,
    )
    process = kat(tmp_path, text, "--backend", backend)
    assert process.returncode == 1
    assert re.search(r"case\.rsp:\d: count 0: \w+ gave another", process.stderr)


def test_a_run_that_is_cut_short_claims_no_answers(tmp_path):
    process = kat(tmp_path, first_case(*FIELDS), "--set", "simulation.time_limit=1 ms")
    assert process.returncode == 1
    assert "0 answers" in process.stdout


def test_a_file_in_nists_own_form_passes(tmp_path):
    assert (
        "5 answers, 0 wrong"
        in kat(tmp_path, first_case("pk", "sk", "ct", "ss") + f"seed = {NIST_SEED}\n").stdout
    )


def test_a_public_key_with_no_coins_is_still_checked(tmp_path):
    text = first_case("pk", "sk", "ct", "ss")
    assert kat(tmp_path, text).returncode == 0
    assert kat(tmp_path, text.replace("pk = 2", "pk = 3")).returncode == 1


def test_a_file_as_windows_saves_it_passes(tmp_path):
    text = first_case(*FIELDS).swapcase().replace(" = ", "=")
    assert "6 answers, 0 wrong" in kat(tmp_path, text, encoding="utf-8-sig", newline="\r\n").stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# nothing\n", ["no cases"]),
        ("count = 0\n", ["no fields"]),
        ("pk = 00\n", ["case.rsp:1", "before the first"]),
        ("count = 0\nss = 0G\n", ["case.rsp:2", "'G'"]),
        ("count = 0\nss = 000\n", ["odd number"]),
        ("count = 0\nss\n", ["name = value"]),
        ("count = 0\nsss = 00\n", ["'ss'?"]),
        (f"count = 0\nss = {'00' * 32}\n", ["check its ss"]),
        (f"count = 0\npk = {'00' * 672}\n", ["672 bytes", "--scheme lightsaber"]),
    ],
)
def test_a_bad_vector_file_is_refused(tmp_path, text, words):
    assert_refused(kat(tmp_path, text), *words)


def test_validate_matches_the_rtl_exactly_and_the_paper_within_a_percent():
    figures = {figure["figure"]: figure for figure in json.loads(pqvp("validate", "--json").stdout)}
    measured_on_rtl = [figure for figure in figures.values() if "RTL" in figure["source"]]
    assert len(measured_on_rtl) == 31
    assert all(figure["simulated"] == figure["published"] for figure in measured_on_rtl)
    for operation, cycles in (("keygen", 5453), ("encaps", 6618), ("decaps", 8034)):
        assert figures[f"{operation}, total"]["simulated"] == pytest.approx(cycles, rel=0.01)
    differing = [figure for figure in figures.values() if figure["status"] == "differs"]
    text = pqvp("validate").stdout
    assert differing and all(figure["reason"] in text for figure in differing)
