"""`archgrid shell`, with piped commands and on a terminal."""

import os
import re
import shlex
import signal
from pathlib import Path

import pytest
from inside_lab import Terminal, check_keys_and_job_control, is_card_locked, until_file, write_project
from lab import wait_for

PLACES = {"host": [], "sandbox": ["--isolation"], "wrapper": ["--wrapper", 'WRAPPED=yes "$@"']}
in_each_place = pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
ON_CARD = {"gpus": 1, "witness": "off", "binaries": []}


def variables_in(text):
    found = dict(re.findall("(?m)^variable (.*?)=(.*)$", text))
    return {name: value for name, value in found.items() if name not in ("_", "SHLVL", "OLDPWD", "ARCHGRID_INPUT")}


@in_each_place
def test_the_shell_has_the_environment_of_the_test_steps(empty, place):
    show = "env | sed 's/^/variable /'"
    axes = {"toolkit": ["12.8"], "gpu": ["sm_89"], "size": [3]}
    matrix = {"matrix": axes, "setup": "export SET=up", "env": {"OWN": "yes"}, "ptx_jit": "forbid"}
    arguments = [*write_project(empty, ON_CARD | matrix | {"build": "touch made", "test": show}), *place]
    empty.succeed("run", *arguments)
    of_tests = variables_in(empty.succeed("log", "1", "--data", empty.folder / "local"))
    shell = empty.archgrid("shell", *arguments, typed=f"{show}; ls made; echo trouble >&2; exit 5")
    assert variables_in(shell.stdout) == of_tests
    assert (of_tests["CUDA_VISIBLE_DEVICES"], of_tests["SET"], of_tests["OWN"]) == (empty.card, "up", "yes")
    assert shell.returncode == 5 and shell.stdout.endswith("made\n") and shell.stderr.endswith("trouble\n")
    assert empty.archgrid("log", "2", "--data", empty.folder / "local").returncode == 2
    assert list((empty.folder / "work").iterdir()) == []


@in_each_place
def test_keys_and_job_control_reach_the_shell_and_not_archgrid(empty, place):
    with Terminal(empty, "shell", *write_project(empty, {"test": "true"}), *place) as terminal:
        check_keys_and_job_control(terminal)


def test_a_wrapper_learns_what_input_to_pass_on(empty):
    arguments = [*write_project(empty, {"test": "true"}), "--wrapper", 'SEEN=$ARCHGRID_INPUT "$@"']
    assert empty.archgrid("shell", *arguments, typed="echo $SEEN").stdout == "pipe\n"
    with Terminal(empty, "shell", *arguments) as terminal:
        terminal.enter('[ "$SEEN" = terminal ]; exit')
        assert terminal.exit_code() == 0


def test_a_sandbox_has_a_terminal_of_its_own_and_none_of_the_hosts_data(empty):
    with Terminal(empty, "shell", *write_project(empty, {"test": "true"}), "--isolation") as terminal:
        terminal.enter(f"ls {empty.data}; stat -Lc device=%d:%i /proc/$$/fd/[012]; echo end-$((6*7))")
        screen = terminal.expect("(?s).*end-42")[0]
        users = os.fstat(terminal.device)
        [own] = set(re.findall(r"device=(\d+:\d+)", screen))
        assert own != f"{users.st_dev}:{users.st_ino}" and "No such file" in screen


def test_several_cells_are_listed_with_options_that_pick_each(empty):
    axes = {"include": [{"size": 1}, {"size": 1, "mode": "a b"}, {"size": 2}]}
    arguments = write_project(empty, {"matrix": axes, "test": "true"})
    refusal = empty.archgrid("shell", *arguments)
    assert refusal.returncode == 2
    choices = [shlex.split(line) for line in refusal.stderr.splitlines()[1:]]
    picked = [empty.archgrid("shell", *arguments, *only, typed="echo $MATRIX_SIZE $MATRIX_MODE") for only in choices]
    assert [shell.stdout for shell in picked] == ["1\n", "1 a b\n", "2\n"]


def test_a_failed_cell_names_its_shell_in_which_the_steps_can_be_run_again(empty):
    build = {"run": 'echo "card=$CUDA_VISIBLE_DEVICES $STEP"; test -e mended -o $MATRIX_SIZE = 1', "env": {"STEP": "b"}}
    tests = [{"run": "echo one $STEP; exit 4", "env": {"STEP": "it's"}}, 'echo "two $CUDA_VISIBLE_DEVICES$STEP"']
    _, *places = write_project(empty, ON_CARD | {"matrix": {"size": [1, 2]}, "build": [build], "test": tests})
    run = empty.archgrid("run", *places, "--only", "size=2", cwd=empty.folder / "project")
    assert "  reproduce: archgrid run archgrid.yml --only size=2\n" in run.stdout
    command = shlex.split(re.search("  shell: archgrid (.*)", run.stdout)[1])
    typed = "../run-build; echo $?; touch mended; cd /; $OLDPWD/../run-build; echo $?; $OLDPWD/../run-tests"
    shell = empty.archgrid(*command, *places, cwd=empty.folder / "project", typed=typed)
    assert all(words in shell.stderr for words in ("card= b\n", "the build failed", "../run-build", "../run-tests"))
    assert shell.stdout.splitlines() == ["card= b", "1", "card= b", "0", "one it's", f"two {empty.card}"]
    assert shell.returncode == 4


def test_the_script_for_a_gtest_step_runs_each_program(empty):
    step = {"gtest": "my tests/*_test", "args": ["a b"]}
    arguments = write_project(empty, {"test": [step]}, {f"my tests/{name}_test": 'echo "$0 $1"' for name in "xy"})
    shell = empty.archgrid("shell", *arguments, typed="../run-tests || chmod +x */*_test; ../run-tests")
    assert "the build made no program" in shell.stderr
    assert (shell.returncode, shell.stdout) == (0, "./my tests/x_test a b\n./my tests/y_test a b\n")


def test_no_build_leaves_the_fresh_source_and_keep_leaves_the_folder(empty):
    arguments = write_project(empty, {"build": "touch made"})
    shell = empty.archgrid("shell", *arguments, "--no-build", "--keep", typed="ls; touch mine")
    assert shell.stdout.split() == ["archgrid.yml", "change"]
    assert (Path(re.search("kept: (.*)", shell.stderr)[1]) / "source/mine").exists()
    assert not (empty.folder / "project/mine").exists()


@pytest.mark.parametrize("wish", [{"matrix": {"gpu": ["sm_90"]}}, {"gpus": 2}, {"matrix": {"driver": ["570"]}}])
def test_without_the_cells_card_the_shell_opens_with_none(empty, wish):
    arguments = write_project(empty, ON_CARD | wish | {"test": "true"})
    shell = empty.archgrid("shell", *arguments, typed='echo "[${CUDA_VISIBLE_DEVICES-unset}]"')
    assert (shell.returncode, shell.stdout) == (0, "[]\n") and "the shell has no card" in shell.stderr


def test_a_setup_that_fails_opens_no_shell(empty):
    shell = empty.archgrid("shell", *write_project(empty, {"setup": "echo broken; false", "test": "true"}), typed="pwd")
    assert (shell.returncode, shell.stdout) == (3, "") and "broken\n" in shell.stderr


def test_secrets_are_masked_and_stay_out_of_a_kept_folder(empty):
    empty.environment["KEY"] = "sesame-123"
    arguments = write_project(empty, {"build": "echo built $KEY", "test": "echo tested $KEY"})
    shell = empty.archgrid("shell", *arguments, "--secret", "KEY", "--isolation", "--keep", typed="../run-tests")
    assert shell.stdout == "tested ***\n" and "built ***\n" in shell.stderr
    files = [file for file in (empty.folder / "work").rglob("*") if file.is_file()]
    assert files and not [file for file in files if b"sesame" in file.read_bytes()]


def test_much_input_and_output_pass_through(empty):
    text = "".join(f"{number}\n" for number in range(300_000))
    shell = empty.archgrid("shell", *write_project(empty, {"test": "true"}), typed="exec cat\n" + text)
    assert shell.stdout == text


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_card_is_held_as_long_as_the_shell_lives(empty, ending):
    with Terminal(empty, "shell", *write_project(empty, ON_CARD | {"test": "true"})) as terminal:
        terminal.enter("sleep 1000 & echo job=$!")
        job = Path("/proc", terminal.expect(r"job=(\d+)\s")[1])
        assert is_card_locked(empty)
        terminal.process.send_signal(ending)
        assert terminal.exit_code() == (3 if ending == signal.SIGTERM else -ending)
        wait_for(lambda: not is_card_locked(empty))
        assert not job.exists()
        assert ending == signal.SIGKILL or terminal.modes() == terminal.first_modes


def test_ctrl_c_during_the_build_opens_no_shell(empty):
    with Terminal(empty, "shell", *write_project(empty, {"build": f"echo ready; {until_file(empty)}"})) as terminal:
        terminal.expect("\nready")
        terminal.type("\x03")
        assert terminal.exit_code() == 3 and "a shell in" not in terminal.read()
    assert list((empty.folder / "work").iterdir()) == []
