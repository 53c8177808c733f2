"""The kernel matrix as a user's project without tests: from cold, after one edit, and with nothing changed."""

import itertools
import json
import os
import shutil
import uuid
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from ratio import Row, seconds_of
from service import ROOT, Bench, commit_all, new_bench, output_of
from toolkits import find_toolkit

AXES = yaml.load((ROOT / "matrices/kernels.yml").read_text(), yaml.BaseLoader)["matrix"]
BUILD_STEP = yaml.safe_load((ROOT / "matrices/suites/kernels.yml").read_text())["build"]
CORES = len(os.sched_getaffinity(0))
COLD_GOAL = 0.5 if CORES >= 16 else 0.9
GOALS = {"from cold": 0.6, "one .cu file changed": 0.12, "nothing changed": 0.02}


def find_toolkits(bench: Bench) -> dict[str, Any]:
    return {version: find_toolkit(bench.program, version, "--with", "cuquantum") for version in AXES["toolkit"]}


def make_project(bench: Bench) -> Path:
    project = Path(shutil.copytree(ROOT / "kernels", bench.folder / "project"))
    matrix = {"matrix": AXES | {"needs": ["cuquantum"]}, "build": BUILD_STEP}
    (project / "archgrid.yml").write_text(json.dumps(matrix))
    commit_all(project)
    return project


def build_in_loop(project: Path, folder: Path, toolkits: dict[str, Any], ccache_folder: Path | None = None) -> None:
    """What a user would write: each cell in a fresh copy, at one path so that ccache has its best chance."""
    for version, cuquantum, arch in itertools.product(AXES["toolkit"], AXES["cuquantum"], AXES["arch"]):
        toolkit = toolkits[version]
        environment = {
            "CUDACXX": toolkit["nvcc"],
            "CUDAARCHS": arch.removeprefix("sm_"),
            "CUQUANTUM_ROOT": toolkit["cuquantum_root"],
            "CUTENSOR_ROOT": toolkit["cutensor_root"],
            "LIBRARY_PATH": ":".join(toolkit["library_folders"]),
            "LD_LIBRARY_PATH": ":".join(toolkit["library_folders"]),
            "MATRIX_CUQUANTUM": cuquantum,
            "ARCHGRID_JOBS": str(CORES),
        }
        if ccache_folder:
            environment |= {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache", "CMAKE_CUDA_COMPILER_LAUNCHER": "ccache"}
            environment |= {"CCACHE_DIR": str(ccache_folder), "CCACHE_DEPEND": "1"}
        shutil.copytree(project, folder)
        output_of("bash", "-ec", BUILD_STEP, cwd=folder, env=environment)
        shutil.rmtree(folder)


def edit_one_file(project: Path) -> None:
    with (project / "warp/reduction.cu").open("a") as source:
        source.write(f"int added_{uuid.uuid4().hex}() {{ return 1; }}\n")
    commit_all(project)


def build_with_archgrid(bench: Bench, project: Path, *options: str) -> None:
    places = ("--data", bench.folder / "data", "--work-root", bench.folder / "work")
    cells = json.loads(output_of(bench.program, "run", "--json", *places, *options, cwd=project))["cells"]
    if any(cell["state"] != "built" for cell in cells):
        raise RuntimeError(f"not every cell was built: {cells}")


def measure(bench: Bench, rounds: int = 2) -> list[Row]:
    toolkits = find_toolkits(bench)
    plain_rows = {case: Row(f"Kernel matrix, {case}", "plain loop", " s", goal) for case, goal in GOALS.items()}
    ccache_rows = {case: Row(f"Kernel matrix, {case}", "ccache loop", " s") for case in GOALS}
    ccache_rows["from cold"].most_ratio = COLD_GOAL
    for _ in range(rounds):
        with new_bench(bench.program) as cold:
            project = make_project(cold)
            loop = partial(build_in_loop, project, cold.folder / "loop", toolkits)
            plain = seconds_of(loop)  # it keeps nothing, so it does the same work in every case
            for case in GOALS:
                if case == "one .cu file changed":
                    edit_one_file(project)
                own = seconds_of(partial(build_with_archgrid, cold, project, "--isolation"))
                plain_rows[case].add(own, plain)
                ccache_rows[case].add(own, seconds_of(partial(loop, cold.folder / "ccache")))
    return [rows[case] for case in GOALS for rows in (plain_rows, ccache_rows)]
