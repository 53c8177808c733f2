import shutil
import tempfile
from pathlib import Path

import pytest
from images import Images, add_toolkit, compiler_files, shell_files


@pytest.fixture(scope="session")
def images():
    folder = Path(tempfile.mkdtemp())  # short, for a socket's path
    folder.chmod(0o755)
    images = Images(folder)
    try:
        images.shell = f"{images.public}/lab/shell:1"
        images.shell_digest = images.publish(images.shell, "ENV FROM_IMAGE=yes")
        yield images
    finally:
        images.close()
        shutil.rmtree(folder)


@pytest.fixture(scope="session")
def gcc_image(images):
    return images.make("localhost/gcc:1", shell_files() + compiler_files())


@pytest.fixture(scope="session")
def cuda_image(images):
    path = "ENV PATH=/opt/in-image/bin:/usr/bin"
    return images.make("localhost/cuda:13", shell_files() + compiler_files(), path, add_more=add_toolkit)


@pytest.fixture
def lab(rig, images):
    """Every test must leave no container behind."""
    rig.environment |= images.environment
    yield rig
    assert images.containers() == []
