import pytest
from scripted import ScriptedHost


@pytest.fixture
def box(empty):
    """A host with an H100, on a server of its own."""
    return ScriptedHost(empty)
