"""A card's fault is never the code's, and the code's is never the card's."""

import pytest
from lab import wait_for


def await_card(rig, state, card=None):
    wait_for(lambda: rig.cards()[card or rig.card]["state"] == state)
    return rig.cards()[card or rig.card]


@pytest.mark.parametrize(
    ("behaviour", "reason"),
    [
        ("wrong", "computed 1 of 262144 values wrongly"),
        ("719", "CUDA_ERROR_LAUNCH_FAILED"),
        ("crash", "killed by signal 9"),
        ("hang", "timed out"),
    ],
)
def test_a_card_that_answers_but_cannot_compute_gets_no_test_until_its_canary_passes(rig, behaviour, reason):
    rig.environment["ARCHGRID_DRIVER_TIMEOUT_S"] = "5"
    rig.card_file("canary").write_text(behaviour)
    rig.start_agent("box", "--canary-interval", "1s")
    assert reason in await_card(rig, "quarantined")["reason"]
    assert reason in rig.fetch("/hosts")[1]
    [cell] = rig.start_cells(gpus=1)
    rig.await_cell(cell, "queued", "quarantined")
    assert rig.starts() == []

    rig.card_file("canary").unlink()
    rig.go()
    assert rig.await_end(cell)["state"] == "passed" and rig.cards()[rig.card]["state"] == "ready"


@pytest.mark.parametrize(
    ("aspect", "text", "reason"),
    [("xids", "79", "Xid 79, a fall off the bus"), ("xids", "48", "Xid 48"), ("lost", "", "GPU is lost")],
)
def test_a_hardware_fault_ends_the_tests_and_the_cell_goes_elsewhere(rig, aspect, text, reason):
    rig.start_agent("box")
    [cell] = rig.start_cells(gpus=1)
    rig.starts(1)
    rig.start_other_host("spare")
    rig.card_file(aspect).write_text(text + "\n")
    rig.go(rig.starts(2)[1][0])
    ended = rig.await_end(cell)
    assert rig.tries(cell) == [("box", "error"), ("spare", "passed")]
    assert reason in ended["attempts"][1]["outcome"]["reason"] and reason in await_card(rig, "quarantined")["reason"]


@pytest.mark.parametrize(
    ("aspect", "text", "exit_code", "reason"),
    [("ecc", "3", 0, "it had 2 uncorrected ECC errors"), ("canary", "wrong", 1, "its canary failed")],
)
def test_a_card_that_is_sick_after_the_tests_voids_them_until_an_admin_returns_it(rig, aspect, text, exit_code, reason):
    rig.card_file("ecc").write_text("1")
    rig.start_agent("box")
    once = rig.folder / "once"
    script = f"if mkdir {once}; then echo {text} > {rig.card_file(aspect)}; exit {exit_code}; fi"
    rig.go()
    [cell] = rig.start_cells(script, gpus=1)
    assert reason in await_card(rig, "quarantined")["reason"]
    rig.await_cell(cell, "queued", "quarantined")

    rig.succeed("resume", rig.card, "--server", rig.url)
    rig.await_end(cell)
    assert rig.tries(cell) == [("box", "error"), ("box", "passed")] and rig.cards()[rig.card]["state"] == "ready"
    assert rig.card in str(rig.api("admin-actions"))


@pytest.mark.parametrize(
    ("xid", "exit_code", "keys", "state", "words"),
    [
        (31, 1, {}, "failed", "had Xid 31, an illegal memory access"),
        (31, 0, {}, "failed", "a kernel faulted, and no test noticed"),
        (31, 0, {"card_faults": "allow"}, "passed", "had Xid 31"),
        (63, 0, {}, "passed", "had Xid 63"),
    ],
)
def test_other_xids_leave_the_card_in_service(rig, xid, exit_code, keys, state, words):
    agent = rig.start_agent("box")
    [cell] = rig.start_cells(f"echo {xid} >> {rig.card_file('xids')}; exit {exit_code}", gpus=1, **keys)
    ended = rig.await_end(cell)
    assert rig.tries(cell) == [("box", state)] and words in ended["reason"] + str(ended["warnings"])
    assert rig.cards()[rig.card]["state"] == "ready" and agent.log.read_text().count("the canary passed") == 2


def test_a_contained_memory_error_costs_a_try_and_no_card(rig):
    rig.start_agent("box")
    rig.go()
    [cell] = rig.start_cells(f"if mkdir {rig.folder}/once; then echo 94 > {rig.card_file('xids')}; exit 1; fi", gpus=1)
    rig.await_end(cell)
    assert rig.tries(cell) == [("box", "error"), ("box", "passed")]


def test_a_new_driver_is_noticed_and_proven(rig):
    agent = rig.start_agent("box")
    agent.await_text("the canary passed")
    rig.set_driver("590.44.01")
    wait_for(lambda: rig.api("hosts")["hosts"][0]["inventory"]["driver"]["version"] == "590.44.01")
    assert agent.log.read_text().count("the canary passed") == 2


def test_a_new_toolkit_is_noticed(rig):
    def versions():
        return [toolkit["version"] for toolkit in rig.api("hosts")["hosts"][0]["inventory"]["toolkits"]]

    rig.environment |= {"XDG_DATA_HOME": str(rig.folder), "ARCHGRID_TOOLKIT_SEARCH": "all"}
    rig.start_agent("box")
    assert "12.1.66" not in versions()
    nvcc = rig.folder / "new/bin/nvcc"
    nvcc.parent.mkdir(parents=True)
    nvcc.write_text("#!/bin/sh\necho 'Cuda compilation tools, release 12.1, V12.1.66'; echo sm_89\n")
    nvcc.chmod(0o755)
    nvcc.with_suffix(".profile").touch()
    (rig.folder / "archgrid/toolkits").mkdir(parents=True)
    (rig.folder / "new").rename(rig.folder / "archgrid/toolkits/12.1")
    wait_for(lambda: "12.1.66" in versions())
