import pytest
from witness_lab import HAS_REAL_CARD, RealCardLab, WitnessLab, build_programs


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    build_programs(folder)
    return folder


@pytest.fixture
def host(tmp_path, programs):
    with (RealCardLab if HAS_REAL_CARD else WitnessLab)(tmp_path, programs) as lab:
        yield lab
