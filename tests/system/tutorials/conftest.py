import subprocess
import sys

import pytest
from lab import BUILD, ROOT
from machine import Machine

# Their modules import each other by their bare names.
sys.path += [str(ROOT / "tests/system/github"), str(ROOT / "tests/system/witness")]


@pytest.fixture(scope="session")
def tarball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["cpack", "-G", "TGZ", "--config", BUILD / "CPackConfig.cmake", "-B", folder], check=True)
    [file] = folder.glob("*.tar.gz")
    return file


@pytest.fixture
def workstation(tmp_path):
    with Machine(tmp_path / "workstation") as machine:
        yield machine
