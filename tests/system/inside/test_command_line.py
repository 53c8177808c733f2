"""--help, and the line that long work keeps on a terminal."""

import re
import shlex
import shutil
import subprocess

from inside_lab import Terminal
from lab import BUILD, ROOT


def help_of(*command):
    return subprocess.check_output([BUILD / "archgrid", *command, "--help"], text=True)


def commands_by_heading(*command):
    parts = [part.partition(":\n") for part in help_of(*command).split("\n\n")]
    lists = [(heading, lines) for heading, _, lines in parts if heading.startswith(("To ", "Subcommands"))]
    return {heading: re.findall(r"^  ([a-z-]+)", lines, re.MULTILINE) for heading, lines in lists}


def all_commands(*command):
    names = [name for names in commands_by_heading(*command).values() for name in names]
    return [command, *(below for name in names for below in all_commands(*command, name))]


def test_each_command_stands_under_what_it_is_for():
    groups = commands_by_heading()
    assert groups["To test a project on this machine"][:3] == ["init", "plan", "run"]
    assert "agent" in groups["To set up a GPU host"]
    assert "Subcommands" not in groups


def test_the_main_commands_have_examples_whose_options_exist():
    with_examples = set()
    for command in all_commands()[1:]:
        options, _, examples = help_of(*command).partition("Examples:")
        for words in map(shlex.split, re.findall(r"^  archgrid (.*)", examples, re.MULTILINE)):
            with_examples.add(command[0])
            assert tuple(words[: len(command)]) == command
            flags = [word for word in words if word.startswith("--")]
            assert [flag for flag in flags if not re.search(rf"^  {flag}\s", options, re.MULTILINE)] == []
    assert with_examples >= {"init", "run", "inspect", "trigger", "join", "agent", "server"}


def test_the_examples_choose_cells_that_a_new_project_has(empty):
    project = shutil.copytree(ROOT / "examples/warp-sum", empty.folder / "project")
    assert empty.archgrid("init", cwd=project).returncode == 0
    for command in ("run", "shell", "pack"):
        examples = re.findall(rf"^  archgrid {command}(.*)", help_of(command), re.MULTILINE)
        assert examples
        for example in examples:
            planned = empty.archgrid("plan", *re.sub(r"--serve|--out \S+", "", example).split(), cwd=project)
            assert planned.returncode == 0, planned.stderr


def test_a_wait_shows_on_a_terminal_and_leaves_no_trace(history):
    history.start_agent("box")
    gate = history.folder / "gate"
    matrix = {"test": f"until [ -e {gate} ]; do sleep 0.05; done; test ! -e bug"}
    gate.touch()
    history.change("Start", {"archgrid.yml": matrix})
    history.trigger("project")
    history.changes(3, {2: {"bug": ""}})
    cell_id = history.failing_cell()
    gate.unlink()
    with Terminal(history, "bisect", str(cell_id), "--server", history.url) as terminal:
        terminal.expect(r"\r\x1b\[K\[\d+:\d\d\] Probe 1: testing [0-9a-f]{12}")
        gate.touch()
        terminal.expect(r"\r\x1b\[K[0-9a-f]{12}: \w+ \(cell")
        terminal.expect(r"(\n|\x1b\[K)This commit broke")
        assert terminal.exit_code() == 0
    assert "\x1b" not in history.archgrid("bisect", str(cell_id), "--server", history.url).stderr
