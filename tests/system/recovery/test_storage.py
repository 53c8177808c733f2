"""Full disks, and data folders that must not be used."""

import contextlib
import sqlite3
import subprocess

import pytest
from lab import wait_for
from rig import SERVER_OPTIONS


def fill(file):
    with pytest.raises(OSError, match="No space"), file.open("wb", buffering=0) as filler:
        for _ in range(100_000):
            filler.write(bytes(1 << 16))


def test_a_server_with_a_full_disk_says_so_and_takes_the_result_later(rig):
    rig.server.kill()
    rig.server.wait()
    launcher = rig.on_small_disk(rig.data, 32)
    rig.server = rig.start("server", "--data", rig.data, "--listen", "127.0.0.1:0", *SERVER_OPTIONS, launcher=launcher)
    rig.url = rig.server.await_text(r"listening on (\S+)\n")[1]
    agent = rig.start_agent("box")
    [cell] = rig.start_cells(f"until [ -e {rig.folder}/go ]; do sleep 0.05; done; seq 300000")
    rig.await_cell(cell, "testing")
    fill(rig.inside(rig.data / "filler"))
    rig.go()
    agent.await_text("the server's disk is full")
    assert rig.api(f"cells/{cell}")["state"] == "testing"

    rig.inside(rig.data / "filler").unlink()
    ended = rig.await_end(cell)
    assert (ended["state"], len(rig.starts())) == ("passed", 1)
    assert [int(line) for line in ended["log"].splitlines() if line.isdigit()] == list(range(1, 300_001))


def test_a_host_with_a_full_disk_does_not_blame_the_code_and_goes_on_when_there_is_room(rig):
    work = rig.folder / "work"
    rig.start_agent("box", launcher=rig.on_small_disk(work, 100))
    [cell] = rig.start_cells(f"until [ -e {rig.folder}/go ]; do sleep 0.05; done; seq 300000 > numbers")
    rig.starts(1)
    fill(rig.inside(work / "filler"))
    rig.go()
    rig.await_cell(cell, "queued", f"host box takes no work: the disk of {work} is full")
    assert f"It takes no work: the disk of {work} is full" in rig.fetch("/hosts")[1]

    rig.inside(work / "filler").unlink()
    rig.await_end(cell)
    assert rig.tries(cell) == [("box", "error"), ("box", "passed")]


def test_a_host_whose_disk_turns_read_only_stops_claiming_and_says_why(rig):
    work = rig.folder / "work"
    work.mkdir()
    mount = ("unshare", "--map-root-user", "--mount", "sh", "-c", f'mount -t tmpfs tmpfs {work} && exec "$@"', "sh")
    agent = rig.start_agent("box", launcher=mount)

    def remount(mode):
        inside = ["nsenter", f"--target={agent.pid}", "--user", "--mount", "--preserve-credentials"]
        subprocess.run([*inside, "mount", "-o", f"remount,bind,{mode}", work], check=True)

    remount("ro")
    rig.go()
    cells = rig.start_cells(cells=5)
    rig.await_cell(cells[-1], "queued", f"host box takes no work: {work} cannot be written to: Read-only")
    remount("rw")
    assert [rig.await_end(cell)["state"] for cell in cells] == ["passed"] * 5


def test_a_result_that_cannot_be_spooled_is_still_delivered(rig):
    data = rig.folder / f"agent-{len(rig.processes)}"
    agent = rig.start_agent("box", launcher=rig.on_small_disk(data, 100))
    [cell] = rig.start_cells(f"until [ -e {rig.folder}/go ]; do sleep 0.05; done; seq 100000")
    rig.starts(1)
    fill(rig.inside(data / "filler"))
    rig.go()
    ended = rig.await_end(cell)
    assert ended["state"] == "passed" and "will not outlast the agent" in agent.log.read_text()
    assert [int(line) for line in ended["log"].splitlines() if line.isdigit()] == list(range(1, 100_001))


def refusal_of(process):
    assert process.wait(60) == 2
    return process.log.read_text()


def test_a_data_folder_has_one_server_or_agent(rig):
    assert f"another archgrid server or run is using {rig.data}" in refusal_of(rig.launch(rig.server.args, "twin"))
    agent = rig.start_agent("box")
    assert f"another archgrid agent is using {rig.folder}/agent-" in refusal_of(rig.launch(agent.args, "twin"))


def stopped_database(rig):
    rig.queue()
    rig.server.terminate()
    rig.server.wait()
    return rig.data / "archgrid.sqlite"


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"not a database" + whole[14:],
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:-40_960] + b"\xff" * 40_960,
    ],
)
def test_a_damaged_database_is_refused_and_left_as_it_is(rig, damage):
    file = stopped_database(rig)
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert f"the database {file} is damaged" in refusal_of(rig.start_again(rig.server))
    assert file.read_bytes() == damaged


def test_a_database_from_a_newer_release_is_refused(rig):
    file = stopped_database(rig)
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 1000")
    refusal = refusal_of(rig.start_again(rig.server))
    assert str(file) in refusal and "newer" in refusal


def test_a_damaged_spool_entry_is_named_and_kept_and_its_cell_runs_again(rig):
    agent = rig.start_agent("box")
    [cell] = rig.start_cells()
    rig.starts(1)
    [assignment] = rig.folder.glob("agent-*/spool/*/assignment.json")
    assignment.write_text("{")
    rig.start_again(agent).await_text(f"{assignment.parent} is damaged")
    rig.go()
    wait_for(lambda: len(rig.starts()) == 2)
    assert rig.await_end(cell)["state"] == "passed" and assignment.exists()
