"""A machine that happens to have a package hides its absence from scripts/install-packages."""

import os
import re
import shutil
import subprocess

import pytest
from lab import BUILD, ROOT


def output(*command):
    return subprocess.check_output(command, text=True)


@pytest.mark.skipif(not shutil.which("apt-cache"), reason="the list is of Debian's packages")
def test_the_listed_packages_bring_every_header_and_static_library_of_the_build():
    headers = re.findall(r"^ +(/usr/(?:include|lib)/\S+)", output("ninja", "-C", BUILD, "-t", "deps"), re.MULTILINE)
    libraries = re.findall(r"/usr/lib/\S+\.a\b", output("ninja", "-C", BUILD, "-t", "commands", "archgrid"))
    assert headers and libraries
    owners = output("dpkg-query", "--search", *{os.path.normpath(path) for path in headers + libraries})
    used = set(re.findall(r"^[^:, ]+", owners, re.MULTILINE))

    listed = output(ROOT / "scripts/install-packages", "build", "--list").split()
    optional = [f"--no-{kind}" for kind in ("recommends", "suggests", "conflicts", "breaks", "replaces", "enhances")]
    brought = output("apt-cache", "depends", "--recurse", "--installed", *optional, *listed).splitlines()
    assert used - set(brought) == set()
