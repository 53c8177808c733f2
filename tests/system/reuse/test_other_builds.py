"""Make, scripts and pip, with real compilers. However a build reaches them, it gets no stale object."""

import re
import sys
import zipfile

import pytest
from test_compiler_cache import RETURNS_V, TRAPS, files_of_traps

MATRIX = {"matrix": {"toolkit": ["13"], "arch": ["sm_89"]}, "binaries": []}


def build_and_test(lab, files, **keys):
    """Returns the cell's state, and what its log says of the objects."""
    [cell] = lab.run_locally(MATRIX | keys, files)["cells"]
    log = lab.succeed("log", str(cell["id"]), "--data", lab.folder / "local")
    assert cell["state"] in ("passed", "failed"), log
    return cell["state"], re.search(r"objects: (.*)", log)[1]


MAKEFILE = """CUDA := $(dir $(shell which nvcc))..
program: kernel.o host.o plain.o
\ttest -x $(CUDA)/bin/nvcc -a -d $(CUDA)/include
\tnvcc $^ -o $@
kernel.o: kernel.cu
\t$(CUDA_HOME)/bin/nvcc $(ARCHGRID_GENCODE) -c $< -o $@
host.o: host.cpp
\t$(CXX) -isystem system -MMD -MP -c $<
\tgrep -q '^host.o: host.cpp' host.d
"""
KERNEL = """__global__ void kernel() {}
#ifndef __CUDA_ARCH__
#include "kernel.h"
int of_kernel() { return IN_KERNEL; }
#endif
"""
MAIN = """#include <host.h>
int of_kernel();
extern "C" int of_plain();
int main() { return of_kernel() + of_plain() + IN_HOST; }
"""


def test_make_compiles_only_what_an_edit_touches(empty):
    good = {"kernel.h": "#define IN_KERNEL 0\n", "system/host.h": "#define IN_HOST 0\n"}
    good["plain.c"] = "int of_plain(void) { return 0; }\n"
    keys = {"build": "make -j2; test ! -e kernel.d -a ! -e plain.d", "test": "./program"}
    files = good | {"Makefile": MAKEFILE, "kernel.cu": KERNEL, "host.cpp": MAIN}
    assert build_and_test(empty, files, **keys) == ("passed", "0 reused, 3 compiled")
    for name, text in good.items():
        broken = good | {name: text.replace("0", "1")}
        assert build_and_test(empty, broken, **keys) == ("failed", "2 reused, 1 compiled")
    assert build_and_test(empty, good, **keys) == ("passed", "3 reused, 0 compiled")


def test_a_script_that_compiles_falls_into_none_of_the_traps(empty):
    lines = ["sh generate", "cd b"]
    for name, (_, flags) in TRAPS.items():
        compiler = "nvcc" if name.endswith(".cu") else "cc"
        lines += [f"{compiler} {flags} -c ../{name} -o {name}.o", f"{compiler} {name}.o -o {name}.out"]
    matrix = MATRIX | {"build": "\n".join(lines), "test": [{"name": name, "run": f"b/{name}.out"} for name in TRAPS]}
    assert empty.run_locally(matrix, files_of_traps(0))["verdict"] == "passed"
    assert empty.run_locally(matrix, files_of_traps(1))["cells"][0]["failed_tests"] == list(TRAPS)


def test_a_wrapper_runs_each_time_and_only_its_compile_is_cached(empty):
    keys = {"build": "chmod +x gcc; ./gcc -c v.c; cc v.o", "test": "./a.out"}
    files = {"gcc": '#!/bin/sh\nexec gcc -DV=$(cat value) "$@"\n', "v.c": RETURNS_V}
    ends = [build_and_test(empty, files | {"value": value}, **keys) for value in "001"]
    assert ends == [
        ("passed", "0 reused, 1 compiled"),
        ("passed", "1 reused, 0 compiled"),
        ("failed", "0 reused, 1 compiled"),
    ]


def test_one_command_in_two_folders_makes_two_objects(empty):
    files = {"v.c": "#include <v.h>\n" + RETURNS_V, "a/v.h": "#define V 0\n", "b/v.h": "#define V 1\n"}
    build = "for f in a b; do (cd $f; cc -I. -c ../v.c; cc v.o); done"
    for objects in ("0 reused, 2 compiled", "2 reused, 0 compiled"):
        assert build_and_test(empty, files, build=build, test="a/a.out && ! b/a.out") == ("passed", objects)


@pytest.mark.parametrize(
    "build",
    [
        "cc -DV=0 -x c -c - -o v.o < v.c; cc v.o",
        "cc -DV=0 -c v.c -o /dev/null; test -c /dev/null; cc -DV=0 v.c",
        "! cc -c v.c 2> errors; grep -c error: errors | grep -x 1; test ! -e v.o; cc -DV=0 v.c",
        "cc -DV=0 -Wall -c unused.c 2> warnings; grep unused warnings; cc -DV=0 v.c",
        "cc -DV=0 -fsanitize=address v.c; ./a.out; ASAN_OPTIONS=detect_leaks=0 ./a.out",
    ],
    ids=["input", "device", "error", "warning", "sanitizer"],
)
def test_a_build_sees_its_compiler_behave_as_ever(empty, build):
    files = {"v.c": RETURNS_V, "unused.c": "static int unused;\n"}
    matrix = {"build": build, "test": "./a.out; test -z $LD_PRELOAD"}
    assert [empty.run_locally(matrix, files)["verdict"] for _ in range(2)] == ["passed"] * 2


def test_the_log_says_why_a_compile_is_not_cached(empty):
    ending = build_and_test(empty, {"v.c": RETURNS_V}, build="cc -DV=0 --coverage -c v.c", test="test -e v.gcno")
    assert ending[0] == "passed" and ending[1].endswith("the first because of the argument --coverage")


PYPROJECT = '[build-system]\nrequires = ["headers"]\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """import os, shutil, subprocess, tempfile
import headers

def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    made = tempfile.mkdtemp() + "/v.o"
    subprocess.check_call(["cc", "-I" + os.path.dirname(headers.__file__), "-c", "v.c", "-o", made])
    subprocess.check_call(["cc", made])
    return os.path.basename(shutil.copy("wheels/made-1-py3-none-any.whl", wheel_directory))

def prepare_metadata_for_build_wheel(metadata_directory, config_settings=None):
    shutil.unpack_archive("wheels/made-1-py3-none-any.whl", metadata_directory, "zip")
    return "made-1.dist-info"
"""


def write_wheel(folder, name, files):
    folder.mkdir(parents=True, exist_ok=True)
    about = {"METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n", "RECORD": ""}
    about["WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for path, text in (files | {f"{name}-1.dist-info/{file}": text for file, text in about.items()}).items():
            wheel.writestr(path, text)


def test_pip_reuses_objects_though_its_folders_are_new_and_sees_a_new_requirement(empty):
    wheels = empty.folder / "project/wheels"
    write_wheel(wheels, "made", {})
    files = {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "v.c": "#include <v.h>\n" + RETURNS_V}
    build = f"{sys.executable} -m pip wheel --no-index --find-links wheels --no-cache-dir --wheel-dir out ."
    ends = []
    for value in "001":
        write_wheel(wheels, "headers", {"headers/__init__.py": "", "headers/v.h": f"#define V {value}\n"})
        ends.append(build_and_test(empty, files, build=build, test="./a.out"))
    assert ends == [
        ("passed", "0 reused, 1 compiled"),
        ("passed", "1 reused, 0 compiled"),
        ("failed", "0 reused, 1 compiled"),
    ]
