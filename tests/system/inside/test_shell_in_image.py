"""`archgrid shell` in a cell's image, under real Podman and Apptainer."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from environments.images import IS_ROOT, Images
from inside_lab import Terminal, check_keys_and_job_control
from lab import ROOT, wait_for

NOBODY = 65534
in_each_runtime = pytest.mark.parametrize("runtime", ["podman", "apptainer"])


@pytest.fixture(scope="module")
def images():
    folder = Path(tempfile.mkdtemp())  # short, for a socket's path
    images = Images(folder)
    try:
        images.shell = f"{images.public}/lab/shell:1"
        images.publish(images.shell, "ENV FROM_IMAGE=yes")
        yield images
    finally:
        images.close()
        shutil.rmtree(folder)


@pytest.fixture
def shell(empty, images, runtime):
    """The launcher and the arguments that open it. Apptainer is an ordinary user's, as on a cluster."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        (home / "project").mkdir()
        matrix = {"gpus": 0, "image": images.shell, "build": "echo $FROM_IMAGE > made", "test": "cat made"}
        (home / "project/archgrid.yml").write_text(json.dumps(matrix))
        launcher = []
        if runtime == "podman":
            empty.environment |= images.environment | {"XDG_DATA_HOME": name}
        else:
            empty.program = shutil.copy(empty.program, home)
            empty.environment = {"HOME": name, "PATH": f"/usr/bin:{ROOT}/build/apptainer/bin"}
            empty.environment |= {"APPTAINER_NO_HTTPS": "1", "APPTAINER_UNSQUASH": "1"}
            if IS_ROOT:
                subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", home], check=True)
                launcher = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        options = ["--work-root", home / "work", "--container-runtime", runtime]
        yield launcher, ["shell", home / "project/archgrid.yml", *options]
    assert images.containers() == []


@in_each_runtime
def test_piped_commands_run_in_the_image(empty, shell):
    launcher, arguments = shell
    result = empty.archgrid(*arguments, launcher=launcher, typed="../run-tests; grep PRETTY /etc/os-release; exit 5")
    assert (result.returncode, result.stdout) == (5, 'yes\nPRETTY_NAME="Test Linux 1"\n'), result.stderr


@in_each_runtime
def test_keys_and_job_control_reach_the_shell_in_the_image(empty, shell):
    launcher, arguments = shell
    with Terminal(empty, *arguments, launcher=launcher) as terminal:
        check_keys_and_job_control(terminal)


@pytest.mark.parametrize("runtime", ["podman"])
def test_the_container_goes_when_archgrid_is_killed(empty, images, shell):
    with Terminal(empty, *shell[1]) as terminal:
        terminal.await_prompt()
        assert len(images.containers()) == 1
    assert wait_for(lambda: images.containers() == [])
