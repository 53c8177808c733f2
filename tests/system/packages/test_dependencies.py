"""A machine that happens to have a package hides its absence from scripts/install-packages."""

import os
import re
import shutil
import subprocess

import pytest
from lab import BUILD, IS_PORTABLE, ROOT


def output(*command):
    return subprocess.check_output(command, text=True)


@pytest.mark.skipif(not shutil.which("apt-cache"), reason="the list is of Debian's packages")
def test_the_release_takes_nothing_from_this_system_and_other_builds_only_what_is_listed():
    headers = re.findall(r"^ +(/usr/(?:include|lib)/\S+)", output("ninja", "-C", BUILD, "-t", "deps"), re.MULTILINE)
    libraries = re.findall(r" (/usr/lib/\S+\.a)\b", output("ninja", "-C", BUILD, "-t", "commands", "archgrid"))
    if IS_PORTABLE:
        assert headers + libraries == []
        return
    assert headers and libraries
    owners = output("dpkg-query", "--search", *{os.path.normpath(path) for path in headers + libraries})
    used = set(re.findall(r"^[^:, ]+", owners, re.MULTILINE))

    listed = output(ROOT / "scripts/install-packages", "test", "--list").split()
    optional = [f"--no-{kind}" for kind in ("recommends", "suggests", "conflicts", "breaks", "replaces", "enhances")]
    brought = output("apt-cache", "depends", "--recurse", "--installed", *optional, *listed).splitlines()
    assert used - set(brought) == set()
