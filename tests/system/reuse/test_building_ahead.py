"""Isolated cells build while others build or test. None may notice."""

import fcntl
import os
import re
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from lab import wait_for


def start_agent(rig, *options):
    (rig.folder / "signs").mkdir(exist_ok=True)
    return rig.start_agent("box", "--isolation", "--share", rig.folder / "signs", *options)


def wait_for_sign(rig, name):
    """A line of shell."""
    return f"until [ -e {rig.folder}/signs/{name} ]; do sleep 0.05; done"


def give_sign(rig, name):
    (rig.folder / "signs" / name).touch()


def states(rig, cells):
    return [rig.api(f"cells/{cell}")["state"] for cell in cells]


def test_the_next_cell_builds_while_the_card_tests_and_then_waits_without_limit(rig):
    test = f"{wait_for_sign(rig, 'go')}; test $(cat made) = $MATRIX_SIZE; pwd"
    start_agent(rig, "--build-ahead", "1", "--card-wait", "1s")
    cells = rig.start_cells(cells=3, gpus=1, build="echo $MATRIX_SIZE > made", test=test)
    wait_for(lambda: any("built; waiting" in rig.api(f"cells/{cell}")["reason"] for cell in cells))
    time.sleep(2)  # past the card's limit
    assert states(rig, cells) == ["testing", "testing", "queued"]
    give_sign(rig, "go")
    logs = [rig.await_end(cell)["log"] for cell in cells]
    assert [rig.tries(cell) for cell in cells] == [[("box", "passed")]] * 3
    assert len({re.search(r"(?m)^/.*/source$", log)[0] for log in logs}) == 1


@pytest.mark.parametrize(
    ("options", "keys"),
    [(("--build-ahead", "0"), {}), ((), {"measure": [{"name": "time", "slower": "10%"}]}), ((), {"setup": "true"})],
    ids=["owner", "timings", "setup"],
)
def test_nothing_is_built_beside_tests_that_need_the_host_to_themselves(rig, options, keys):
    test = f"echo time 1 s >> $ARCHGRID_MEASUREMENTS; {wait_for_sign(rig, 'go')}"
    start_agent(rig, *options)
    cells = rig.start_cells(cells=2, gpus=1, build="true", test=test, **keys)
    wait_for(lambda: "step: test" in rig.cell(cells[0])["log"])
    assert states(rig, cells) == ["testing", "queued"]
    give_sign(rig, "go")
    assert [rig.await_end(cell)["state"] for cell in cells] == ["passed"] * 2


def test_a_timed_cell_that_is_claimed_ahead_does_not_start_early(rig):
    test = wait_for_sign(rig, "go")
    start_agent(rig)
    [first] = rig.start_cells(gpus=1, build="true", test=test)
    rig.await_cell(first, "testing")
    [timed] = rig.start_cells(gpus=1, build="true", test="true", measure=[{"name": "*", "slower": "10%"}])
    assert "step: build" not in rig.await_cell(timed, "building", "waiting for the host's earlier cells")["log"]
    give_sign(rig, "go")
    assert "step: test" in rig.await_end(timed)["log"]


def test_builds_side_by_side_compile_each_object_once_and_keep_their_own(rig):
    build = f"""{wait_for_sign(rig, "go")}
        echo 'const char* file = __FILE__;' > shared.c; echo 'int main() {{ return V; }}' > own.c
        cc -g -c $PWD/shared.c; cc -DV=$MATRIX_SIZE -c own.c; cc own.o shared.o"""
    start_agent(rig, "--build-ahead", "2")
    cells = rig.start_cells(
        cells=3, build=build, test="grep -q $PWD a.out; ./a.out && s=0 || s=$?; test $s = $MATRIX_SIZE"
    )
    wait_for(lambda: all("step: build" in rig.cell(cell)["log"] for cell in cells))
    give_sign(rig, "go")
    ended = [rig.await_end(cell) for cell in cells]
    assert [cell["state"] for cell in ended] == ["passed"] * 3
    assert sorted(re.search(r"objects: (\d) reused", cell["log"])[1] for cell in ended) == ["0", "1", "1"]


def test_tests_that_run_out_of_time_beside_a_build_are_tried_again_alone(rig):
    """The first cell's tests hang. The second builds until they have been ended."""
    build = f"[ $MATRIX_SIZE = 0 ] || {wait_for_sign(rig, 'go')}"
    start_agent(rig)
    keys = {"build": build, "test": "[ $MATRIX_SIZE = 1 ] || sleep 600", "timeout": {"test": "3s"}}
    hanging, other = rig.start_cells(cells=2, gpus=1, **keys)
    wait_for(lambda: "time ran out while box was building ahead" in str(rig.api(f"cells/{hanging}")["attempts"]))
    give_sign(rig, "go")
    assert [rig.await_end(cell)["state"] for cell in (hanging, other)] == ["failed", "passed"]
    assert rig.tries(hanging) == [("box", "error"), ("box", "failed")]


SLOW_CTEST = """cmake_minimum_required(VERSION 3.20)
project(x NONE)
enable_testing()
add_test(first sh -c "test $ENV{FIRST} = passes")
add_test(slow sh -c "test -e $ENV{SIGN} || sleep 600")
set_tests_properties(slow PROPERTIES TIMEOUT 3)
"""


def start_slow_ctest(rig, first, **keys):
    """Its second test runs out of time beside the other cell's build, and passes once that may end."""
    rig.commit("project", {"CMakeLists.txt": SLOW_CTEST})
    start_agent(rig)
    build = f"cmake -B build; [ $MATRIX_SIZE = 0 ] || {wait_for_sign(rig, 'go')}"
    environment = {"FIRST": first, "SIGN": f"{rig.folder}/signs/go"}
    test = "cd build; ctest --output-junit ../junit.xml"
    return rig.start_cells(cells=2, gpus=1, env=environment, build=build, test=test, **keys)[0]


@pytest.mark.parametrize("keys", [{}, {"results": ["junit.xml"]}], ids=["a step", "results"])
def test_a_pass_after_a_time_out_beside_a_build_says_so(rig, keys):
    cell = start_slow_ctest(rig, "passes", **keys)
    wait_for(lambda: "time ran out" in str(rig.api(f"cells/{cell}")["attempts"]))
    give_sign(rig, "go")
    ended = rig.await_end(cell)
    assert rig.tries(cell) == [("box", "error"), ("box", "passed")]
    assert f"in an earlier try, '{'slow' if keys else 'test'}' ran out of time" in str(ended["warnings"])


def test_a_failure_before_a_time_out_beside_a_build_stands(rig):
    cell = start_slow_ctest(rig, "fails", results=["junit.xml"])
    ended = rig.await_end(cell)
    give_sign(rig, "go")
    assert rig.tries(cell) == [("box", "failed")] and ended["failed_tests"] == ["first", "slow"]
    assert "'slow' ran out of time while box was building ahead" in str(ended["warnings"])


def test_a_host_leaves_others_their_share_of_a_run(rig):
    test = wait_for_sign(rig, "go")
    start_agent(rig, "--build-ahead", "7")
    rig.start_other_host("other", "--isolation", "--share", rig.folder / "signs", "--build-ahead", "0")
    cells = rig.start_cells(cells=7, gpus=1, build="true", test=test)
    wait_for(lambda: states(rig, cells).count("testing") >= 4)
    time.sleep(1)  # for any claim that should not be granted
    assert sorted(rig.api(f"cells/{cell}")["host"] for cell in cells).count("box") in (3, 4)
    give_sign(rig, "go")
    assert [rig.await_end(cell)["state"] for cell in cells] == ["passed"] * 7


@contextmanager
def another_cell_in(folder):
    """It has files of the same names, which nobody may read."""
    (folder / "source/real").mkdir(parents=True)
    for name in ("real/junit.xml", "real/kernel.o"):
        (folder / "source" / name).write_text("not this cell's")
    descriptor = os.open(folder, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    yield
    os.close(descriptor)


HIDING_CTEST = "cmake_minimum_required(VERSION 3.20)\nproject(x NONE)\nenable_testing()\nadd_test(quiet echo WRONG)\n"


@pytest.mark.parametrize(
    ("keys", "state"),
    [
        ({"test": "cp results real/junit.xml; ln -s $PWD/real/junit.xml .", "results": ["junit.xml"]}, "passed"),
        ({"test": "test $(cat home) = $HOME"}, "passed"),
        ({"test": [{"run": "cd build; ctest", "fail_if": "WRONG"}]}, "failed"),
    ],
    ids=["linked results", "home", "ctest's log"],
)
def test_a_cell_in_another_folder_ends_as_it_does_in_its_projects(rig, keys, state):
    build = """mkdir real; ln -s $PWD/real linked; cmake -B build; echo $HOME > home; pwd
        nvcc $ARCHGRID_GENCODE -c kernel.cu -o real/kernel.o"""
    files = {"kernel.cu": "__global__ void kernel() {}", "CMakeLists.txt": HIDING_CTEST}
    rig.commit("project", files | {"results": '<testsuite><testcase name="linked"/></testsuite>'})
    start_agent(rig)

    def summary(cell):
        return cell["state"], cell["tests"], cell["failed_tests"], cell["evidence"]["binaries"]

    matrix = {"matrix": {"arch": ["sm_89"]}, "build": build, "binaries": ["linked/kernel.o"]} | keys
    at_home = rig.run_cell(matrix)
    assert at_home["state"] == state, at_home["log"]
    with another_cell_in(Path(re.search(r"(?m)^(/.*)/source$", at_home["log"])[1])):
        restored = rig.cell(rig.trigger("project")["cells"][0]["id"])
        built_anew = rig.run_cell(matrix)
    assert restored["evidence"]["reused_build_at_ms"] and "objects: 1 reused" in built_anew["log"]
    assert summary(restored) == summary(built_anew) == summary(at_home)
