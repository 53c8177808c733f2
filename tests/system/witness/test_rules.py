"""What the witness decides. scripts/test-gpu runs these on a real card too."""

import shutil

import pytest


def ending_of(cell):
    return cell["state"], cell["cause"]


def test_a_pass_has_the_kernels_that_ran_and_the_memory_that_they_held(host):
    cell = host.witness("./traps allocate free allocate allocate fill fill-wide fill-double")
    work = cell["gpu_work"]
    assert (cell["state"], cell["warnings"], work["witnessed"], work["reason"]) == ("passed", [], True, "")
    assert (work["launches"], work["kernels_run"], work["kernels_built"]) == (3, 2, 3)
    assert work["cards"] == [
        {"uuid": cell["evidence"]["cards"][0]["uuid"], "launches": 3, "peak_memory_bytes": 8 << 20}
    ]


@pytest.mark.parametrize(
    "test, reason",
    [
        ("./traps", "the tests never opened the card"),
        ("./traps allocate clear", "the tests ran no kernel, although the build made 3"),
        ("./traps allocate capture", "the tests ran no kernel, although the build made 3"),
    ],
)
def test_tests_that_run_no_kernel_fail(host, test, reason):
    cell = host.witness(test)
    assert (ending_of(cell), cell["reason"]) == (("failed", "gpu-not-used"), reason)


def test_without_kernels_of_its_own_a_project_may_only_copy_but_not_only_allocate(host):
    program = host.programs / "traps"
    assert host.witness(f"{program} allocate clear", program=None)["gpu_work"]["witnessed"]
    assert ending_of(host.witness(f"{program} allocate", program=None)) == ("failed", "gpu-not-used")


def test_graphs_children_and_processes_that_end_abruptly_all_count(host):
    cell = host.witness(
        "./traps allocate graph; sh -c './traps allocate fill _exit'; ./traps allocate fill kill || true"
    )
    assert (cell["state"], cell["gpu_work"]["launches"], cell["gpu_work"]["reason"]) == ("passed", 12, "")


@pytest.mark.parametrize("program", ["traps", "traps-old", "traps-old-optimised"])
def test_a_refusal_fails_only_if_the_program_never_read_it(host, program):
    cell = host.witness("./traps allocate fill too-wide", program)
    assert ending_of(cell) == ("failed", "launch-lost")
    assert "solver::fill<int>(int*) was refused: invalid" in cell["reason"] and "<<<1, 2048>>>" in cell["reason"]

    cell = host.witness("./traps allocate too-wide read direct fill", program)
    [refusal] = cell["gpu_work"]["refusals"]
    assert (cell["state"], len(cell["warnings"]), refusal["launches"], refusal["was_read"]) == ("passed", 1, 2, True)


def test_an_empty_grid_is_a_warning_that_strict_fails(host):
    cell = host.witness("./traps allocate fill empty-grid")
    assert cell["state"] == "passed" and "an empty grid" in cell["warnings"][0]
    assert ending_of(host.witness("./traps allocate fill empty-grid", witness="strict")) == ("failed", "launch-lost")


def test_a_kernel_without_code_fails_although_it_was_read_unless_another_then_ran(host):
    cell = host.witness("./traps allocate fill foreign read", "traps-foreign")
    assert ending_of(cell) == ("failed", "launch-lost")
    assert cell["reason"].startswith("a launch of foreign() was refused: no kernel image for this card")
    assert host.witness("./traps allocate foreign read fill", "traps-foreign")["state"] == "passed"


def test_running_only_other_kernels_than_its_own_is_a_warning(host):
    cell = host.witness(f"{host.programs}/traps allocate fill", "suite")
    assert (cell["state"], cell["gpu_work"]["kernels_run"], cell["gpu_work"]["other_kernels_run"]) == ("passed", 0, 1)
    assert cell["warnings"] == ["the tests ran only libraries' kernels, and none of the 1 that the build made"]


def test_a_failure_keeps_its_cause_and_warn_fails_nothing(host):
    cell = host.witness("./traps allocate too-wide; echo 'CUDA error: out of memory'; exit 1")
    assert ending_of(cell) == ("failed", "out-of-memory")
    cell = host.witness("./traps", witness="warn")
    assert (cell["state"], cell["warnings"]) == ("passed", ["the tests never opened the card"])


def test_work_that_the_witness_has_missed_is_no_failure(host):
    cleared = "env -u CUDA_INJECTION64_PATH ./traps allocate fill"
    cell = host.witness(f"./traps allocate clear; {cleared}", witness="strict")
    assert (cell["state"], cell["warnings"], cell["gpu_work"]["witnessed"]) == ("passed", [], False)
    assert "cleared environment" in cell["gpu_work"]["reason"]


def test_a_program_gets_cupti_when_it_asks_and_what_came_before_still_counts(host):
    cell = host.witness(f"./traps allocate fill profile={host.cupti()} fill")
    assert (cell["state"], cell["warnings"], cell["gpu_work"]["launches"]) == ("passed", [], 1)
    assert "a profiler" in cell["gpu_work"]["reason"]


def test_tests_that_need_a_second_cupti_run_again_without_the_witness(host):
    second = shutil.copy(host.cupti(), host.folder / "second.so")
    cell = host.witness(f"./traps allocate fill profile={second}")
    assert (cell["state"], cell["gpu_work"]["witnessed"]) == ("passed", False)
    assert "in the way" in cell["gpu_work"]["reason"]


def test_a_gtest_step_names_the_tests_that_surely_ran_no_kernel(host):
    work = host.witness(None, "suite", gtest="traps")["gpu_work"]
    assert (work["launches"], work["first_tests_without_kernel"]) == (3, ["Suite.StaysOnTheCpu"])
