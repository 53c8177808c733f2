"""Part of the kernel suite as a Make, an autotools and a pip project, after one edit."""

import json
import os
import shutil
from functools import partial
from pathlib import Path

from builds import CORES, build_with_archgrid, edit_one_file
from ratio import Row, seconds_of
from service import ROOT, Bench, commit_all, new_bench, output_of
from toolkits import find_toolkit

FOLDERS = ["support", "block_diagonal", "hydro", "limits", "numerics", "spectral_element", "warp"]
ARCHES = ["89", "120"]
STYLES = {
    "Make": (["Makefile"], 'make -j"$ARCHGRID_JOBS"'),
    "autotools": (["configure.ac", "Makefile.am"], './configure CXXFLAGS=-O0; make -j"$ARCHGRID_JOBS"'),
    "pip": (["setup.py"], "/usr/bin/python3 -m pip wheel --no-build-isolation --no-deps --wheel-dir wheels ."),
}


def make_project(project: Path, build_files: list[str], step: str) -> None:
    for folder in FOLDERS:
        shutil.copytree(ROOT / "kernels" / folder, project / folder)
    for file in [ROOT / "kernels/main.cpp", *(ROOT / "bench/projects" / name for name in build_files)]:
        shutil.copy(file, project)
    if "configure.ac" in build_files:
        sources = [file.relative_to(project) for file in project.rglob("*") if file.suffix in (".cu", ".cpp")]
        (project / "sources.am").write_text(f"kernel_tests_SOURCES = {' '.join(map(str, sources))}\n")
        output_of("autoreconf", "--install", cwd=project)
    matrix = {"matrix": {"toolkit": ["13"], "arch": [f"sm_{arch}" for arch in ARCHES]}, "build": step}
    (project / "archgrid.yml").write_text(json.dumps(matrix))
    commit_all(project)


def build_in_loop(bench: Bench, project: Path, step: str) -> None:
    toolkit = find_toolkit(bench.program, "13")
    for arch in ARCHES:
        environment = {
            "CUDA_HOME": toolkit["root"],
            "PATH": f"{Path(toolkit['nvcc']).parent}:{os.environ['PATH']}",
            "LIBRARY_PATH": ":".join(toolkit["library_folders"]),
            "ARCHGRID_GENCODE": f"-gencode=arch=compute_{arch},code=[sm_{arch},compute_{arch}]",
            "ARCHGRID_JOBS": str(CORES),
        }
        folder = shutil.copytree(project, bench.folder / "loop")
        output_of("bash", "-ec", step, cwd=folder, env=environment)
        shutil.rmtree(folder)


def measure(bench: Bench, rounds: int = 1) -> list[Row]:
    rows = []
    for style, (build_files, step) in STYLES.items():
        rows.append(Row(f"One .cu file changed, with {style}", "plain loop", " s", most_ratio=0.15))
        with new_bench(bench.program) as own:
            project = own.folder / "project"
            make_project(project, build_files, step)
            build_with_archgrid(own, project)
            for _ in range(rounds):
                edit_one_file(project)
                seconds = seconds_of(partial(build_with_archgrid, own, project))
                rows[-1].add(seconds, seconds_of(partial(build_in_loop, own, project, step)))
    return rows
