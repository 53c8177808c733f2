"""One script gives every step its environment, and cannot make a cell other than it claims to be."""

import json
import os

import pytest
from lab import pinned_toolkits
from projects import SYSTEM_GCC, cells_of, load_toolkit, only_cell


@pytest.mark.parametrize("options", [[], ["--isolation"], ["--wrapper", 'env -i "$@"']])
def test_every_step_gets_what_it_leaves(empty, options):
    setup = ["export TEXT=$'two\\nlines \"$x\\'' FROM=$GIVEN", "unset TZ", "cd /", "exit 0"]
    check = 'test "$TEXT" = $\'two\\nlines "$x\\\'\' -a "$FROM" = top -a -z "${TZ+set}" -a -e archgrid.yml'
    empty.environment["TZ"] = "UTC"
    cell = only_cell(empty, *options, setup=setup, env={"GIVEN": "top"}, build=[check, check], test=check)
    assert cell["state"] == "passed"


def test_it_runs_inside_the_sandbox_and_its_variables_stay_there(empty):
    """The loader of any program outside that got these would leave a file."""
    outside = empty.folder / "outside"
    outside.mkdir()
    trap = f"LD_DEBUG=libs LD_DEBUG_OUTPUT={outside}/loaded"
    nvcc = f"printf '#!/bin/sh\\ntouch {outside}/probed' > nvcc; chmod +x nvcc; cp nvcc g++"
    setup = f'test ! -e {outside}; {nvcc}; export PATH="$PWD:$PATH" CUDACXX="$PWD/nvcc" {trap}'
    assert only_cell(empty, "--isolation", setup=setup, build="true", test="true")["state"] == "passed"
    assert os.listdir(outside) == []
    only_cell(empty, setup=setup.partition(";")[2], build="true", test="true")
    assert {name.partition(".")[0] for name in os.listdir(outside)} == {"loaded", "probed"}


def test_it_cannot_change_the_cards_or_the_target(empty):
    setup = "export CUDA_VISIBLE_DEVICES=0,1 CUDAARCHS=70 MATRIX_ARCH=sm_70; unset ARCHGRID_ARCH"
    target = 'test "$CUDAARCHS $MATRIX_ARCH $ARCHGRID_ARCH" = "89 sm_89 89"'
    steps = {"build": f'{target} -a -z "$CUDA_VISIBLE_DEVICES"', "test": f"test $CUDA_VISIBLE_DEVICES = {empty.card}"}
    [cell] = cells_of(empty, {}, setup=setup, gpus=1, binaries=[], **steps)
    assert cell["state"] == "passed"


def test_a_failure_blames_no_code_and_another_host_may_have_what_it_needs(rig):
    rig.start_agent("bare")
    matrix = {"setup": 'test -n "${SITE_ROOT-}" || { echo "error: no such module"; exit 3; }', "test": "true"}
    cell = rig.run_cell(matrix)
    assert cell["state"] == "error" and "on bare, the setup exited with code 3" in cell["reason"]
    assert "error: no such module" in cell["excerpt"]
    rig.start_agent("site", launcher=("env", "SITE_ROOT=/opt"))
    assert rig.run_cell(matrix)["state"] == "passed"


def test_a_module_brings_a_toolkit_that_the_host_does_not_list(empty):
    for release, root in zip(("12.8", "13.0"), pinned_toolkits(), strict=True):
        (empty.folder / "modules/cuda").mkdir(parents=True, exist_ok=True)
        (empty.folder / "modules/cuda" / release).write_text(f"#%Module\nprepend-path PATH {root}/bin\n")
    empty.environment["ARCHGRID_TOOLKITS"] = ""
    setup = f"module use {empty.folder}/modules; module load cuda/$MATRIX_TOOLKIT"
    cells = cells_of(empty, {"toolkit": ["12.8", "13.0"]}, setup=setup)
    assert [cell["evidence"]["binaries"][0]["toolkits"] for cell in cells] == [["12.8"], ["13.0"]]
    assert [(cell["state"], cell["evidence"]["toolkit"][:4]) for cell in cells] == [
        ("built", "12.8"),
        ("built", "13.0"),
    ]


@pytest.mark.parametrize("way", ["PATH={}/bin:$PATH", "CUDACXX={}/bin/nvcc", "CUDA_HOME={}"])
def test_the_evidence_follows_its_toolkit_unless_the_cell_names_another(empty, way):
    old, new = pinned_toolkits()
    setup = "export " + way.format(old)
    build = f"$CUDACXX $ARCHGRID_GENCODE -c k.cu; nvcc --version | grep V12.8; [[ $LD_LIBRARY_PATH != *{new}* ]]"
    free, bound = cells_of(empty, {"include": [{"arch": "sm_90", "toolkit": "13"}]}, setup=setup, build=build)
    assert (free["state"], free["evidence"]["toolkit"][:4]) == ("built", "12.8")
    assert (bound["state"], bound["cause"]) == ("error", "wrong-toolkit") and "has CUDA 12.8" in bound["reason"]


def test_a_toolkit_that_is_too_new_for_the_driver_or_lacks_a_need_is_not_the_codes_fault(empty):
    empty.set_driver("570.26")
    [cell] = cells_of(empty, {}, setup=load_toolkit(1), gpus=1, test="true")
    assert (cell["state"], cell["cause"]) == ("error", "driver-too-old")
    assert cells_of(empty, {}, setup="true", needs=["infiniband"])[0]["state"] == "unavailable"
    assert cells_of(empty, {}, setup=load_toolkit(0), needs=["cusolver"])[0]["state"] == "built"


def test_the_witness_gets_the_cupti_of_its_toolkit_where_nvidia_puts_that(empty):
    root = empty.folder / "cuda"
    cupti = root / "extras/CUPTI/lib64/libcupti.so.13"
    cupti.parent.mkdir(parents=True)
    cupti.touch()
    (root / "bin").mkdir()
    (root / "bin/nvcc").write_text(f'#!/bin/sh\n[ "$1" = --dryrun ] || exec {pinned_toolkits()[1]}/bin/nvcc "$@"')
    (root / "bin/nvcc").chmod(0o755)

    test = f'for file in "${{CUDA_INJECTION64_PATH%/*}}"/*; do [ "$file" -ef {cupti} ] && exit 0; done; exit 1'
    assert cells_of(empty, {}, setup=f"export CUDA_HOME={root}", gpus=1, test=test)[0]["state"] == "passed"


def test_a_build_is_reused_only_while_it_leaves_the_same_tools(empty):
    site = empty.folder / "site.sh"
    site.write_text(load_toolkit(0))
    empty.start_agent("box")
    matrix = {"matrix": {"arch": ["sm_89"]}, "setup": f"source {site}", "build": "nvcc $ARCHGRID_GENCODE -c k.cu"}
    empty.commit("project", {"archgrid.yml": json.dumps(matrix), "k.cu": "__global__ void k() {}"})

    def build():
        evidence = empty.trigger("project")["cells"][0]["evidence"]
        return evidence["toolkit"][:4], evidence["host_compiler"].split()[1], bool(evidence["reused_build_at_ms"])

    assert [build(), build()] == [("12.8", SYSTEM_GCC, False), ("12.8", SYSTEM_GCC, True)]
    site.write_text(load_toolkit(1))
    assert build() == ("13.0", SYSTEM_GCC, False)
    site.write_text(load_toolkit(1) + " NVCC_CCBIN=clang++-19")
    assert build()[1:] == ("19.1" + build()[1][4:], False)


def test_a_carried_builds_tests_run_it_on_their_own_host(rig):
    rig.start_agent("builder", "--card", "none", launcher=("env", "SITE_ROOT=/builder"))
    rig.start_agent("tester", launcher=("env", "SITE_ROOT=/tester"))
    steps = {"build": "echo $SITE > made", "test": 'test "$(cat made) $SITE" = "/builder /tester"'}
    assert rig.run_cell({"gpus": 1, "setup": "export SITE=$SITE_ROOT", "carry": ["made"]} | steps)["state"] == "passed"
