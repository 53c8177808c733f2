"""Real nvcc, CMake and ccache. An object from the cache must be the one that the compiler would make."""

import json
import shutil

import pytest
from lab import Lab

FILES = {
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.25)
project(marks LANGUAGES CXX CUDA)
add_library(marks OBJECT marks.cu host.cpp)
set_target_properties(marks PROPERTIES CUDA_ARCHITECTURES "80;89")
target_include_directories(marks PRIVATE first .)
""",
    "marks.cu": """#if !defined(__CUDA_ARCH__)
#include "host_pass.h"
const char* in_host_branch = "mark-host-branch-0";
#elif __CUDA_ARCH__ == 800
#include "first_target.h"
#else
#include "last_target.h"
#endif
#include <hidden.h>
#define TEXT(name) #name
#define TEXT_OF(name) TEXT(name)
const char* from_flag = "mark-flag-" TEXT_OF(FLAG);
__global__ void kernel(const char** out) {
#if __CUDA_ARCH__ == 800
  out[0] = "mark-first-branch-0";
#elif __CUDA_ARCH__
  out[0] = "mark-last-branch-0";
#endif
  out[1] = IN_HEADER;
}
""",
    "host_pass.h": '#define IN_HEADER ""\nconst char* in_header = "mark-host-header-0";\n',
    "first_target.h": '#define IN_HEADER "mark-first-header-0"\n',
    "last_target.h": '#define IN_HEADER "mark-last-header-0"\n',
    "hidden.h": 'const char* in_hidden = "mark-hidden-0";\n',
    "host.cpp": 'const char* host_only = "mark-host-only-0";\n',
}
BUILD = """export NVCC_APPEND_FLAGS=-DFLAG=$MATRIX_FLAG
cmake -B build -G Ninja -DCMAKE_{CXX,CUDA}_COMPILER_WORKS=1 -DCMAKE_{CXX,CUDA}_ABI_COMPILED=1
CCACHE_STATSLOG=$PWD/counts cmake --build build"""


def test_objects_are_shared_and_no_edit_gets_a_stale_one(tmp_path):
    matrix = {"gpus": 0, "matrix": {"toolkit": ["13"], "flag": ["0", "1"]}, "binaries": [], "build": BUILD}
    matrix["test"] = "cat counts; find build -name '*.o' | xargs strings"
    with Lab(tmp_path) as lab:
        lab.start_agent("box", "--isolation")

        def log_after(files, *options, flag=0):
            lab.commit("project", files | {"change": str(len(logs))})
            cell = lab.cell(lab.trigger("project", "--only", f"flag={flag}", *options)["cells"][0]["id"])
            assert cell["state"] == "passed", cell["log"]
            logs.append(cell["log"])
            return cell["log"]

        logs = []
        assert log_after(FILES | {"archgrid.yml": json.dumps(matrix)}).count("direct_cache_hit") == 0
        assert log_after({}).count("direct_cache_hit") == 2
        assert "direct_cache_hit" not in log_after({}, "--no-reuse")
        assert "mark-flag-1" in log_after({}, flag=1)

        files = dict(FILES)
        for mark in ("host-branch", "first-branch", "last-branch", "host-header", "first-header", "last-header"):
            files = {name: text.replace(f"mark-{mark}-0", f"mark-{mark}-1") for name, text in files.items()}
            log = log_after(files)
            assert f"mark-{mark}-1" in log and f"mark-{mark}-0" not in log
            assert log.count("direct_cache_hit") == 1

        assert "mark-hidden-1" in log_after({"first/hidden.h": FILES["hidden.h"].replace("-0", "-1")})


RETURNS_V = "int main() { return V; }\n"
INCLUDES = "#include <k.cu>\n" + RETURNS_V
READS_DATA = "extern const char k[];\nint main() { return k[0] != 48; }\n"
ASKS = """#define HAS_INCLUDE(name) __has_include(name)
#if HAS_INCLUDE(<late/k.h>)
#define V 1
#else
#define V 0
#endif
"""
# Each program exits with 0 until the second commit: its source, and its flags.
TRAPS = {
    "options_file.cu": (RETURNS_V, "--options-file=../flags"),
    "host_options_file.cu": (RETURNS_V, "-Xcompiler=@../flags"),
    "preprocessor_options_file.c": (RETURNS_V, "-Wp,@../flags"),
    "specs.c": (RETURNS_V, "-specs=../specs"),
    "incbin.c": ('#include "embed.h"\nEMBED("../data");\n' + READS_DATA, ""),
    "assembler_include.c": (r'__asm__(".data\nk: .include \"../data.s\"\n.text");' + "\n" + READS_DATA, ""),
    "hidden_by_source.c": (INCLUDES, "-I../first -I../second"),
    "hidden_by_generated.c": (INCLUDES, "-Igenerated -I../second"),
    "hidden_beside_source.c": ('#include "k.table"\n' + RETURNS_V, "-I../second"),
    "asks.c": (ASKS + RETURNS_V, "-Igenerated"),
}


def files_of_traps(value):
    files = {
        "flags": f"-DV={value}\n",
        "specs": f"*cpp:\n+ -DV={value}\n\n",
        "data": f"{value}",
        "data.s": f'.ascii "{value}"\n',
        "embed.h": r'#define EMBED(file) __asm__(".data\nk: .incbin \"" file "\"\n.text")' + "\n",
        "second/k.cu": "#define V 0\n",
        "second/k.table": "#define V 0\n",
        "generate": "mkdir -p b/generated/late",
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(traps C CUDA)\n",
    }
    for name, (source, flags) in TRAPS.items():
        files[name] = source
        files["CMakeLists.txt"] += (
            f"add_executable({name}.out {name})\ntarget_compile_options({name}.out PRIVATE {flags})\n"
        )
    if value:
        files |= dict.fromkeys(("first/k.cu", "k.table"), "#define V 1\n")
        files["generate"] += "; cp k.table b/generated/k.cu; touch b/generated/late/k.h"
    return files


def test_nothing_that_a_compile_reads_or_looks_for_changes_unseen(empty):
    matrix = {
        "matrix": {"arch": ["sm_89"]},
        "binaries": [],
        "build": "sh generate; cmake -B b -G Ninja; cmake --build b",
    }
    matrix["test"] = [{"name": name, "run": f"b/{name}.out"} for name in TRAPS]
    [before] = empty.run_locally(matrix, files_of_traps(0))["cells"]
    assert before["state"] == "passed", before
    assert empty.run_locally(matrix, files_of_traps(1))["cells"][0]["failed_tests"] == list(TRAPS)


FINDS_CCACHE = "find_program(CACHE ccache)\nset(CMAKE_CUDA_COMPILER_LAUNCHER ${CACHE})\n"


@pytest.mark.parametrize(
    ("environment", "cmake"),
    [
        ({"CCACHE_NODEPEND": "1", "CCACHE_NODIRECT": "1"}, ""),
        ({"CMAKE_CUDA_COMPILER_LAUNCHER": shutil.which("ccache"), "CCACHE_NODISABLE": "1"}, ""),
        ({}, FINDS_CCACHE),
        ({}, f"set(CMAKE_CUDA_COMPILER_LAUNCHER {shutil.which('ccache')})\n"),
    ],
    ids=["inherited settings", "owner's launcher", "found by the project", "named by the project"],
)
def test_nobody_gets_the_mode_of_ccache_that_misses_host_code(empty, environment, cmake):
    """With CMake's Makefiles, which give nvcc an options file."""
    empty.environment |= environment | {"CCACHE_DIR": str(empty.folder / "owners-cache")}
    project = "project(x CUDA)\nadd_executable(v v.cu)\ntarget_include_directories(v PRIVATE .)"
    files = {"CMakeLists.txt": f"cmake_minimum_required(VERSION 3.20)\n{cmake}{project}"}
    matrix = {"matrix": {"arch": ["sm_89"]}, "binaries": [], "test": "b/v"}
    matrix["build"] = f"cmake -B b; CCACHE_STATSLOG={empty.folder}/counts cmake --build b"
    source = "int main() {\n#ifndef __CUDA_ARCH__\n  return CODE;\n#endif\n}\n"
    verdicts = [empty.run_locally(matrix, files | {"v.cu": source.replace("CODE", code)})["verdict"] for code in "001"]
    assert verdicts == ["passed", "passed", "failed"]
    assert "direct_cache_hit" in (empty.folder / "counts").read_text()
