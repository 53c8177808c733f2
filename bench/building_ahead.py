"""Six cells on one card, whose builds and tests take equally long. This one needs a GPU."""

import json
import shutil
from functools import partial
from pathlib import Path

from builds import BUILD_STEP
from ratio import Row, seconds_of
from service import ROOT, Bench, commit_all, output_of

CELLS = 6


def run_cells(bench: Bench, project: Path, cell_count: int, test_seconds: float, *options: str) -> None:
    """Each cell has a flag of its own, so that it shares no object with another."""
    axes = {"toolkit": ["13"], "arch": ["native"], "groups": ["hydro"], "variant": list(range(cell_count))}
    build = f"""export CXXFLAGS=-DVARIANT=$MATRIX_VARIANT CUDAFLAGS=-DVARIANT=$MATRIX_VARIANT
        nvcc $ARCHGRID_GENCODE busy_card.cu -o busy_card
        {BUILD_STEP}"""
    matrix = {"matrix": axes, "build": build, "test": f"./busy_card {test_seconds}"}
    (project / "archgrid.yml").write_text(json.dumps(matrix))
    places = ("--data", bench.folder / "data", "--work-root", bench.folder / "work")
    output_of(bench.program, "run", "--isolation", "--card", "0", "--no-reuse", *places, *options, cwd=project)


def measure(bench: Bench, rounds: int = 2) -> list[Row]:
    project = Path(shutil.copytree(ROOT / "kernels", bench.folder / "project"))
    shutil.copy(ROOT / "bench/busy_card.cu", project)
    commit_all(project)
    build_seconds = min(seconds_of(partial(run_cells, bench, project, 1, 0)) for _ in range(2))
    run = partial(run_cells, bench, project, CELLS, build_seconds)
    title = f"{CELLS} cells on one card, with builds and tests of {build_seconds:.1f} s"
    row = Row(title, "one after another", " s", most_ratio=0.65)
    for _ in range(rounds):
        row.add(seconds_of(run), seconds_of(partial(run, "--build-ahead", "0")))
    return [row]
