import itertools
import signal
import sqlite3
import threading

import pytest
from lab import wait_for


def test_a_backup_taken_under_load_restores_whole(empty):
    finished, stop = [], threading.Event()

    def work():
        for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count(1)):
            empty.queue()
            empty.build(f"log of run {number}\n" * 5000)
            finished.append(number)

    worker = threading.Thread(target=work)
    worker.start()
    try:
        wait_for(lambda: len(finished) >= 30)
        acknowledged = list(finished)
        empty.succeed("backup", empty.folder / "backup", "--data", empty.data)
        wait_for(lambda: len(finished) > len(acknowledged) + 5)
    finally:
        stop.set()
        worker.join()
    before = [(empty.api(f"runs/{number}"), empty.cell(number)) for number in acknowledged]

    assert (empty.folder / "backup").stat().st_mode & 0o077 == 0
    assert sqlite3.connect(empty.folder / "backup").execute("PRAGMA foreign_key_check").fetchall() == []
    empty.data = empty.folder / "restored"
    empty.succeed("restore", empty.folder / "backup", "--data", empty.data)
    empty.restart_server()
    assert [(empty.api(f"runs/{number}"), empty.cell(number)) for number in acknowledged] == before
    assert len(empty.api("runs?limit=500")["runs"]) <= len(finished)
    assert empty.queue()["id"] > len(acknowledged)


def test_neither_command_overwrites_and_a_damaged_backup_is_refused(empty):
    empty.queue()
    backup = empty.folder / "backup"
    empty.succeed("backup", backup, "--data", empty.data)
    whole = backup.read_bytes()
    for command in ("backup", "restore"):
        refused = empty.archgrid(command, backup, "--data", empty.data)
        assert (refused.returncode, "exists" in refused.stderr) == (2, True)
    for damaged in (b"", b"text", whole[: len(whole) // 2], whole[:8192] + b"\xff" * 8192 + whole[16384:]):
        backup.write_bytes(damaged)
        refused = empty.archgrid("restore", backup, "--data", empty.folder / "restored")
        assert (refused.returncode, "not a whole backup" in refused.stderr) == (2, True), refused.stderr
    assert not (empty.folder / "restored").exists()


@pytest.mark.parametrize("other_runs", [0, 1])
def test_a_waiting_trigger_never_takes_the_run_that_has_its_id_after_a_restore(empty, other_runs):
    empty.succeed("backup", empty.folder / "backup", "--data", empty.data)
    empty.commit("project", {"archgrid.yml": "{gpus: 0, test: 'false'}"})
    waiting = empty.start("trigger", empty.folder / "project/archgrid.yml", "--server", empty.url)
    waiting.await_text("Run 1,")
    waiting.send_signal(signal.SIGSTOP)

    empty.data = empty.folder / "restored"
    empty.succeed("restore", empty.folder / "backup", "--data", empty.data)
    empty.restart_server()
    for _ in range(other_runs):
        empty.queue()
        empty.build()
    empty.start_agent("own")
    waiting.send_signal(signal.SIGCONT)
    assert waiting.wait(120) == 1 and f"Run {other_runs + 1}: failed" in waiting.log.read_text()
