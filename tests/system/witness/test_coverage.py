"""Where the kernels that ran, and those that did not, are shown."""

import json
import string

import pytest
from witness_lab import WitnessLab


@pytest.fixture(scope="module")
def lab(tmp_path_factory, programs):
    """Cells 1 and 2 ran on the card, and only the second in double precision. Cells 3 and 4 were only built."""
    with WitnessLab(tmp_path_factory.mktemp("coverage"), programs) as lab:
        lab.start_agent("workstation", *lab.options)
        test = "./traps allocate fill fill-wide fill-$MATRIX_PRECISION"
        matrix = lab.matrix_for(test, matrix={"gpu": ["sm_89", "sm_120"], "precision": ["single", "double"]})
        lab.commit("project", {"archgrid.yml": json.dumps(matrix)})
        lab.run = lab.trigger("project")
        yield lab


def test_a_cell_lists_its_kernels_by_readable_name_with_those_that_never_ran_first(lab):
    kernels = lab.api("cells/1/kernels")["kernels"]
    assert [(kernel["name"], kernel["family"], kernel["launches"]) for kernel in kernels] == [
        ("solver::fill<double>(double*)", "solver::fill", 0),
        ("solver::never_launched(int*)", "solver::never_launched", 0),
        ("solver::fill<int>(int*)", "solver::fill", 2),
    ]
    ran = kernels[2]
    assert (ran["smallest"]["block"], ran["largest"]) == ([1, 1, 1], {"grid": [8, 1, 1], "block": [256, 1, 1]})
    assert (ran["registers"], ran["static_shared_bytes"]) == (24, 128)
    assert lab.api("cells/1/kernels?limit=2")["next_offset"] == 2


def test_a_cell_that_was_only_built_has_its_kernels_too(lab):
    work = lab.run["cells"][2]["gpu_work"]
    assert (work["witnessed"], work["kernels_built"], work["kernels_run"]) == (False, 3, 0)


def test_a_run_shows_what_no_cell_ran_and_what_ran_only_under_an_option(lab):
    view = lab.api("runs/1/kernels")
    assert [(kernel["name"], kernel["only_with"], kernel["cell_ids"]) for kernel in view["kernels"]] == [
        ("solver::never_launched(int*)", "", []),
        ("solver::fill<double>(double*)", "precision=double", [2]),
    ]
    assert (view["kernels_run"], view["kernels_built"], view["witnessed_cells"]) == (2, 3, 2)


def test_the_pages_say_it(lab):
    assert "ran 1 of its 3 kernels on this card" in lab.fetch("/cells/1")[1]
    page = lab.fetch("/cells/2/kernels")[1]
    for words in ("Built, and never ran", "solver::fill <small>2 variants", "to &lt;&lt;&lt;8, 256&gt;&gt;&gt;"):
        assert words in page
    assert "Ran only with precision=double" in lab.fetch("/runs/1/kernels")[1]


def test_the_answer_for_a_card_says_whether_it_was_witnessed(lab):
    answer = lab.api("projects/1/check?card=sm_89")
    assert (answer["answer"], answer["notes"]) == ("yes", [])
    assert all(finding["witnessed"] for finding in answer["findings"])


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_pages_fit_a_phone(lab, open_page, theme):
    page = open_page(lab.url, color_scheme=theme, viewport={"width": 360, "height": 740})
    for path in ("/cells/1", "/cells/2/kernels", "/runs/1/kernels"):
        page.goto(lab.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_a_symbol_that_stands_for_terabytes_keeps_a_short_name(lab):
    """Each parameter is a pair of the one before it."""
    pairs = "".join(f"S_IS{index}_S{index}_E" for index in string.digits + string.ascii_uppercase)
    build = f"echo 'extern \"C\" __global__ void _Z4bomb4pairIiiE{pairs}() {{}}' > k.cu; nvcc $ARCHGRID_GENCODE -c k.cu"
    matrix = {"matrix": {"arch": ["sm_120"]}, "gpus": 1, "build": build, "binaries": ["k.o"], "test": "true"}
    [kernel] = lab.api(f"cells/{lab.run_cell(matrix)['id']}/kernels")["kernels"]
    assert kernel["name"].startswith("bomb… #")


def test_the_helpers_of_cub_and_the_device_runtime_are_not_the_projects_kernels(lab):
    source = "#include <cub/cub.cuh>\nstatic __global__ void own() {}\nint main() { own<<<1, 1>>>(); }"
    source += "\n__global__ void parent(int* to) { cudaMemsetAsync(to, 0, 4); }"
    build = f"cat > k.cu <<END\n{source}\nEND\nnvcc $ARCHGRID_GENCODE -rdc=true k.cu -o k"
    matrix = {"matrix": {"arch": ["sm_120"], "toolkit": ["12.8", "13.0"]}, "gpus": 1, "build": build, "test": "true"}
    first = lab.run_cell(matrix)["id"]
    for cell in (first, first + 1):
        assert [kernel["name"] for kernel in lab.api(f"cells/{cell}/kernels")["kernels"]] == ["own()", "parent(int*)"]
