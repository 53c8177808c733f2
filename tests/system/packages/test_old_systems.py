"""The tarball's own binary, in a root that has glibc 2.28, git 2.25 and a shell, and nothing of this system."""

import json
import platform
import re
import shutil
import subprocess

import pytest
from lab import BUILD, IS_PORTABLE, ROOT, Lab, make_certificate

CPU = platform.machine()
OLD_GLIBC = ROOT / f"build/toolchain/{CPU}/compiler/{CPU}-conda-linux-gnu/sysroot/lib64"
OLD_TOOLS = ROOT / "build/oldest-git"

pytestmark = pytest.mark.skipif(not IS_PORTABLE, reason="only the release build is portable")


def old_archgrid(folder, unpacked, *more):
    """Writes a script that starts it there."""
    root = ["bwrap", "--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--dir", "/var/tmp"]
    root += ["--ro-bind", OLD_GLIBC, "/lib64", "--symlink", "lib64", "/lib"]
    root += ["--symlink", OLD_TOOLS / "bin/bash", "/bin/sh", "--setenv", "PATH", OLD_TOOLS / "bin"]
    root += ["--ro-bind", OLD_TOOLS, OLD_TOOLS, "--ro-bind", BUILD / "stand_in_driver", BUILD / "stand_in_driver"]
    root += ["--ro-bind", unpacked / "tarball/bin/archgrid", "/archgrid", "--bind", folder, folder]
    root += ["--unsetenv", "ARCHGRID_TOOLKITS", "--unsetenv", "SSL_CERT_FILE", *more]
    script = folder / f"archgrid-{len(list(folder.glob('archgrid-*')))}"
    script.write_text(f'#!/bin/sh\nexec {" ".join(map(str, root))} /archgrid "$@"\n')
    script.chmod(0o755)
    return script


def with_tls(folder, unpacked):
    certificate = make_certificate(folder / "tls")
    tls = ("--tls-certificate", certificate, "--tls-key", folder / "tls/key.pem")
    return Lab(folder, *tls, program=old_archgrid(folder, unpacked)), certificate


def test_the_program_and_its_witness_name_nothing_newer_than_glibc_2_28(unpacked):
    for file in (unpacked / "tarball/bin/archgrid", BUILD / "witness/witness.so"):
        headers = subprocess.check_output(["objdump", "--private-headers", file], text=True)
        assert max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", headers)) <= 28
        assert not re.search(r"R(UN)?PATH|NEEDED +(?!lib(c|m|dl|rt|pthread)\.|ld-linux)\S", headers)


def test_a_server_and_an_agent_take_a_commit_to_passed_over_tls(unpacked, tmp_path):
    lab, certificate = with_tls(tmp_path, unpacked)
    with lab:
        token = lab.environment.pop("ARCHGRID_TOKEN")
        join = lab.succeed("invite", "--data", lab.data).split()[1:]
        lab.succeed(*join, "--data", tmp_path / "agent")
        lab.start("agent", "--data", tmp_path / "agent", "--allow-repo", tmp_path / "project")
        lab.commit("project", {"archgrid.yml": json.dumps({"test": "[ ! -e /usr/lib ]"})})
        lab.environment |= {"ARCHGRID_TOKEN": token, "ARCHGRID_CA_FILE": str(certificate)}
        [cell] = lab.trigger("project")["cells"]
        assert (cell["state"], cell["evidence"]["platform"]) == ("passed", {"cpu": CPU, "glibc": "2.28"})


@pytest.mark.parametrize(
    ("store", "is_trusted"),
    [
        ("/etc/ssl/certs/ca-certificates.crt", True),
        ("/etc/pki/tls/certs/ca-bundle.crt", True),
        ("/etc/ssl/ca-bundle.pem", True),
        ("/etc/elsewhere.pem", False),
    ],
)
def test_each_distributions_certificates_are_found(unpacked, tmp_path, store, is_trusted):
    lab, certificate = with_tls(tmp_path, unpacked)
    with lab:
        lab.program = old_archgrid(tmp_path, unpacked, "--ro-bind", certificate, store)
        assert (lab.archgrid("token", "list", "--server", lab.url).returncode == 0) == is_trusted


def test_a_bundle_from_a_newer_system_says_what_it_needs(unpacked, empty):
    files = {"main.cpp": "int main() {}"}
    matrix = {"gpus": 0, "build": f"{shutil.which('g++')} main.cpp", "carry": ["a.out"], "test": "./a.out"}
    empty.commit("project", files | {"archgrid.yml": json.dumps(matrix)})
    packed = empty.archgrid("pack", "--out", empty.folder / "bundle", cwd=empty.folder / "project")
    assert f"It runs on {CPU}, glibc 2.34 or newer" in packed.stderr
    empty.program = old_archgrid(empty.folder, unpacked)
    result = empty.archgrid("run", empty.folder / "bundle", "--yes")
    assert result.returncode == 3 and "its glibc is 2.28" in result.stdout + result.stderr
