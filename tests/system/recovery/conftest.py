import pytest
from rig import SERVER_OPTIONS, Rig


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, *SERVER_OPTIONS) as lab:
        yield lab
