"""The host compiler as an axis: the system's GCC, GCC 14 from conda-forge, and Clang 19."""

import json
from pathlib import Path

import pytest
from lab import put_on_path
from projects import BUILD_OBJECT, SYSTEM_GCC, SYSTEM_GCC_NAME, cells_of, only_cell

CMAKE = "cmake -B b && cmake --build b"


def compiler_of(cell):
    family, version = cell["evidence"]["host_compiler"].split()[:2]
    return f"{family}-{version.split('.')[0]}"


def install_gcc_14(lab):
    return json.loads(lab.succeed("compiler", "install", "gcc-14", "--json"))["compiler"]["path"]


@pytest.fixture
def gcc_14(empty):
    return install_gcc_14(empty)


@pytest.mark.parametrize("build", [BUILD_OBJECT, CMAKE, "nvcc $ARCHGRID_GENCODE k.cu -o k"])
def test_it_reaches_nvcc_and_cmake_whatever_the_owners_shell_says(empty, build):
    empty.environment |= {"CXX": "/usr/bin/g++", "NVCC_PREPEND_FLAGS": "-ccbin=/usr/bin/g++"}
    cells = cells_of(empty, {"compiler": ["gcc-14", "clang-19"]}, build=build)
    assert [(cell["state"], compiler_of(cell), cell["warnings"]) for cell in cells] == [
        ("built", "gcc-14", []),
        ("built", "clang-19", []),
    ]


def test_it_reaches_a_makefile_and_the_sandbox_and_sees_the_systems_libraries(empty):
    link = "$CXX k.o -o k -lgtest -L$CUDA_HOME/lib64 -lcudart_static -include gtest/gtest.h -x c++ /dev/null"
    [cell] = cells_of(empty, {}, "--isolation", compiler="GCC 14", build=["make", link], test="./k")
    assert (cell["state"], compiler_of(cell)) == ("passed", "gcc-14")


@pytest.mark.parametrize("output", ["-c", "-o k"])
def test_the_record_is_of_the_compiler_that_made_the_binaries(empty, gcc_14, output):
    build = f"nvcc -ccbin {gcc_14} $ARCHGRID_GENCODE k.cu {output}"
    free, bound = cells_of(empty, {"compiler": ["default", SYSTEM_GCC_NAME]}, build=build, inspect="warn")
    assert (free["state"], compiler_of(free)) == ("built", "gcc-14")
    assert (bound["state"], bound["cause"], compiler_of(bound)) == ("wrong-binary", "wrong-compiler", "gcc-14")


def test_an_agent_follows_a_compiler_that_changes_behind_a_link_or_a_script(rig):
    gcc_14 = install_gcc_14(rig)
    target = rig.folder / "target"
    program = put_on_path(rig, "g++", f'exec $(cat {target}) "$@"')
    target.write_text("/usr/bin/g++")
    rig.start_agent("box")
    assert compiler_of(rig.run_cell({"test": "true"})) == SYSTEM_GCC_NAME
    target.write_text(gcc_14)
    assert compiler_of(rig.run_cell({"test": "true"})) == "gcc-14"
    [real_14] = Path(gcc_14).parents[1].glob("bin/*-linux-gnu-g++")
    for compiler, name in [("/usr/bin/g++", SYSTEM_GCC_NAME), (real_14, "gcc-14")]:
        program.unlink()
        program.symlink_to(compiler)
        assert [compiler_of(rig.run_cell({"test": "sleep 0.5"})) for _ in range(2)] == [name] * 2


def test_a_missing_compiler_has_a_command_and_a_refused_one_a_reason(empty):
    missing, refused = cells_of(empty, {"toolkit": ["12.8"], "compiler": ["gcc-9.1", "gcc-15"]})
    assert missing["state"] == "unavailable" and "archgrid compiler install gcc-9.1" in missing["reason"]
    [after_setup] = cells_of(empty, {"compiler": ["gcc-9.1"]}, setup="true")
    assert after_setup["state"] == "unavailable" and "archgrid compiler install gcc-9.1" in after_setup["reason"]
    assert refused["state"] == "unsupported" and "it takes GCC 14 at most" in refused["reason"]


def test_nvcc_has_the_last_word_on_a_compiler_that_only_the_setup_knows(empty):
    newer = 'exec /usr/bin/g++ -U__GNUC__ -D__GNUC__=99 "$@"'
    setup = f"""printf '#!/bin/sh\\n{newer}' > g++-99; chmod +x g++-99; export PATH="$PWD:$PATH" """
    [cell] = cells_of(empty, {"compiler": ["gcc-99"]}, setup=setup)
    assert cell["state"] == "unsupported" and "unsupported GNU version" in cell["reason"]


def test_a_setup_may_wrap_the_cells_compiler_but_not_replace_it(empty):
    put_on_path(empty, "site-c++", 'exec g++ -O2 "$@"')
    [wrapped] = cells_of(empty, {}, compiler="gcc-14", setup="export CXX=site-c++")
    assert (wrapped["state"], compiler_of(wrapped)) == ("built", "gcc-14")
    [replaced] = cells_of(empty, {}, compiler="gcc-14", setup="export CUDAHOSTCXX=/usr/bin/g++")
    assert (replaced["state"], replaced["cause"]) == ("error", "wrong-compiler") and SYSTEM_GCC in replaced["reason"]


def test_without_version_2_the_axes_stay_the_users(empty):
    axes = {"compiler": ["nvhpc"], "image": ["Lena.png"]}
    test = 'test "$MATRIX_COMPILER $MATRIX_IMAGE" = "nvhpc Lena.png"'
    assert only_cell(empty, version=1, matrix=axes, test=test)["state"] == "passed"
    assert empty.archgrid("plan", empty.folder / "project/archgrid.yml").stderr.count("'version: 2'") == 2


def test_an_install_that_fails_leaves_nothing_to_be_found(empty):
    put_on_path(empty, "micromamba", "mkdir -p $4/host-bin; ln -s /usr/bin/clang++-19 $4/host-bin/g++; exit 1")
    empty.environment["XDG_DATA_HOME"] = str(empty.folder)
    assert empty.archgrid("compiler", "install", "gcc-13").returncode == 3
    assert (empty.folder / "archgrid/compilers/gcc-13/host-bin/g++").exists()
    assert str(empty.folder) not in empty.succeed("compiler", "list")
