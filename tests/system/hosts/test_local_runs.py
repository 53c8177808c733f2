"""`archgrid run` when it is killed, and beside another."""

import json
import signal

import pytest
from lab import wait_for


def start_waiting_run(lab, *options, **keys):
    """Its test waits for ever, but only the first time."""
    started = lab.folder / "started"
    test = f"test -e {started} || {{ touch {started}; sleep 600; }}; exit ${{CODE:-0}}"
    lab.environment["XDG_DATA_HOME"] = str(lab.folder / "home")
    lab.commit("project", {"archgrid.yml": json.dumps({"gpus": 0, "test": test} | keys)})
    lab.arguments = ("run", lab.folder / "project/archgrid.yml", "--work-root", lab.folder / "work")
    run = lab.start(*lab.arguments, *options, launcher=("env", "--default-signal=HUP"))
    wait_for(started.exists)
    return run


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP])
def test_the_next_run_clears_away_the_copies_of_one_that_was_killed(empty, ending):
    run = start_waiting_run(empty)
    empty.succeed(*empty.arguments)
    assert len(list(empty.folder.glob("work/*/archgrid.yml"))) == 1, "a live run keeps its copy"
    run.send_signal(ending)
    run.wait()
    empty.succeed(*empty.arguments)
    assert list((empty.folder / "work").iterdir()) == []


def test_a_second_run_remembers_the_cards_and_offers_no_report_of_another_cell(empty):
    start_waiting_run(empty, "--only", "gpus=0", matrix={"gpus": [0, 1], "gpu": ["sm_89"]})
    empty.environment["CODE"] = "1"
    failed = empty.archgrid(*empty.arguments).stdout
    assert "reproduce:" in failed and "archgrid report" not in failed
    (empty.folder / "driver").write_text("580.65.06 0\n")
    [cell] = json.loads(empty.archgrid(*empty.arguments, "--only", "gpus=1", "--json").stdout)["cells"]
    assert cell["state"] == "error" and empty.card in cell["reason"]
