import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from lab import ROOT, Process, free_port, wait_for


@pytest.fixture(scope="session")
def slurm():
    """Calls a Slurm command on a real controller and node, and returns its output."""
    folder = Path(tempfile.mkdtemp())  # short, for a socket's path
    (folder / "slurm").mkdir()
    command = [ROOT / "scripts/private-slurm", folder / "slurm", str(free_port()), str(free_port())]
    daemons = Process(command, folder / "log")

    def call(*argv):
        assert daemons.poll() is None, daemons.log.read_text()
        environment = os.environ | {"SLURM_CONF": call.conf}
        return subprocess.run(argv, env=environment, capture_output=True, text=True).stdout.strip()

    call.conf = str(folder / "slurm/slurm.conf")
    try:
        daemons.await_text("slurmd started")
        wait_for(lambda: call("sinfo", "--noheader", "--format=%T") == "idle")
        yield call
    finally:
        daemons.terminate()
        daemons.wait()
        shutil.rmtree(folder)
