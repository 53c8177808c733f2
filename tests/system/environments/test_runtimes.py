"""An ordinary user's Podman and Apptainer, and cards that a CDI file gives."""

import json
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest
from images import IS_ROOT
from lab import BUILD, ROOT
from projects import is_running
from witness.witness_lab import SOURCES, WitnessLab, build_program, build_stand_ins, newest_toolkit

NOBODY = 65534


@pytest.fixture
def as_user(images):
    """Runs `archgrid run` for a matrix, as nobody if the tests run as root. Returns the cell."""
    home = Path(tempfile.mkdtemp())
    for name in ("run", "project"):
        (home / name).mkdir(mode=0o700)
    program = shutil.copy(BUILD / "archgrid", home)
    environment = {name: images.environment[name] for name in ("CONTAINERS_CONF", "CONTAINERS_REGISTRIES_CONF")}
    environment |= {"HOME": home, "XDG_RUNTIME_DIR": home / "run", "PATH": f"/usr/bin:{ROOT}/build/apptainer/bin"}
    environment |= {"APPTAINER_NO_HTTPS": "1", "APPTAINER_UNSQUASH": "1", "APPTAINER_BIND": home / "project"}
    launcher = []
    if IS_ROOT:
        (home / "subids").write_text("nobody:200000:65536\n")
        subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", home], check=True)
        lend_ids = f'for file in /etc/sub[ug]id; do mount --bind {home}/subids $file; done; exec "$@"'
        launcher = ["unshare", "--mount", "sh", "-c", lend_ids, "sh"]
        launcher += ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]

    def run(matrix, *options):
        (home / "project/archgrid.yml").write_text(json.dumps({"gpus": 0, "image": images.shell} | matrix))
        command = [*launcher, program, "run", "--json", "--work-root", home / "work", *options]
        result = subprocess.run(command, cwd=home / "project", env=environment, capture_output=True, text=True)
        assert result.stdout, result.stderr
        assert os.listdir(home / "work") == []
        return json.loads(result.stdout)["cells"][0]

    run.home = home
    yield run
    for pause in home.glob("run/libpod/tmp/pause.pid"):
        subprocess.run(["kill", "-KILL", pause.read_text()], check=True)
    assert {path.lstat().st_uid for path in home.glob(".local/share/archgrid/**/*")} == {home.stat().st_uid}
    subprocess.run(["rm", "-rf", home], check=IS_ROOT)


@pytest.mark.parametrize("runtime", ["podman", "apptainer"])
def test_steps_run_as_the_user_and_end_with_their_time(as_user, images, runtime):
    who = f"test $(id -u) = {as_user.home.stat().st_uid} -a $FROM_IMAGE$SET = yesup -a ! -e {as_user.home}/project"
    steps = {"setup": "export SET=up", "build": "mkdir -p made/deep; chmod 500 made", "test": who}
    cell = as_user(steps, "--container-runtime", runtime)
    assert cell["state"] == "passed", cell
    assert (cell["evidence"]["image"]["runtime"], cell["evidence"]["image"]["digest"]) == (runtime, images.shell_digest)
    assert as_user(steps, "--container-runtime", runtime)["evidence"]["reused_build_at_ms"]
    mark = uuid.uuid4().hex
    stuck = {"test": f"trap '' TERM; (exec -a {mark} sleep 999) & sleep 999", "timeout": "4s"}
    assert as_user(stuck, "--container-runtime", runtime)["state"] == "failed" and not is_running(mark)


def test_apptainer_can_do_without_a_network_and_tells_why_it_cannot_pull(as_user, images):
    test = f": < /dev/tcp/{images.public.replace(':', '/')}"
    assert as_user({"test": test}, "--container-runtime", "apptainer")["state"] == "passed"
    assert as_user({"test": test}, "--container-runtime", "apptainer", "--network", "off")["state"] == "failed"
    cell = as_user({"image": f"{images.public}/lab/absent", "test": "true"}, "--container-runtime", "apptainer")
    assert cell["state"] == "error" and "manifest unknown" in cell["reason"].lower()


@pytest.mark.skipif(not IS_ROOT, reason="only root can give Podman a CDI file")
def test_tests_get_only_their_card_and_are_witnessed_and_rehearsed(tmp_path, images, gcc_image):
    programs = tmp_path / "driver-files"
    programs.mkdir()
    build_stand_ins(programs, "h100")
    for number in (90, 120):
        build_program(programs, f"sm_{number}", newest_toolkit(), SOURCES / "limits.cu", target=f"-arch=sm_{number}")
    with WitnessLab(tmp_path, programs) as lab:
        other = f"GPU-{uuid.uuid4()}"
        (tmp_path / "driver").write_text(f"580.65.06 0\n{other} 80 0\n{lab.card} 90 0\n")
        nodes = [[{"path": f"/dev/nvidia{minor}", "type": "c", "major": 1, "minor": 3}] for minor in (0, 1)]
        devices = [
            {"name": name, "containerEdits": {"deviceNodes": each}}
            for name, each in zip((other, lab.card), nodes, strict=True)
        ]
        driver = {"hostPath": str(tmp_path / "driver"), "containerPath": str(tmp_path / "driver"), "options": ["bind"]}
        edits = {"mounts": [driver], "env": [f"LD_LIBRARY_PATH={programs}"]}
        spec = {"cdiVersion": "0.5.0", "kind": "nvidia.com/gpu", "devices": devices, "containerEdits": edits}
        (tmp_path / "cdi").mkdir()
        (tmp_path / "cdi/nvidia.json").write_text(json.dumps(spec))
        lab.environment |= images.environment
        launcher = (
            "unshare",
            "--mount",
            "sh",
            "-c",
            f'mkdir -p /run/cdi; mount --bind {tmp_path}/cdi /run/cdi; exec "$@"',
            "sh",
        )
        shared = ("--share", programs, "--share", ROOT / "build/python")
        lab.start_agent("hopper", *lab.options, *shared, "--allow-image", "localhost", launcher=launcher)
        matrix = {
            "version": 2,
            "rehearse": "on",
            "image": gcc_image,
            "matrix": {"arch": ["sm_90", "sm_120"], "way": ["fixed", "fitted"]},
            "build": f"test ! -e /dev/nvidia1; cp {programs}/$MATRIX_ARCH limits",
            "test": 'test "$(echo /dev/nvidia*)" = /dev/nvidia1; ./limits $MATRIX_WAY tile',
        }
        lab.commit("project", {"archgrid.yml": json.dumps(matrix)})
        own, _, fixed, fitted = lab.trigger("project")["cells"]
        failing = {"image": gcc_image, "test": "false"}
        assert lab.run_cell({"gpus": 1} | failing)["state"] == "failed"
        (tmp_path / "cdi/nvidia.json").write_text(json.dumps(spec | {"containerEdits": {}}))
        cell = lab.run_cell({"gpus": 1} | failing)
        assert cell["state"] == "error" and "the card and its driver" in cell["reason"]
    assert own["state"] == "passed" and own["gpu_work"]["witnessed"], own
    assert (fixed["rehearsal"]["outcome"], fitted["rehearsal"]["outcome"]) == ("failed", "passed")
