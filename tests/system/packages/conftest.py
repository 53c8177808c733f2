import subprocess
import tempfile
from pathlib import Path

import pytest
from lab import BUILD


@pytest.fixture(scope="session")
def unpacked():
    """Holds each package, and beside it a folder with its files."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        subprocess.run(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder], check=True)
        script = """mkdir tarball rpm; dpkg-deb --extract *.deb deb; tar -xf *.tar.gz --strip-components=1 -C tarball
            rpm2archive - < *.rpm | tar -xz -C rpm"""
        subprocess.run(["bash", "-ec", script], cwd=folder, check=True)
        yield folder
