"""A toolkit, a target and a driver that no table knows."""

import json

import pytest
from lab import pinned_toolkits

KERNEL = {"k.cu": "__global__ void k() {}\nint main() {}\n"}


@pytest.fixture
def future(empty):
    """A host whose nvcc calls itself 23.4, and knows sm_108. What it compiles is CUDA 13.0's work."""
    nvcc = empty.folder / "cuda/bin/nvcc"
    nvcc.parent.mkdir(parents=True)
    nvcc.write_text(f"""#!/bin/bash
        case $1 in
          --version) echo "Cuda compilation tools, release 23.4, V23.4.50" ;;
          --list-gpu-code) echo sm_89 sm_108 ;;
          --dryrun) exit 1 ;;
          *) exec {pinned_toolkits()[1]}/bin/nvcc "$@" ;;
        esac""")
    nvcc.chmod(0o755)
    empty.environment["ARCHGRID_TOOLKITS"] = str(nvcc)
    return empty


def cell_of(lab, axes, **keys):
    matrix = {"matrix": {key: [value] for key, value in axes.items()}, "build": "true", "binaries": []} | keys
    [cell] = lab.run_locally({key: value for key, value in matrix.items() if value is not None}, KERNEL)["cells"]
    return cell


def test_the_check_of_the_toolkit_stays_on(future):
    cell = cell_of(future, {"arch": "sm_89", "toolkit": "23"}, build="nvcc $ARCHGRID_GENCODE k.cu", binaries=None)
    assert (cell["state"], cell["cause"]) == ("wrong-binary", "wrong-toolkit")


def test_the_installed_nvcc_says_which_targets_there_are(future):
    assert cell_of(future, {"arch": "sm_108"})["state"] == "built"
    cell = cell_of(future, {"arch": "sm_75", "toolkit": "23.4"})
    assert cell["state"] == "unavailable" and "toolkit install" not in cell["reason"]


def test_an_update_past_the_tables_is_taken_with_a_warning(future):
    cell = cell_of(future, {"toolkit": "23.4.1"})
    assert cell["state"] == "built" and "cannot tell" in str(cell["warnings"])


@pytest.mark.parametrize(
    ("driver", "cuda", "state", "warning"),
    [
        ("620.10", "", "unavailable", "needs a driver for CUDA 23.0"),
        ("990.1", "22000", "unavailable", "needs a driver for CUDA 23.0"),
        ("990.1", "23010", "passed", "not its PTX, which needs a driver for CUDA 23.4"),
        ("990.1", "", "passed", "cannot tell"),
    ],
)
def test_the_driver_says_whether_it_is_new_enough(future, driver, cuda, state, warning):
    future.set_driver(driver)
    (future.folder / "driver.cuda").write_text(cuda)
    assert warning in future.archgrid("doctor").stdout
    assert cell_of(future, {"toolkit": "23"}, gpus=1, test="true")["state"] == state


@pytest.mark.parametrize(("cuda", "state"), [("12080", "unavailable"), ("13000", "passed")])
def test_cuda_compat_lets_an_older_driver_run_cuda_13(empty, cuda, state):
    empty.set_driver("570.26")
    (empty.folder / "driver.cuda").write_text(cuda)
    keys = {"build": "nvcc $ARCHGRID_GENCODE k.cu", "binaries": None, "gpus": 1, "test": "true"}
    assert cell_of(empty, {"arch": "sm_89", "toolkit": "13"}, **keys)["state"] == state


def test_nvidias_number_of_an_update_finds_its_nvcc(empty):
    toolkits = json.loads(empty.succeed("toolkit", "list", "--json"))["toolkits"]
    own, other = ("12.8.1", "12.8.0") if "12.8.93" in str(toolkits) else ("12.8.0", "12.8.1")
    assert cell_of(empty, {"toolkit": own})["state"] == "built"
    assert f"archgrid toolkit install {other}" in cell_of(empty, {"toolkit": other})["reason"]


def test_a_toolkit_that_cannot_be_installed_is_not_advised(empty):
    cell = cell_of(empty, {"toolkit": "11.4"})
    assert cell["state"] == "unavailable" and "--toolkit-path" in cell["reason"]
