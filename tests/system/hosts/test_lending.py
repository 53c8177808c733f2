"""What an owner lends, and takes back."""

import json
import os
import re
import signal
import uuid

import pytest
from lab import ROOT, wait_for


def start_two_slow_cells(lab):
    test = f"echo $$ > {lab.folder}/new; mv {lab.folder}/{{new,pid}}; until [ -e {lab.folder}/go ]; do sleep 0.05; done"
    lab.commit("project", {"archgrid.yml": json.dumps({"gpus": 0, "matrix": {"size": [1, 2]}, "test": test})})
    lab.trigger("project", "--no-wait")
    wait_for((lab.folder / "pid").exists)


def states(lab):
    return [cell["state"] for cell in lab.api("runs/1")["cells"]]


def await_states(lab, *wanted):
    wait_for(lambda: states(lab) == list(wanted))


def test_sigterm_lets_the_cell_finish_and_takes_no_other(empty):
    agent = empty.start_agent("box")
    start_two_slow_cells(empty)
    agent.send_signal(signal.SIGTERM)
    agent.await_text("draining")
    (empty.folder / "go").touch()
    assert (agent.wait(60), states(empty)) == (0, ["passed", "queued"])


def test_sigint_hands_the_cell_back(empty):
    agent = empty.start_agent("box")
    start_two_slow_cells(empty)
    agent.send_signal(signal.SIGINT)
    assert (agent.wait(60), states(empty)) == (0, ["queued", "queued"])


def test_a_drained_host_finishes_its_cell_and_waits(empty):
    empty.start_agent("box")
    start_two_slow_cells(empty)
    empty.succeed("drain", "box", "--data", empty.data)
    (empty.folder / "go").touch()
    await_states(empty, "passed", "queued")
    wait_for(lambda: empty.api("cells/2")["reason"] == "waiting: host box is draining")
    empty.succeed("resume", "box", "--server", empty.url)
    await_states(empty, "passed", "passed")


def test_an_owner_can_pause_their_host_without_using_up_the_cells_tries(empty):
    data = empty.folder / "box"
    empty.succeed("join", empty.invite(), "--server", empty.url, "--data", data, "--name", "box")
    empty.start("agent", "--data", data, "--allow-repo", f"file://{empty.folder}/*")
    start_two_slow_cells(empty)
    for _ in range(4):
        step = "/proc/" + (empty.folder / "pid").read_text().strip()
        (empty.folder / "pid").unlink()
        empty.succeed("pause", "--data", data)
        wait_for(lambda step=step: not os.path.exists(step))
        assert states(empty) == ["queued", "queued"] and "paused" in empty.fetch("/hosts")[1]
        empty.succeed("resume", "--data", data)
        wait_for((empty.folder / "pid").exists)
    (empty.folder / "go").touch()
    await_states(empty, "passed", "passed")


def test_only_the_lent_cards_and_cores_are_used(empty):
    (empty.folder / "driver").write_text(f"580.65.06 0\nGPU-{uuid.uuid4()} 89 0\n{empty.card} 89 0\n")
    assert "no such cards" in empty.archgrid("agent", "--server", empty.url, "--card", "2").stderr
    empty.start_agent("box", "--card", "1", "--cores", "1")
    assert [entry["card"]["uuid"] for entry in empty.api("hosts")["hosts"][0]["cards"]] == [empty.card]
    test = 'echo "lent: $(nproc) $ARCHGRID_JOBS $CUDA_VISIBLE_DEVICES"'
    assert f"lent: 1 1 {empty.card}" in empty.run_cell({"gpus": 1, "matrix": {"gpu": ["sm_89"]}, "test": test})["log"]


def test_a_cell_that_outgrows_the_lent_disk_is_stopped_and_old_mirrors_go(empty):
    abandoned, foreign = empty.folder / "work/archgrid-0123456789abcdef", empty.folder / "work/archgrid-notes"
    for folder in (abandoned, foreign):
        folder.mkdir(parents=True)
    empty.start_agent("box", "--disk", "8M")
    assert (abandoned.exists(), foreign.exists()) == (False, True)
    empty.commit("large", {"archgrid.yml": "{gpus: 0, build: 'true'}", "data": os.urandom(2 << 20).hex()})
    assert empty.trigger("large")["verdict"] == "built"
    cell = empty.run_cell({"build": "head -c 20M /dev/urandom > large; sleep 600"})
    assert (cell["state"], "of disk that box lends" in cell["reason"], len(cell["attempts"])) == ("error", True, 1)
    assert len(list(empty.folder.glob("agent-*/repositories/trusted/*"))) == 1


def test_the_packaged_config_works_and_the_command_line_overrules_it(empty):
    text = (ROOT / "packaging/agent.yml").read_text().replace("/var/lib/archgrid-agent", "beside")
    (empty.folder / "agent.yml").write_text(text.replace("# - github", "- github"))
    empty.succeed("join", empty.invite(), "--server", empty.url, "--data", empty.folder / "beside", "--name", "box")
    agent = empty.start("agent", "--config", empty.folder / "agent.yml", "--isolation=off")
    agent.await_text(r"as box, without isolation, on bundled suites, github.com/my-lab/\*")
    doctor = json.loads(empty.succeed("doctor", "--config", empty.folder / "agent.yml", "--json"))
    assert (doctor["agent"]["isolation"], "role 'agent'" in doctor["agent"]["token"]) == ("on", True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: a\nisolaton: on", "agent.yml:2: .*did you mean 'isolation'"),
        ("isolation: sometimes", "agent.yml:1: .*expected on or off"),
        ("cores: 8 cores", "agent.yml:1: .*expected a whole number"),
        ("name: [a, b]", "agent.yml:1: "),
        ("disk: 50", "expected a size with its unit"),
        ("secret: [UNSET_VARIABLE]", "set this variable"),
    ],
)
def test_a_mistake_in_a_config_is_named(empty, text, message):
    (empty.folder / "agent.yml").write_text(text)
    refused = empty.archgrid("agent", "--config", empty.folder / "agent.yml")
    assert refused.returncode == 2 and re.search(message, refused.stderr), refused.stderr
