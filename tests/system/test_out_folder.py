"""--out never destroys a file that pqvp did not write."""

import pytest

from support import assert_refused, pqvp


def names_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".pqvp-files.sha256")


@pytest.mark.parametrize("name", ["summary.json", "trace.db", "resolved.toml", "report.html"])
@pytest.mark.parametrize("after_a_run", [False, True])
def test_a_foreign_or_edited_file_in_the_way_stops_the_run(tmp_path, name, after_a_run):
    if after_a_run:
        pqvp("run", "saber-software", "--out", tmp_path)
    (tmp_path / name).write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert_refused(pqvp("run", "saber-software", "--report", "--out", tmp_path, check=False), name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_new_run_replaces_all_of_an_earlier_one_and_nothing_else(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    pqvp("run", "saber-software", "--report", "--out", tmp_path)
    pqvp("run", "saber-coprocessor", "--out", tmp_path)
    assert names_in(tmp_path) == ["notes.txt", "resolved.toml", "summary.json", "trace.db"]
    assert "saber-coprocessor" in (tmp_path / "summary.json").read_text()


def test_bad_input_leaves_an_earlier_run_whole(tmp_path):
    pqvp("run", "saber-software", "--out", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert_refused(
        pqvp("run", "saber-software", "--set", "server.bus.width=5", "--out", tmp_path, check=False)
    )
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_link_or_a_file_is_not_written_through(tmp_path):
    (tmp_path / "trace.db").symlink_to(tmp_path / "elsewhere")
    assert_refused(pqvp("run", "saber-software", "--out", tmp_path, check=False), "trace.db")
    (tmp_path / "file").write_text("mine")
    assert_refused(pqvp("run", "saber-software", "--out", tmp_path / "file", check=False), "not a folder")


def test_without_out_a_run_gets_a_folder_of_its_own(tmp_path):
    pqvp("run", "saber-software", cwd=tmp_path)
    assert names_in(tmp_path / "pqvp-results/saber-software") == ["resolved.toml", "summary.json", "trace.db"]
