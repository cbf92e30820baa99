"""How handshake.elf uses its node, as its spans and operations show."""

import pytest

from support import FIRMWARE, Results, options, pqvp


def run(out, *settings, check=True):
    return Results(out, "run", "saber-coprocessor", *options(settings), check=check)


@pytest.mark.parametrize("keys", ["static+ephemeral", "ephemeral"])
def test_no_handshake_starts_until_a_slow_server_has_provisioned_every_client(tmp_path, keys):
    results = run(tmp_path, f"handshake.keys={keys}", "client.count=8", "server.cpu.clock=1 MHz")
    provisioned = results.value("SELECT end_ps FROM spans WHERE name = 'provision' AND node = 'server'")
    first = results.value("SELECT min(start_ps) FROM spans WHERE name = 'handshake'")
    assert provisioned <= first


@pytest.mark.parametrize(("instances", "nodes"), [(1, []), (2, [("client",), ("server",)])])
def test_two_coprocessors_overlap_the_independent_operations(tmp_path, instances, nodes):
    results = run(tmp_path, f"client.saber.instances={instances}", f"server.saber.instances={instances}")
    overlapping = """SELECT DISTINCT a.node FROM operations a JOIN operations b ON a.node = b.node
                     WHERE a.id < b.id AND a.name LIKE 'vmul%' AND b.name LIKE 'vmul%'
                     AND a.start_ps < b.end_ps AND b.start_ps < a.end_ps ORDER BY 1"""
    assert results.rows(overlapping) == nodes


def test_small_frames_of_several_clients_interleave_on_a_slow_link(tmp_path):
    settings = "client.count=3", "handshake.count=2", "link.mtu=67 B", "link.bandwidth=250 kbit/s"
    results = run(tmp_path, *settings)
    assert results.summary["handshakes"]["completed"] == 6
    assert results.rows("SELECT count(*) FROM spans WHERE name = 'handshake' AND node = 'server'") == [(12,)]
    assert results.rows("SELECT 1 FROM spans WHERE name = 'await link' LIMIT 1")


@pytest.mark.parametrize("timeout", ["10 us", "400 us"])  # Too short for provisioning; too short for REPLY.
def test_time_out_fails_each_handshake_once_and_both_nodes_exit(tmp_path, timeout):
    summary = run(tmp_path, f"handshake.timeout={timeout}", "handshake.count=3", check=False).summary
    assert (summary["handshakes"]["completed"], summary["handshakes"]["failed"]) == (0, 3)
    assert [node["exit_status"] for node in summary["nodes"].values()] == [1, 1]
    assert any("timed out waiting for the peer" in entry["message"] for entry in summary["diagnostics"])


def test_a_missing_device_is_named():
    process = pqvp("exec", FIRMWARE / "handshake.elf", check=False)
    assert (process.returncode, process.stdout) == (1, "nic: a device is missing\n")
