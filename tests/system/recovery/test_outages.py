"""Servers, agents and networks that go away in the middle of a cell."""

import json
import os
import signal
import time

import pytest
from faulty_proxy import FaultyProxy, Request
from lab import BUILD, wait_for
from rig import LEASE_SECONDS, SERVER_OPTIONS, has_died


def outlast_a_lease():
    time.sleep(2 * LEASE_SECONDS)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP])
def test_a_cell_runs_once_through_a_server_outage_longer_than_its_lease(rig, ending):
    rig.start_agent("box")
    rig.start_agent("spare")
    [cell] = rig.start_cells()
    rig.starts(1)
    rig.server.send_signal(ending)
    outlast_a_lease()
    rig.restart_server(*SERVER_OPTIONS) if ending == signal.SIGKILL else rig.server.send_signal(signal.SIGCONT)
    outlast_a_lease()
    rig.go()
    assert rig.await_end(cell)["state"] == "passed"
    assert len(rig.starts()) == 1 and "stopped answering" not in rig.server.log.read_text()


def test_a_result_waits_on_disk_for_the_server_across_the_agents_restart(rig):
    agent = rig.start_agent("box")
    [cell] = rig.start_cells(f"seq 1 500; until [ -e {rig.folder}/go ]; do sleep 0.05; done; seq 501 200000")
    rig.starts(1)
    rig.server.kill()
    rig.go()
    agent.await_text("cell 1: passed")
    rig.start_again(agent).await_text("cannot reach")
    rig.restart_server(*SERVER_OPTIONS)
    ended = rig.await_end(cell)
    assert (ended["state"], len(rig.starts())) == ("passed", 1)
    assert [int(line) for line in ended["log"].splitlines() if line.isdigit()] == list(range(1, 200_001))
    wait_for(lambda: not list(rig.folder.glob("agent-*/spool/*")))


def test_a_host_that_was_cut_off_keeps_its_cell_if_no_other_took_it(rig):
    with FaultyProxy(rig.url) as proxy:
        agent = rig.start_agent("box", url=proxy.url)
        [cell] = rig.start_cells()
        rig.starts(1)
        proxy.fault = Request.drop
        rig.await_cell(cell, "queued")
        rig.go()
        agent.await_text("cell 1: passed")
        proxy.fault = None
        rig.await_end(cell)
        assert (rig.tries(cell), len(rig.starts())) == ([("box", "passed")], 1)


def test_a_host_that_returns_too_late_stops_its_step_and_changes_nothing(rig):
    with FaultyProxy(rig.url) as proxy:
        rig.start_agent("box", url=proxy.url)
        [cell] = rig.start_cells()
        rig.await_cell(cell, "testing")
        proxy.fault = Request.drop
        rig.start_agent("spare")
        (first, _), (second, _) = rig.starts(2)
        rig.go(second)
        rig.await_end(cell)
        proxy.fault = None
        wait_for(lambda: has_died(first))
        assert rig.tries(cell) == [("box", "error"), ("spare", "passed")]


def test_a_killed_agent_takes_its_steps_along_and_frees_its_card(rig):
    agent = rig.start_agent("box")
    [cell] = rig.start_cells(f"setsid sleep 600 & echo $! >> {rig.folder}/daemons", gpus=1)
    [(step, _)] = rig.starts(1)
    daemon = wait_for(lambda: (rig.folder / "daemons").exists() and (rig.folder / "daemons").read_text().strip())
    rig.await_cell(cell, "testing")
    agent.kill()
    rig.start_agent("spare")
    assert rig.starts(2)[1][1] == rig.card and has_died(step) and has_died(daemon)
    rig.go()
    rig.await_end(cell)
    assert rig.tries(cell) == [("box", "error"), ("spare", "passed")]


def test_a_cell_that_takes_its_host_down_ends_in_error_at_the_third_try(rig):
    agent = rig.start_agent("box")
    [cell] = rig.start_cells()
    for count in (1, 2, 3):
        rig.starts(count)
        agent = rig.start_again(agent)
    ended = rig.await_end(cell)
    assert (ended["state"], len(rig.starts())) == ("error", 3) and ended["reason"].endswith("(tried 3 times)")


def test_heartbeats_go_on_under_load_and_while_draining(rig):
    agent = rig.start_agent("box")
    [cell] = rig.start_cells(f"for n in $(seq {2 * os.cpu_count()}); do timeout 30 sha256sum /dev/zero & done")
    rig.starts(1)
    agent.send_signal(signal.SIGTERM)
    outlast_a_lease()
    rig.go()
    assert (agent.wait(60), rig.tries(cell)) == (0, [("box", "passed")])
    assert "stopped answering" not in rig.server.log.read_text()


def test_clock_jumps_end_no_lease_and_no_step(rig):
    def set_clock(hours):
        os.truncate(rig.folder / "clock", 1000 + hours)

    (rig.folder / "clock").touch()
    set_clock(0)
    rig.environment |= {
        "LD_PRELOAD": str(BUILD / "tests/system/libjumping_clock.so"),
        "JUMPING_CLOCK_FILE": str(rig.folder / "clock"),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    }
    rig.restart_server(*SERVER_OPTIONS)
    rig.start_agent("box")
    [cell] = rig.start_cells()
    rig.starts(1)
    for hours in (48, -48):
        set_clock(hours)
        assert round((json.loads(rig.fetch("/healthz")[1])["time_ms"] / 1000 - time.time()) / 3600) == hours
        outlast_a_lease()
    rig.go()
    rig.await_end(cell)
    assert rig.tries(cell) == [("box", "passed")] and "stopped answering" not in rig.server.log.read_text()
