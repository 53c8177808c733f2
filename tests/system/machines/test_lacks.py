"""What a host lacks is never the code's failure."""

import json
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from lab import BUILD, pinned_toolkits, put_on_path

CUDA_PROJECT = "cmake_minimum_required(VERSION 3.24)\n{}\nproject(solver CUDA)\nadd_executable(k k.cu)\n"
KERNEL = "__global__ void k() {}\nint main() {}\n"


def only_cell(lab, matrix, files=None, *options):
    [cell] = lab.run_locally(matrix, files, *options)["cells"]
    return cell


@pytest.mark.parametrize("phase", ["build", "test"])
def test_a_common_tool_that_is_missing_is_the_hosts_but_a_typo_is_the_codes(empty, phase):
    cell = only_cell(empty, {phase: "PATH=/nowhere; ninja"})
    assert cell["state"] == "error" and "install ninja" in cell["fix"]
    assert only_cell(empty, {phase: "ninjaa"})["state"] in ("build-failed", "failed")


def test_an_old_cmake_is_the_hosts(empty):
    cell = only_cell(empty, {"build": "cmake -B build"}, {"CMakeLists.txt": "cmake_minimum_required(VERSION 99.1)"})
    assert cell["state"] == "error" and "CMake 99.1" in cell["reason"] and "--upgrade cmake" in cell["fix"]


def test_a_build_that_refuses_compiler_launchers_meets_none(empty):
    """As Kokkos does."""
    name = "CMAKE_CXX_COMPILER_LAUNCHER"
    refusal = f'if(DEFINED ENV{{{name}}})\nmessage(FATAL_ERROR "Cannot use {name}")\nendif()'
    cell = only_cell(empty, {"build": "cmake -P check.cmake"}, {"check.cmake": refusal})
    assert cell["state"] == "built"


def test_cpp20_in_cuda_is_built_or_else_blamed_on_cmake(empty):
    files = {
        "CMakeLists.txt": CUDA_PROJECT.format("set(CMAKE_CUDA_STANDARD 20)\nset(CMAKE_CUDA_STANDARD_REQUIRED ON)"),
        "k.cu": KERNEL,
    }
    cell = only_cell(empty, {"matrix": {"arch": ["89"]}, "build": "cmake -B b && cmake --build b"}, files)
    assert cell["state"] == "built" or (cell["state"] == "error" and "CMake 3.25.2" in cell["reason"])


def test_a_family_target_is_built_or_else_blamed_on_cmake_as_doctor_foretells(empty):
    files = {"CMakeLists.txt": CUDA_PROJECT.format(""), "k.cu": KERNEL}
    cell = only_cell(empty, {"matrix": {"arch": ["120f"]}, "build": "cmake -B b && cmake --build b"}, files)
    is_foretold = "sm_120f" in empty.archgrid("doctor").stdout
    assert (cell["state"], "--upgrade cmake" in cell["fix"]) == (("error", True) if is_foretold else ("built", False))


@pytest.mark.parametrize(("arch", "state"), [("native", "error"), ("sm_89", "build-failed")])
def test_a_build_that_looks_for_the_card_is_told_why_it_finds_none(empty, arch, state):
    files = {"CMakeLists.txt": CUDA_PROJECT.format("set(CMAKE_CUDA_ARCHITECTURES native)"), "k.cu": KERNEL}
    cell = only_cell(empty, {"matrix": {"arch": [arch]}, "build": "cmake -B b && cmake --build b"}, files)
    assert (cell["state"], cell["cause"]) == (state, "arch-not-set") and "$CUDAARCHS" in cell["fix"]


@pytest.mark.parametrize(("signal_name", "state"), [("KILL", "error"), ("SEGV", "build-failed")])
def test_a_compiler_that_is_killed_is_the_hosts_but_one_that_crashes_is_not(empty, signal_name, state):
    files = {"a.cpp": "", "cc1plus": f"#!/bin/sh\nkill -{signal_name} $$\n"}
    cell = only_cell(empty, {"build": "chmod +x cc1plus; g++ -B. -c a.cpp"}, files)
    assert (cell["state"], cell["cause"]) == (state, "compiler-crashed")


@pytest.mark.parametrize("expected", ["toolkit-not-found", "library-missing"])
def test_a_fixed_path_to_nvcc_is_the_codes_and_can_be_expected_by_either_name(empty, expected):
    cell = only_cell(empty, {"build": "/opt/no-cuda/bin/nvcc a.cu", "expect": [{"cause": expected}]})
    assert (cell["state"], cell["cause"], cell["expected"]) == ("build-failed", "toolkit-not-found", True)
    assert "$CUDACXX" in cell["fix"]


def test_a_default_compiler_that_nvcc_refuses_is_the_hosts_unless_the_matrix_expects_that(empty):
    real = shutil.which("g++")
    newer = f'[ "$1" != --version ] || exec echo "g++ (GCC) 19.1.0"; exec {real} -U__GNUC__ -D__GNUC__=19 "$@"'
    empty.environment["NVCC_CCBIN"] = str(put_on_path(empty, "g++", newer))
    matrix = {"matrix": {"arch": ["sm_89"], "toolkit": ["13"]}, "build": "nvcc $ARCHGRID_GENCODE k.cu"}
    cell = only_cell(empty, matrix, {"k.cu": KERNEL})
    assert (cell["state"], cell["cause"]) == ("error", "host-compiler-unsupported") and "g++-15" in cell["fix"]
    cell = only_cell(empty, matrix | {"expect": [{"cause": "host-compiler-unsupported"}]})
    assert (cell["state"], cell["expected"]) == ("build-failed", True)


def test_a_sandbox_starts_beside_nvidias_mounts_once_the_container_has_the_advised_volume(empty):
    def doctor(*volumes):
        container = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--unshare-pid", "--proc", "/proc"]
        container += ["--tmpfs", "/proc/fs", "--tmpfs", "/mnt", *volumes]
        return empty.archgrid("doctor", "--isolation", launcher=container)

    assert "/proc:/root/host-proc" in doctor().stdout
    assert doctor("--bind", "/proc", "/mnt/host-proc").returncode == 0


def with_sanitizer(lab, script):
    """Makes a toolkit of the real nvcc and this script, as the real sanitizer needs a card."""
    root = lab.folder / "cuda"
    (root / "bin").mkdir(parents=True)
    nvcc = f'[ "$1" != --dryrun ] || exit 1; exec {Path(pinned_toolkits()[1])}/bin/nvcc "$@"'
    for name, text in (("nvcc", nvcc), ("compute-sanitizer", script)):
        (root / "bin" / name).write_text(f"#!/bin/bash\n{text}\n")
        (root / "bin" / name).chmod(0o755)
    lab.environment["ARCHGRID_TOOLKITS"] = str(root)


def test_a_sanitizer_that_does_not_support_the_card_is_the_hosts(empty):
    with_sanitizer(empty, "echo '========= Error: Device not supported.'; echo '========= ERROR SUMMARY: 1 error'")
    assert "compute-sanitizer does not work" in empty.archgrid("doctor").stdout
    cell = only_cell(empty, {"gpus": 1, "sanitize": "memcheck", "test": "true"})
    assert cell["state"] == "error" and "Device not supported" in cell["reason"]


def test_a_step_without_cuda_passes_under_the_real_sanitizer(empty):
    toolkits = json.loads(empty.succeed("toolkit", "list", "--json"))["toolkits"]
    if not any("compute-sanitizer" in toolkit["libraries"] for toolkit in toolkits):
        pytest.skip("the channel had no compute-sanitizer for these toolkits")
    assert only_cell(empty, {"gpus": 1, "sanitize": "memcheck", "test": "true"})["state"] == "passed"


def test_the_driver_can_be_linked_on_a_host_that_has_none_unless_doctor_foretells_otherwise(empty):
    for name in ("LIBRARY_PATH", "LD_LIBRARY_PATH"):
        empty.environment.pop(name, None)
    files = {"k.cu": "#include <cuda.h>\nint main() { return cuInit(0); }"}
    matrix = {"matrix": {"toolkit": ["12.8"]}, "build": "nvcc k.cu -lcuda", "binaries": []}
    cell = only_cell(empty, matrix, files)
    is_foretold = re.search(r"CUDA 12\.8.* lacks cuda-driver-dev", empty.archgrid("doctor").stdout)
    assert cell["state"] == ("error" if is_foretold else "built"), cell["excerpt"]


def test_a_part_that_the_toolkit_lacks_is_the_hosts(empty):
    with_sanitizer(empty, "")
    build = "g++ -nostdinc -I. -x c++ -fsyntax-only - <<< '#include <nvtx3/nvToolsExt.h>'"
    cell = only_cell(empty, {"matrix": {"toolkit": ["13"]}, "build": build})
    assert cell["state"] == "error" and "archgrid toolkit install 13.0" in cell["fix"]


def test_the_systems_openssl_settings_do_not_reach_the_one_that_is_linked_in(empty):
    settings = empty.folder / "openssl.cnf"
    settings.write_text("openssl_conf = start\n[start]\nalg_section = fips\n[fips]\ndefault_properties = fips=yes\n")
    empty.environment["OPENSSL_CONF"] = str(settings)
    assert only_cell(empty, {"test": "true"})["state"] == "passed"


def test_everything_starts_where_locks_are_those_of_nfs(empty):
    empty.environment["LD_PRELOAD"] = str(BUILD / "tests/system/libnfs_locks.so")
    empty.environment["ASAN_OPTIONS"] = empty.environment.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    refused = subprocess.run(["bash", "-c", f"flock 3 3<{empty.folder}/driver"], env=empty.environment)
    assert refused.returncode != 0
    empty.restart_server()
    empty.start_agent("box")
    assert empty.run_cell({"gpus": 1, "test": "true"})["state"] == "passed"
    assert only_cell(empty, {"gpus": 1, "test": "true"})["state"] == "passed"


def test_a_suspension_does_not_count_against_a_steps_limit(rig):
    rig.restart_server("--lease-seconds", "60")
    agent = rig.start_agent("box")
    step = {"run": f"echo $$ >> {rig.folder}/starts; until [ -e {rig.folder}/go ]; do sleep 0.05; done; sleep 0.5"}
    [cell] = rig.start_cells(test=[step | {"timeout": "5s"}])
    rig.starts(1)
    agent.send_signal(signal.SIGSTOP)
    time.sleep(6)
    rig.go()
    agent.send_signal(signal.SIGCONT)
    assert rig.await_end(cell)["state"] == "passed"
