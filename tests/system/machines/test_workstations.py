"""Cards that also drive a desktop, serve MPS or are split by MIG."""

import json
import os
import socket
import uuid

import pytest

DESKTOP = "901 G /usr/lib/xorg/Xorg\n902 CG /usr/libexec/gnome-remote-desktop-daemon\n"
MPS_SERVER = "903 C nvidia-cuda-mps-server\n"


def findings_of(rig, kind):
    findings = json.loads(rig.archgrid("doctor", "--json").stdout)["findings"]
    return [finding for finding in findings if finding["kind"] == kind]


@pytest.mark.parametrize("others", [DESKTOP, MPS_SERVER])
def test_a_standing_service_is_no_rival_and_may_be_behind_a_fault(rig, others):
    rig.card_file("others").write_text(others)
    rig.start_agent("box")
    cell = rig.run_cell({"gpus": 1, "test": f"echo 31 >> {rig.card_file('xids')}"})
    assert cell["state"] == "passed" and "Xid 31" in str(cell["warnings"])
    rig.card_file("others").unlink()
    assert rig.run_cell({"gpus": 1, "test": f"echo 31 >> {rig.card_file('xids')}"})["state"] == "failed"


@pytest.mark.parametrize(("process", "state"), [(os.getpid(), "passed"), ("$$", "failed")], ids=["stranger", "own"])
def test_a_program_that_comes_and_goes_during_the_tests_may_be_behind_a_fault(rig, process, state):
    rig.environment["STAND_IN_HIDES_PROCESSES"] = ""
    rig.start_agent("box")
    visit = f"echo {process} >> {rig.card_file('processes')}; echo 13 >> {rig.card_file('xids')}; sleep 1"
    assert rig.run_cell({"gpus": 1, "test": visit})["state"] == state


@pytest.mark.parametrize("job", ["904 C /opt/bin/train\n", MPS_SERVER + "904 M /opt/bin/train\n"])
def test_a_wait_names_the_program_says_how_to_share_and_ends(rig, job):
    rig.card_file("others").write_text(DESKTOP + job)
    assert any("train (process 904)" in finding["message"] for finding in findings_of(rig, "warning"))
    rig.start_agent("box", "--card-wait", "5s")
    [cell] = rig.start_cells(gpus=1)
    rig.await_cell(cell, "testing", "using: train (process 904); --share-cards")
    ended = rig.await_end(cell)
    assert rig.tries(cell) == [("box", "error")] and rig.starts() == []
    assert "train (process 904)" in ended["reason"] and "--share-cards" in ended["fix"]


def test_a_wait_for_another_archgrid_names_it_and_ends(rig):
    holder = rig.start_agent("one")
    rig.start_cells(gpus=1)
    rig.starts(1)
    [cell] = rig.run_locally({"gpus": 1, "test": "true"}, None, "--card-wait", "1s")["cells"]
    assert cell["state"] == "error" and f"archgrid (process {holder.pid})" in cell["reason"]


@pytest.mark.parametrize(("code", "command"), [(802, "fabricmanager"), (804, "LD_LIBRARY_PATH"), (806, "mps-control")])
def test_an_error_of_the_set_up_is_the_hosts_and_quarantines_no_card(rig, code, command):
    rig.card_file("canary").write_text(str(code))
    [finding] = findings_of(rig, "broken")
    rig.start_agent("box")
    cell = rig.run_cell({"gpus": 1, "test": "false"})
    assert (cell["state"], cell["cause"], rig.cards()[rig.card]["state"]) == ("error", "driver-broken", "ready")
    assert command in cell["fix"] and command in finding["fix"]
    rig.card_file("canary").unlink()
    assert rig.run_cell({"gpus": 1, "test": "true"})["state"] == "passed"


def test_a_fault_on_the_bus_is_tried_again(rig):
    rig.start_agent("box")
    cell = rig.run_cell({"gpus": 1, "test": f"[ -e {rig.card_file('xids')} ] || echo 32 > {rig.card_file('xids')}"})
    assert rig.tries(cell["id"]) == [("box", "error"), ("box", "passed")]


@pytest.mark.parametrize("xid", [46, 154, 158])
def test_a_fault_that_asks_for_a_reset_takes_the_card_out_of_service(rig, xid):
    rig.start_agent("box")
    [cell] = rig.start_cells(f"echo {xid} > {rig.card_file('xids')}", gpus=1)
    rig.await_cell(cell, "queued", f"quarantined: the driver reported Xid {xid}")


def test_a_compute_instance_is_named_either_way_and_does_not_answer_for_its_sibling(rig):
    instances = [f"MIG-{uuid.uuid4()}" for _ in range(2)]
    rig.card_file("instances").write_text(f"{instances[0]} 3 0\n{instances[1]} 3 1\n")
    rig.start_agent("box", "--card", f"MIG-{rig.card}/3/1")
    assert list(rig.cards()) == [instances[1]]
    for place, state in (("3 0", "passed"), ("3 1", "failed")):
        assert rig.run_cell({"gpus": 1, "test": f"echo 31 {place} >> {rig.card_file('xids')}"})["state"] == state


def test_only_trusted_steps_reach_mps_from_the_sandbox(rig):
    pipes = rig.folder / "mps"
    pipes.mkdir()
    with socket.socket(socket.AF_UNIX) as control:
        control.bind(f"/proc/self/fd/{os.open(pipes, os.O_RDONLY)}/control")
    rig.environment["CUDA_MPS_PIPE_DIRECTORY"] = str(pipes)
    rig.start_agent("box", "--isolation", "--allow-forks")
    busy = "echo 'CUDA error: CUDA-capable device(s) is/are busy or unavailable'; exit 1"
    matrix = {"gpus": 1, "test": f"[ -S {pipes}/control ] || {{ {busy}; }}"}
    assert rig.run_cell(matrix)["state"] == "passed"
    cell = rig.run_cell(matrix, "--fork")
    assert cell["state"] == "error" and "MPS" in cell["reason"]
