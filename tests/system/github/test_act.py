"""The action under `act`, a runner that is not this project's own. It has no OIDC, so the job has a token."""

import json
import shutil
import subprocess

import pytest
from lab import BUILD, ROOT, wait_for


def run_workflow(lab, matrix, inputs):
    """Returns act's exit code and output."""
    step = {"id": "grid", "uses": "./archgrid", "with": {"binary": str(BUILD / "archgrid")} | inputs}
    show = {"if": "always()", "run": "echo verdict=${{ steps.grid.outputs.verdict }}."}
    job = {"runs-on": "ubuntu-latest", "steps": [{"uses": "actions/checkout@v4"}, step, show]}
    shutil.copytree(ROOT / "action", lab.github.work / "archgrid/action")
    shutil.copy(ROOT / "action.yml", lab.github.work / "archgrid")
    (lab.github.work / ".github").mkdir()
    workflow = {"on": "push", "jobs": {"gpu": job}}
    commit = lab.github.commit({"archgrid.yml": matrix, ".github/workflows/gpu.yml": workflow})
    lab.github.git("remote", "add", "origin", lab.github.clone_url)
    command = [ROOT / "build/conda/bin/act", "push", "--platform", "ubuntu-latest=-self-hosted"]
    command += ["--action-offline-mode", "--no-cache-server", "--container-daemon-socket", "-"]
    own = {name: str(lab.folder / "act") for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    environment = lab.environment | own | {"ACT_DISABLE_VERSION_CHECK": "1", "ARCHGRID_TOKEN": ""}
    result = subprocess.run(command, cwd=lab.github.work, env=environment, capture_output=True, text=True, timeout=300)
    return commit, result.returncode, result.stdout + result.stderr


@pytest.mark.parametrize(("test", "exit_code", "verdict"), [("true", 0, "passed"), ("false", 1, "failed")])
@pytest.mark.parametrize("has_server", [False, True])
def test_the_job_ends_with_the_verdict(lab, has_server, test, exit_code, verdict):
    lab.start_host()
    inputs = {"server": lab.url, "token": lab.new_token("trigger")} if has_server else {}
    _, code, output = run_workflow(lab, json.dumps({"gpus": 0, "test": test}), inputs)
    assert (code, f"| verdict={verdict}." in output, len(lab.runs())) == (exit_code, True, has_server), output


def test_a_job_that_does_not_wait_leaves_the_run_to_its_status(lab):
    lab.start_host()
    inputs = {"server": lab.url, "token": lab.new_token("trigger"), "wait": False}
    commit, code, output = run_workflow(lab, lab.gated_matrix(), inputs)
    assert (code, "| verdict=." in output) == (0, True), output
    wait_for(lambda: lab.github.states(commit) == ["pending"])
    (lab.folder / "go").touch()
    wait_for(lambda: lab.github.states(commit) == ["pending", "success"])
