import re

import pytest
from rig import has_died


@pytest.mark.parametrize(
    ("script", "state"),
    [
        ("sleep 600 & echo $! > PIDS; wait", "failed"),
        ("exec >&- 2>&-; sleep 600 & echo $! > PIDS; wait", "failed"),
        ("(setsid sleep 600 & echo $! > PIDS)", "passed"),
        (
            "(mpiexec.mpich -n 2 sh -c 'echo $$ >> PIDS; exec sleep 600' &); until [ -s PIDS ]; do sleep 0.05; done",
            "passed",
        ),
    ],
)
def test_a_step_is_ended_whole(empty, script, state):
    empty.start_agent("box")
    pids = empty.folder / "pids"
    cell = empty.run_cell({"test": script.replace("PIDS", str(pids)), "timeout": "5s" if state == "failed" else "1m"})
    assert cell["state"] == state
    assert {has_died(pid) for pid in pids.read_text().split()} == {True}


def test_a_flooded_log_keeps_its_start_and_its_end(empty):
    empty.start_agent("box")
    flood = 140 << 20
    cell = empty.run_cell({"test": f"echo first-$((1+1)); head -c {flood} < <(yes {'x' * 4000}); echo last-$((1+1))"})
    attempt = cell["attempts"][-1]
    end = empty.fetch(f"/api/v1/attempts/{attempt['id']}/log?offset={attempt['log_bytes'] - (3 << 20)}")[1]
    assert cell["state"] == "passed" and "first-2" in cell["log"][:10_000] and "last-2" in end[-1000:]
    left_out = int(re.search(r"(\d+) bytes of this log are left out", end)[1])
    assert attempt["log_bytes"] <= 128 << 20 and 0 < attempt["log_bytes"] + left_out - flood < 10_000
