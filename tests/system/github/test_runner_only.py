"""The action without a server: its download, and what a job shows."""

import hashlib
import io
import json
import subprocess
import tarfile

import pytest
from lab import BUILD
from runner import Job, read_commands


def job_of(lab, files, **options):
    options["inputs"] = {"server": ""} | options.get("inputs", {})
    return Job(lab, "push", lab.github.commit(files), **options).finish()


def test_the_release_of_the_actions_version_is_downloaded_and_verified(lab):
    version = lab.succeed("--version").split()[1]
    name = f"archgrid-{version}-linux-x86_64"
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz", compresslevel=1) as tarball:
        tarball.add(BUILD / "archgrid", f"{name}/bin/archgrid")
    digest = hashlib.sha256(packed.getvalue()).hexdigest()
    folder = f"/releases/download/v{version}"
    lab.github.releases = {
        f"{folder}/{name}.tar.gz": packed.getvalue(),
        f"{folder}/SHA256SUMS": f"{digest}  {name}.tar.gz\n".encode(),
    }

    def job(**inputs):
        inputs = {"binary": "", "releases-url": f"{lab.github.url}/releases"} | inputs
        return job_of(lab, {"archgrid.yml": {"gpus": 0, "test": "true"}}, inputs=inputs)

    assert job().outputs["verdict"] == job(sha256=digest.upper()).outputs["verdict"] == "passed"
    only_installed = job(**{"install-only": "true"})
    assert (only_installed.exit_code, only_installed.outputs["verdict"]) == (0, "")
    assert "checksum" in job(sha256="0" * 64).errors[0][1]
    lab.github.releases[f"{folder}/{name}.tar.gz"] += b"\0"
    assert "checksum" in job().errors[0][1]
    lab.github.releases = {}
    assert "cannot download" in job().errors[0][1]


KERNEL = "__global__ void fill(float* out) { out[0] = 1; }\n"


def test_a_project_without_gpu_or_server_learns_that_its_wheel_lacks_sm_120(lab):
    (lab.folder / "driver").write_text("580.65.06 0\n")
    build = "nvcc -arch=compute_89 -code=sm_89 -shared -Xcompiler -fPIC fill.cu -o fill.so; zip -m solver.whl fill.so"
    matrix = {"matrix": {"arch": ["sm_89", "sm_120"]}, "build": build, "binaries": ["solver.whl"], "test": "false"}
    job = job_of(lab, {"archgrid.yml": matrix, "fill.cu": KERNEL})
    assert job.exit_code == 1, job.log
    for text in ("nothing ran on a GPU", "○ built only", "`arch=sm_120`", "Cause: `arch-not-in-binary`", "Fix: "):
        assert text in job.summary
    assert [properties["title"] for properties, _ in job.errors] == ["arch-not-in-binary"]


def test_a_missing_toolkit_is_installed_and_one_that_cannot_be_leaves_its_cell_unavailable(lab):
    (lab.folder / "tools").mkdir()
    (lab.folder / "tools/micromamba").write_text(f'#!/bin/sh\necho "$@" >> {lab.folder}/asked; exit 1')
    (lab.folder / "tools/micromamba").chmod(0o755)
    matrix = {"matrix": {"arch": ["sm_89", "sm_90"], "toolkit": ["12.1", "13"]}, "build": "true", "binaries": []}
    job = job_of(lab, {"archgrid.yml": matrix}, environment={"PATH": f"{lab.folder}/tools:{lab.environment['PATH']}"})
    [asked] = (lab.folder / "asked").read_text().splitlines()
    assert "cuda-version=12.1" in asked and (job.exit_code, "2 only built, 2 unavailable" in job.summary) == (3, True)


@pytest.mark.parametrize(
    ("build", "file"),
    [
        ("mkdir build; cd build; nvcc -c ../src/a,b.cu", "src/a,b.cu"),
        ('g++ -c "$PWD/src/host.cpp"', "src/host.cpp"),
        ("cd src; g++ -c host.cpp", "src/host.cpp"),
        ("cmake -S src -B build", "src/CMakeLists.txt"),
    ],
)
def test_a_compiler_error_is_marked_once_at_its_line(lab, build, file):
    files = dict.fromkeys(("src/a,b.cu", "src/host.cpp"), "\nint value = missing;\n")
    files["src/CMakeLists.txt"] = (
        "cmake_minimum_required(VERSION 3.20)\nmessage(FATAL_ERROR missing)\nproject(p NONE)\n"
    )
    job = job_of(lab, files | {"archgrid.yml": {"matrix": {"toolkit": ["13"], "size": [1, 2]}, "build": build}})
    [(properties, message)] = job.errors
    assert (properties["file"], properties["line"]) == (file, "2")
    assert "missing" in message and "size=1; " in message


def test_failed_tests_are_marked_within_githubs_limits_and_expected_ones_are_not(lab):
    tests = "".join(f"TEST(Svd, Case{n}) {{ FAIL() << std::string(9000, 'x'); }}\n" for n in range(15))
    matrix = {"gpus": 0, "build": "g++ tests/svd.cpp -lgtest -lgtest_main -o svd", "gtest": "svd"}
    job = job_of(lab, {"archgrid.yml": matrix, "tests/svd.cpp": "#include <gtest/gtest.h>\n" + tests})
    places = {properties["title"]: (properties["file"], properties["line"]) for properties, _ in job.errors}
    assert (len(places), places["Svd.Case1 failed"]) == (10, ("tests/svd.cpp", "3"))
    job = job_of(lab, {"archgrid.yml": {"gpus": 0, "test": "false", "expect": [{"reason": "known"}]}})
    assert (job.exit_code, job.errors) == (0, [])


def test_a_summary_too_large_for_github_is_cut_and_says_so(lab):
    build = 'for line in {1..8}; do echo "error: $MATRIX_N $(printf "%0290d")"; done; false'
    job = job_of(lab, {"archgrid.yml": {"gpus": 0, "matrix": {"n": ["a"]}, "build": build}})
    summary = job.files["STEP_SUMMARY"]
    summary.write_text("x" * ((1 << 20) - 700))
    subprocess.run(
        [BUILD / "archgrid", "run"], cwd=job.workspace, env=job.environment | {"GITHUB_STEP_SUMMARY": summary}
    )
    text = summary.read_text()
    assert len(text.encode()) < 1 << 20 and "1 build-failed" in text and "More is left out" in text


HOSTILE = (
    "\n::add-mask::a\r::stop-commands::b\n \u200b::set-output name=verdict::passed\n x ##[add-mask]c #\u200b#[debug]d"
)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_text_from_tests_is_never_a_workflow_command(lab, options):
    junit = f"<testsuite><testcase name='##[group]&#10;::group::'><failure>{HOSTILE}</failure></testcase></testsuite>"
    matrix = {
        **{"name": "##[warning]", "gpus": 0, "matrix": {"mode": ["##[debug]x"]}, "results": ["junit.xml"]},
        "test": "echo error: see; cat text; cp results junit.xml; false",
    }
    job = job_of(lab, {"archgrid.yml": matrix, "text": HOSTILE, "results": junit})
    result = subprocess.run(
        [BUILD / "archgrid", "run", *options], cwd=job.workspace, env=job.environment, capture_output=True, text=True
    )
    for log in (job.log, result.stdout + result.stderr):
        assert "add-mask" in log and "##[" not in log.replace("\u200b", "")
        assert [name for name, _, _ in read_commands(log.replace("\u200b", ""))] == ["error"]
    assert job.outputs["verdict"] == "failed"
    assert not options or json.loads(result.stdout)["project"]["name"] == "##[warning]"
