"""`run --keep`."""

import json
import re
import subprocess
from pathlib import Path

from inside_lab import until_file, write_project

CMAKE_LISTS = """cmake_minimum_required(VERSION 3.20)
project(kept C)
enable_testing()
add_executable(check check.c)
add_test(NAME check COMMAND check)"""


def kept_folders(text):
    return {label: Path(path) for label, path in re.findall("(?m)^Kept for (.*): (.*)$", text)}


def test_each_cell_keeps_a_folder_that_later_runs_and_agents_spare(empty):
    matrix = {"matrix": {"size": [1, 2]}, "build": "echo $MATRIX_SIZE > made", "test": "test $MATRIX_SIZE = 1"}
    arguments = write_project(empty, matrix)
    first = empty.archgrid("run", *arguments, "--keep")
    second = empty.archgrid("run", *arguments, "--keep", "--json")
    assert json.loads(second.stdout)["verdict"] == "failed"
    empty.archgrid("run", *arguments)
    empty.start_agent("box")
    both = [kept_folders(first.stdout), kept_folders(second.stderr)]
    for kept in both:
        assert {label: (path / "source/made").read_text() for label, path in kept.items()} == {
            "size=1": "1\n",
            "size=2": "2\n",
        }
    assert sorted((empty.folder / "work").iterdir()) == sorted(path for kept in both for path in kept.values())


def test_cmake_and_ctest_work_in_a_kept_folder(empty):
    matrix = {"build": "cmake -B build && cmake --build build", "test": "ctest --test-dir build", "binaries": []}
    arguments = write_project(empty, matrix, {"CMakeLists.txt": CMAKE_LISTS, "check.c": "int main() { return 1; }"})
    [folder] = kept_folders(empty.archgrid("run", *arguments, "--keep").stdout).values()
    ctest = ["ctest", "--test-dir", folder / "source/build"]
    assert "1 tests failed out of 1" in subprocess.run(ctest, capture_output=True, text=True).stdout
    (folder / "source/check.c").write_text("int main() { return 0; }")
    subprocess.run(["cmake", "--build", folder / "source/build"], check=True)
    assert "100% tests passed" in subprocess.check_output(ctest, text=True)


def test_cells_that_would_share_a_build_each_keep_a_whole_one(empty):
    matrix = {"gpus": 1, "witness": "off", "matrix": {"driver": ["580", "580.65"]}, "carry": ["made"], "binaries": []}
    arguments = write_project(empty, matrix | {"build": "touch made object", "test": "echo $MATRIX_DRIVER > tested"})
    kept = kept_folders(empty.succeed("run", *arguments, "--keep"))
    assert [(path / "source/tested").read_text() for path in kept.values()] == ["580\n", "580.65\n"]
    assert all((path / "source/object").exists() for path in kept.values())


def test_the_folder_of_a_killed_run_stays(empty):
    run = empty.start(
        "run", *write_project(empty, {"build": f"touch made; echo ready; {until_file(empty)}"}), "--keep", "--verbose"
    )
    run.await_text(r"\] ready\n")
    run.kill()
    run.wait()
    empty.run_locally({"test": "true"})
    assert len(list(empty.folder.glob("work/archgrid-kept-*/source/made"))) == 1
