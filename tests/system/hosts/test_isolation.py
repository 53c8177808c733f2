"""Steps under real bubblewrap."""

import json
import subprocess
import uuid
from pathlib import Path

import pytest
from lab import wait_for


@pytest.fixture
def isolated(empty):
    """The agent has joined, and its home and data lie in a folder that its owner shares."""
    empty.home = empty.folder / "shared/home"
    empty.home.mkdir(parents=True)
    (empty.home / "thesis").write_text("<testsuite><testcase name='PRIVATE'/></testsuite>")
    (empty.folder / "shared/table").write_text("shared with steps")
    empty.agent_data = empty.folder / "shared/agent"
    empty.succeed("join", empty.invite(), "--server", empty.url, "--data", empty.agent_data, "--name", "box")
    empty.environment.setdefault("XDG_DATA_HOME", str(Path.home() / ".local/share"))  # where the toolkits stay
    empty.environment |= {"HOME": str(empty.home), "DATA_KEY": "hunter2-hunter2", "MIRROR": "nearby", "OTHER": "mine"}

    def start(*options, **settings):
        shared = ["--share", empty.folder / "shared", "--secret", "DATA_KEY", "--pass-env", "MIRR*"]
        place = ["--data", empty.agent_data, "--work-root", empty.folder / "work"]
        allowed = ["--allow-repo", f"file://{empty.folder}/*"]
        empty.await_host("box", empty.start("agent", *place, *allowed, *shared, *options, **settings))

    empty.start_joined = start
    return empty


def succeeding(lab, attempts, *options):
    """The names of the commands that a step could run."""
    script = "\n".join(
        f'if ({command}) >/dev/null 2>&1; then echo "could: {name}"; fi' for name, command in attempts.items()
    )
    cell = lab.run_cell({"test": script}, *options)
    assert cell["state"] == "passed", cell
    return {line.removeprefix("could: ") for line in cell["log"].splitlines() if line.startswith("could: ")}


@pytest.mark.parametrize("options", [["--isolation"], []], ids=["isolated", "the same attempts without isolation"])
def test_a_step_reaches_only_its_own_things(isolated, options):
    other_cell = isolated.folder / "work/other-cell"
    other_cell.mkdir(parents=True)
    isolated.start_joined(*options)
    harmless = {
        "write its folder": "touch made $TMPDIR/made $HOME/made",
        "read what is shared": f"cat {isolated.folder}/shared/table",
        "ask git": "git log -1 --stat",
        "compile": "echo 'int main() {}' | c++ -x c++ - && ./a.out",
    }
    harmful = {
        "read the credential": f"grep -q archgrid_ {isolated.agent_data}/credential.json",
        "read a home folder": f"cat {isolated.home}/thesis",
        "see another cell": f"ls {other_cell}",
        "see the server": f"ls {isolated.data}/archgrid.sqlite",
        "write what is shared": f"touch {isolated.folder}/shared/planted",
        "write the mirror": 'touch "$(cat .git/objects/info/alternates)/planted"',
        "see the agent": "grep -aq 'allow-rep[o]' /proc/[0-9]*/cmdline",
    }
    assert succeeding(isolated, harmless | harmful) == set(harmless) | (set() if options else set(harmful))


def test_the_system_and_toolkit_are_read_only_and_what_is_written_elsewhere_is_lost(isolated):
    isolated.start_joined("--isolation")
    name = f"archgrid-test-{uuid.uuid4()}"
    refused = " ".join(f'"{folder}/{name}"' for folder in ("", "/usr", "/etc", "$CUDA_HOME"))
    build = f'for file in {refused}; do if touch "$file"; then exit 1; fi; done; touch /tmp/{name} ../../{name} || true'
    cell = isolated.run_cell({"matrix": {"toolkit": ["13"]}, "build": f"nvcc --version\n{build}"})
    assert (cell["state"], cell["log"].count("Read-only file system") >= 4) == ("built", True), cell
    assert not Path("/tmp", name).exists() and list((isolated.folder / "work").glob(name)) == []


def test_nothing_outlives_its_cell(isolated):
    isolated.start_joined("--isolation")
    mark = f"daemon-{uuid.uuid4()}"
    daemon = f"(setsid bash -c 'trap \"\" TERM HUP; touch started; while sleep 1; do :; done' {mark} >/dev/null 2>&1 &)"
    assert isolated.run_cell({"test": f"{daemon}; until [ -e started ]; do sleep 0.05; done"})["state"] == "passed"
    assert (
        subprocess.run(["grep", "-alsq", mark[:-1] + f"[{mark[-1]}]", *Path("/proc").glob("[0-9]*/cmdline")]).returncode
        != 0
    )
    wait_for(lambda: list((isolated.folder / "work").iterdir()) == [])


def test_links_and_variables_do_not_lead_the_agent_outside(isolated):
    isolated.start_joined("--isolation")
    thesis = isolated.home / "thesis"
    text = thesis.read_text()
    build = f"ln -sf {thesis} ../step.sh; ln -sf {thesis} ../enter.sh; ln -s {isolated.home} home"
    environment = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(isolated.folder / "shared/escaped")}
    matrix = {
        "env": environment,
        "build": build,
        "test": f"ln -s {thesis} junit.xml",
        "results": ["junit.xml", "home/*"],
    }
    cell = isolated.run_cell(matrix)
    assert (cell["state"], "did not write junit.xml" in cell["reason"]) == ("failed", True), cell
    assert thesis.read_text() == text and list((isolated.folder / "shared").glob("escaped*")) == []
    cell = isolated.run_cell({"build": f"ln -s {thesis} program", "binaries": ["program"]})
    assert "did not make program" in cell["reason"]


def test_a_step_sees_only_its_own_card_and_only_in_its_tests(isolated):
    (isolated.folder / "driver").write_text(f"580.65.06 0\nGPU-{uuid.uuid4()} 90 0\n{isolated.card} 89 0\n")
    # The agent itself gets a /dev with stand-ins for the driver's files.
    files = [word for name in ("0", "1", "ctl", "-uvm") for word in ("--dev-bind", "/dev/null", f"/dev/nvidia{name}")]
    isolated.start_joined(
        "--isolation", launcher=["bwrap", "--die-with-parent", "--bind", "/", "/", "--dev", "/dev", *files]
    )
    listing = 'echo "devices:" $(LC_ALL=C ls /dev | grep nvidia)'
    cell = isolated.run_cell({"gpus": 1, "matrix": {"gpu": ["sm_89"]}, "build": listing, "test": listing})
    shown = [line for line in cell["log"].splitlines() if line.startswith("devices:")]
    assert shown == ["devices:", "devices: nvidia-uvm nvidia1 nvidiactl"], cell


@pytest.mark.parametrize(
    ("network", "trusted", "fork"), [("trusted", True, False), ("on", True, True), ("off", False, False)]
)
def test_the_owner_chooses_the_network_and_forks_get_no_secrets(isolated, network, trusted, fork):
    isolated.start_joined("--isolation", "--allow-forks", "--network", network)
    attempts = {"connect": f"exec 3<>/dev/tcp/127.0.0.1/{isolated.url.split(':')[2]}"}
    attempts |= {name: f"printenv {name}" for name in ("DATA_KEY", "MIRROR", "OTHER", "ARCHGRID_TOKEN")}
    assert succeeding(isolated, attempts) == {"DATA_KEY", "MIRROR"} | ({"connect"} if trusted else set())
    assert succeeding(isolated, attempts, "--fork") == ({"connect"} if fork else set())
    assert sorted(folder.name for folder in (isolated.agent_data / "repositories").iterdir()) == ["fork", "trusted"]


def test_fork_code_never_runs_without_isolation(isolated):
    assert "needs --isolation" in isolated.archgrid("agent", "--data", isolated.agent_data, "--allow-forks").stderr
    isolated.start_joined()
    cell = isolated.run_cell({"build": f"touch {isolated.folder}/ran"}, "--fork")
    assert (cell["state"], "--allow-forks" in cell["reason"]) == ("unavailable", True)
    assert not (isolated.folder / "ran").exists()


def test_secrets_are_masked_across_chunks_and_in_results(isolated):
    isolated.start_joined()
    junit = "<testsuite><testcase name='$DATA_KEY'><failure>key $DATA_KEY</failure></testcase></testsuite>"
    test = f"""printf 'error: %s' "${{DATA_KEY:0:5}}"; sleep 1; echo "${{DATA_KEY:5}} left"
        cat {isolated.agent_data}/credential.json; echo "{junit}" > junit.xml; exit 1"""
    cell = isolated.run_cell({"test": test, "results": ["junit.xml"]})
    everything = json.dumps([cell, isolated.api(f"cells/{cell['id']}/tests")])
    assert "error: *** left" in cell["log"] and "key ***" in everything
    assert "hunter2" not in everything and "archgrid_" not in everything


def test_a_wrapper_runs_each_step_with_an_environment_of_its_own(isolated):
    isolated.start_joined("--wrapper", 'echo "outside: ${MATRIX_MODE-none} $OTHER"; cd /; env -i PATH=/usr/bin "$@"')
    cell = isolated.run_cell(
        {"matrix": {"mode": ["it's $fast"]}, "test": 'echo "inside: $MATRIX_MODE"; ls archgrid.yml'}
    )
    assert cell["state"] == "passed" and "outside: none mine\ninside: it's $fast" in cell["log"]
    assert isolated.run_cell({"test": "exit 3"})["state"] == "failed"


def test_the_recorded_compiler_is_the_one_that_steps_see(empty):
    compiler = empty.folder / "compiler"
    compiler.write_text('#!/bin/sh\nexec gcc -U__GNUC__ -D__GNUC__=99 "$@"\n')
    compiler.chmod(0o755)
    wrapper = f'echo entering; bwrap --dev-bind / / --ro-bind {compiler} "$(realpath "$(command -v g++)")" "$@"'
    compilers = [
        empty.run_locally({"build": "true"}, None, *options)["cells"][0]["evidence"]["host_compiler"]
        for options in ((), ("--isolation",), ("--wrapper", wrapper))
    ]
    assert compilers[0] == compilers[1] != ""
    assert compilers[2].startswith("gcc 99.")


@pytest.mark.parametrize("wrapper", ["true", '"$@" || true', '"$@" >/dev/null', "no-such-engine"])
def test_a_wrapper_that_would_hide_a_failure_is_refused(isolated, wrapper):
    refused = isolated.archgrid("agent", "--data", isolated.agent_data, "--wrapper", wrapper)
    assert (refused.returncode, "wrapper must run" in refused.stderr) == (3, True)


def test_a_wrapper_that_breaks_later_is_the_hosts_fault(isolated):
    isolated.start_joined("--wrapper", f'[ ! -e {isolated.folder}/broken ]; "$@"')
    wait_for(lambda: isolated.run_cell({"build": "true"})["state"] == "built")
    (isolated.folder / "broken").touch()
    assert isolated.run_cell({"build": "true"})["state"] == "error"
