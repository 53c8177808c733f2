"""The witness on hosts of several kinds, and against what steps may leave for it."""

import json
import re
import subprocess
import uuid

import pytest
from lab import BUILD

LIBRARY = BUILD / "witness/witness.so"
FOLDER = '"$(dirname "$CUDA_INJECTION64_PATH")"'


def test_the_library_needs_only_glibc_and_exports_one_function():
    needed = re.findall(r"NEEDED.*\[(.*)\]", subprocess.check_output(["readelf", "-d", LIBRARY], text=True))
    assert needed and all(re.match(r"lib(c|dl|pthread)\.so|ld-linux", name) for name in needed)
    assert subprocess.check_output(["nm", "-Dj", "--defined-only", LIBRARY], text=True) == "InitializeInjection\n"


def test_where_the_driver_hides_processes_silence_proves_nothing(host):
    host.environment["STAND_IN_HIDES_PROCESSES"] = "1"
    cell = host.witness("./traps allocate", witness="strict")
    assert (cell["state"], cell["gpu_work"]["witnessed"], cell["gpu_work"]["is_idle"]) == ("passed", False, False)
    assert "does not list the processes" in cell["gpu_work"]["reason"]
    assert host.witness("./traps allocate fill")["gpu_work"]["witnessed"]
    assert host.witness("./traps allocate fill too-wide")["cause"] == "launch-lost"


def test_with_the_witness_off_or_its_variable_taken_the_steps_get_nothing_of_it(host):
    cell = host.witness('test -z "$CUDA_INJECTION64_PATH"', witness=False)
    assert (cell["state"], cell["gpu_work"]["reason"]) == ("passed", "the matrix says 'witness: off'")
    test = 'test "$CUDA_INJECTION64_PATH" = /own.so; ./traps allocate fill'
    cell = host.witness(test, env={"CUDA_INJECTION64_PATH": "/own.so"})
    assert (cell["state"], cell["gpu_work"]["reason"]) == ("passed", "CUDA_INJECTION64_PATH names another tool")


def test_a_tool_that_refuses_to_start_beside_the_witness_gets_a_run_without_it(host):
    refusal = "echo 'Another tool/injection might be loaded since CUDA_INJECTION64_PATH is set to it'; exit 1"
    cell = host.witness(f'if [ "$CUDA_INJECTION64_PATH" ]; then {refusal}; fi; ./traps allocate fill')
    assert cell["state"] == "passed" and "in the way" in cell["gpu_work"]["reason"]


def test_it_works_in_the_sandbox(host):
    shared = ["--share", host.programs, "--share", BUILD / "python", "--share", BUILD.parent / "python"]
    shared = [word for pair in zip(shared[::2], shared[1::2], strict=True) if pair[1].exists() for word in pair]
    assert host.witness("./traps allocate fill", "traps", "--isolation", *shared)["gpu_work"]["kernels_run"] == 1


def test_each_rank_of_an_mpi_program_counts(host):
    cell = host.witness("mpiexec.mpich -n 3 ./traps allocate fill")
    assert (cell["gpu_work"]["launches"], cell["gpu_work"]["reason"]) == (3, "")


def test_work_is_counted_for_each_card_and_only_on_those_that_were_lent(host):
    other = f"GPU-{uuid.uuid4()}"
    (host.folder / "driver").write_text(f"580.65.06 0\n{host.card} 89 0\n{other} 89 0\n")
    cell = host.witness("./traps allocate fill second-card fill fill", gpus=2)
    assert (cell["warnings"], [card["launches"] for card in cell["gpu_work"]["cards"]]) == ([], [1, 2])
    assert host.witness("./traps allocate fill", gpus=2)["warnings"] == ["the tests ran kernels on 1 of their 2 cards"]
    cell = host.witness(f"CUDA_VISIBLE_DEVICES={other} ./traps allocate fill")
    assert cell["cause"] == "gpu-not-used" and "not on the card that they were given" in cell["reason"]


def test_a_sick_card_that_the_tests_left_alone_is_not_the_codes_fault(host):
    cell = host.witness(f"echo 719 > {host.folder}/driver.{host.card}.canary")
    assert (cell["state"], cell["cause"] == "gpu-not-used") == ("error", False)


@pytest.mark.parametrize(
    "damage",
    [
        f"mkfifo {FOLDER}/journal-pipe; ln -s /dev/zero {FOLDER}/journal-link; truncate -s 1T {FOLDER}/journal-large",
        f"for file in {FOLDER}/journal-*; do head -c 4096 /dev/urandom | dd of=$file bs=1 seek=12 status=none; done",
        f"folder={FOLDER}; rm -r $folder; ln -s /proc $folder",
    ],
)
def test_journals_that_cannot_be_read_blame_nobody(host, damage):
    cell = host.witness(f"./traps allocate; {damage}")
    assert (cell["state"], cell["gpu_work"]["reason"]) == ("passed", "a process left a journal that cannot be read")


def test_a_limit_on_the_size_of_files_does_not_kill_the_tests(host):
    cell = host.witness("(ulimit -f 1; ./traps allocate fill)")
    assert (cell["state"], cell["gpu_work"]["witnessed"]) == ("passed", False)


def test_a_bundle_brings_cupti_and_its_report_has_the_kernels_but_not_the_cards_name(host):
    matrix = host.matrix_for("ls -l $(dirname $CUDA_INJECTION64_PATH); ./traps allocate fill", carry=["traps"])
    host.commit("project", {"archgrid.yml": json.dumps(matrix | {"matrix": {"toolkit": ["13.0"], "gpu": ["sm_89"]}})})
    bundle, report, work = host.folder / "tests.bundle", host.folder / "report.json", ["--work-root", host.folder]
    packed = host.archgrid("pack", "--out", bundle, "--data", host.folder / "local", *work, cwd=host.folder / "project")
    assert packed.returncode == 0, packed.stderr
    host.environment["ARCHGRID_TOOLKITS"] = ""
    assert "ran 1 of its 3 kernels on this card" in host.succeed(
        "run", bundle, "--yes", "--report", report, *work, *host.options
    )

    [cell] = json.loads(report.read_text())["cells"]
    assert any("libcupti.so -> " in line for line in cell["log"]) and host.card not in report.read_text()
    run = json.loads(host.succeed("upload", report, "--server", host.url, "--json"))
    assert len(host.api(f"cells/{run['cells'][0]['id']}/kernels")["kernels"]) == 3
