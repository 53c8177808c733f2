"""How long the kernel suite holds a card. This one needs a GPU."""

import json
import shutil
from pathlib import Path

import yaml
from ratio import Row, seconds_of
from service import ROOT, Bench, Server, output_of
from toolkits import find_toolkit


def ctest_folder(bench: Bench) -> Path:
    """The suite as most projects have it: CMake finds each test, and ctest gives it a process."""
    project = shutil.copytree(ROOT / "kernels", bench.folder / "project")
    lists = project / "CMakeLists.txt"
    discovery = "include(GoogleTest)\ngtest_discover_tests(kernel_tests)"
    lists.write_text(lists.read_text().replace("add_test(NAME kernel_tests COMMAND kernel_tests)", discovery))
    build_step = yaml.safe_load((ROOT / "matrices/suites/kernels.yml").read_text())["build"]
    environment = {"CUDACXX": find_toolkit(bench.program, "13")["nvcc"], "CUDAARCHS": "native", "ARCHGRID_JOBS": "8"}
    output_of("bash", "-ec", build_step, cwd=project, env=environment)
    return Path(project) / "build"


def measure(bench: Bench, rounds: int = 2) -> list[Row]:
    server = Server(bench, "server")
    server.start_agent("agent")
    matrix = bench.folder / "archgrid.yml"
    matrix.write_text(json.dumps({"source": "builtin:kernels", "matrix": {"toolkit": ["13"], "arch": ["native"]}}))
    trigger = (bench.program, "trigger", matrix, "--server", f"http://{server.address}", "--json")
    baseline = ctest_folder(bench)
    row = Row("GPU held for the kernel suite", "ctest, a process for each test", " s", most_ratio=0.2)
    for _ in range(rounds):
        cell_id = json.loads(output_of(*trigger, env={"ARCHGRID_TOKEN": server.token}))["cells"][0]["id"]
        tests = server.client().get(f"cells/{cell_id}")["attempts"][-1]
        held = (tests["finished_at_ms"] - tests["started_at_ms"]) / 1000
        row.add(held, seconds_of(lambda: output_of("ctest", "--no-tests=error", cwd=baseline)))
    return [row]
