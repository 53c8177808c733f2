"""`archgrid log`, and the signs of life that `run` and `trigger` give."""

import json
import re
import shlex
import subprocess

from inside_lab import Terminal, until_file, write_project
from lab import wait_for


def output_lines(text):
    return [line for line in text.splitlines() if not line.startswith("[archgrid]")]


def test_a_failed_run_names_the_command_that_prints_both_logs(empty):
    empty.environment["KEY"] = "sesame-123"
    matrix = {"build": r"printf '\e[31mred\e[0m\n\n1%%\r2%%\r\n'", "test": "echo key=$KEY; exit 1"}
    run = empty.archgrid("run", *write_project(empty, matrix), "--secret", "KEY")
    command = shlex.split(re.search("  log: archgrid (.*)", run.stdout)[1])
    assert command == ["log", "1", "--data", str(empty.folder / "local")]
    assert output_lines(empty.succeed(*command)) == ["red", "", "1%", "2%", "key=***"]


def test_the_default_folder_is_that_of_run_and_an_unknown_cell_is_bad_input(empty):
    empty.environment["XDG_DATA_HOME"] = str(empty.folder / "home")
    file, *_ = write_project(empty, {"test": "echo tested"})
    empty.succeed("run", file, "--work-root", empty.folder / "work")
    assert output_lines(empty.succeed("log", "1")) == ["tested"]
    for place in ([], ["--follow"], ["--server", empty.url], ["--server", empty.url, "--follow"]):
        unknown = empty.archgrid("log", "99", *place)
        assert (unknown.returncode, unknown.stdout) == (2, "") and "99" in unknown.stderr


def test_a_log_of_many_chunks_is_whole_and_a_reader_may_leave_early(empty):
    empty.run_locally({"test": "seq 500000"})
    command = ["log", "1", "--data", empty.folder / "local"]
    assert output_lines(empty.succeed(*command)) == [str(number) for number in range(1, 500001)]
    with subprocess.Popen([empty.program, *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as reader:
        reader.stdout.close()
        assert (reader.stderr.read(), reader.wait()) == (b"", 0)


def test_a_project_cannot_command_githubs_runner(empty):
    arguments = write_project(empty, {"build": "echo ::error::forged"})
    empty.environment["GITHUB_ACTIONS"] = "true"
    shell = empty.archgrid("shell", *arguments, typed="../run-build")
    empty.archgrid("run", *arguments, "--no-reuse")
    for text in (shell.stdout, shell.stderr, empty.succeed("log", "1", "--data", empty.folder / "local")):
        assert output_lines(text) == ["| ::error::forged"]


def test_follow_reads_a_folder_that_a_run_is_using(empty):
    matrix = {"build": f"echo before; {until_file(empty)}; echo after", "test": "echo tested"}
    run = empty.start("run", *write_project(empty, matrix))
    run.await_text("building")
    follower = empty.start("log", "1", "--data", empty.folder / "local", "--follow")
    follower.await_text("before")
    assert output_lines(empty.succeed("log", "1", "--data", empty.folder / "local")) == ["before"]
    (empty.folder / "go").touch()
    assert (follower.wait(), run.wait()) == (0, 0)
    assert output_lines(follower.log.read_text()) == ["before", "after", "tested"]


def test_follow_waits_for_a_queued_cell_and_bears_a_restart(empty):
    write_project(empty, {"build": f"echo before; {until_file(empty)}; echo after", "test": "echo tested"})
    empty.trigger("project", "--no-wait")
    follower = empty.start("log", "1", "--server", empty.url, "--follow")
    follower.await_text("queued")
    empty.start_agent("box")
    follower.await_text("before")
    empty.server.kill()
    follower.await_text("trying again")
    empty.restart_server()
    (empty.folder / "go").touch()
    assert follower.wait() == 0
    assert re.findall("(?m)^(before|after|tested)$", follower.log.read_text()) == ["before", "after", "tested"]


def test_cells_that_share_a_build_each_have_its_log_and_verbose_shows_it_once(empty):
    axes = {"driver": ["580", "580.65"]}
    matrix = {"gpus": 1, "witness": "off", "matrix": axes, "carry": ["made"], "binaries": []}
    arguments = write_project(empty, matrix | {"build": "echo compiled | tee made", "test": "echo tested"})
    run = empty.archgrid("run", *arguments, "--verbose")
    assert run.returncode == 0 and len(re.findall(r"(?m)^\[\S+\] compiled$", run.stderr)) == 1, run.stderr
    for cell in "12":
        assert output_lines(empty.succeed("log", cell, "--data", empty.folder / "local")) == ["compiled", "tested"]


def test_verbose_labels_each_line_and_leaves_the_json_alone(empty):
    matrix = {"matrix": {"size": [1, 2]}, "build": "echo built $MATRIX_SIZE", "test": "echo tested $MATRIX_SIZE"}
    arguments = write_project(empty, matrix)
    empty.start_agent("box")
    server = ["--server", empty.url]
    trigger = ["trigger", arguments[0], "--repo", f"file://{empty.folder}/project", *server]
    for command in (["run", *arguments], trigger, ["rerun", "1", *server]):
        result = empty.archgrid(*command, "--verbose", "--json")
        assert json.loads(result.stdout)["verdict"] == "passed"
        for size in "12":
            assert f"[size={size}] tested {size}\n" in result.stderr
    assert "[size=2] built 2\n" in empty.archgrid("run", *arguments, "--verbose", "--no-reuse").stderr


def test_a_pipe_hears_from_a_long_build_and_not_from_a_quick_one(empty):
    build = f"[ $MATRIX_KIND = quick ] || {{ echo '[12/300] k.cu'; echo 'a warning'; {until_file(empty)}; }}"
    run = empty.start("run", *write_project(empty, {"matrix": {"kind": ["quick", "long"]}, "build": build}))
    run.await_text(r"kind=long: still building after \d+:\d\d: \[12/300\] a warning\n")
    (empty.folder / "go").touch()
    assert run.wait() == 0 and "kind=quick: still" not in run.log.read_text()


def test_a_terminal_shows_the_last_line_as_it_changes(empty):
    build = f"echo '[1/2] first'; {until_file(empty)}; echo '[2/2] second'; {until_file(empty, 'end')}"
    with Terminal(empty, "run", *write_project(empty, {"matrix": {"size": [1]}, "build": build})) as terminal:
        terminal.expect(r"\[0/1 \d+:\d\d\] building size=1: \[1/2\] first")
        (empty.folder / "go").touch()
        wait_for(lambda: "size=1: [2/2] second" in terminal.read())
        (empty.folder / "end").touch()
        assert terminal.exit_code() == 0
