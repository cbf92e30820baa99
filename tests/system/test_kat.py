"""`pqvp kat` and `pqvp validate`."""

import json
import re

import pytest

from support import assert_refused, pqvp, vector_file

# Count 0 of every known-answer file that NIST's procedure makes.
NIST_SEED = "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479D09D86DC9ABCFDE7056A8C266F9EF97ED08541DBD2E1FFA1"
FIELDS = ["keygen_coins", "encaps_coins", "pk", "sk", "ct", "ss", "ct_bad", "ss_bad"]


def first_case(*fields):
    text = vector_file("saber").read_text()
    return "count = 0\n" + "".join(re.search(rf"^{field} = .*\n", text, re.M)[0] for field in fields)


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
