"""Real nvcc, CMake and ccache. An object from the cache must be the one that the compiler would make."""

import json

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

        (tmp_path / "project/first").mkdir()
        assert "mark-hidden-1" in log_after({"first/hidden.h": FILES["hidden.h"].replace("-0", "-1")})
