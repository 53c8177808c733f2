"""What the witness costs, against the same cells with `witness: off`. This one needs a GPU."""

import json
import shutil
import statistics
import uuid
from typing import Any

from ratio import Row
from service import ROOT, Bench, Server, commit_all, output_of

OFF = "witness off"
TIME_PROCESSES = (
    "for i in {1..5}; do start=${EPOCHREALTIME/./}; ./launches 1 >&2; echo $((${EPOCHREALTIME/./} - start)); done"
)
JOURNAL_BYTES = 'cat "$(dirname "$CUDA_INJECTION64_PATH")"/journal-* | wc -c'
BUILD_LAUNCHES = "nvcc $ARCHGRID_GENCODE -O2 launches.cu -o launches"
BUILD_MANY_KERNELS = """
seq 100 | xargs -P "$ARCHGRID_JOBS" -I N nvcc $ARCHGRID_GENCODE -DPART=N -c many_kernels.cu -o N.o
nvcc $ARCHGRID_GENCODE *.o -o many
"""


class Site:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.server = Server(bench, "server")
        self.server.start_agent("agent")
        self.project = bench.folder / "project"
        self.project.mkdir()
        for source in (ROOT / "bench").glob("*.cu"):
            shutil.copy(source, self.project)

    def run(self, matrix: dict[str, Any], axes: dict[str, list[Any]]) -> list[Any]:
        """The cells, each with its attempts. They run in their order, as the agent has one card."""
        axes = {"toolkit": ["13"], "arch": ["native"]} | axes
        (self.project / "archgrid.yml").write_text(json.dumps({"version": 2, "matrix": axes} | matrix))
        (self.project / "change").write_text(str(uuid.uuid4()))
        commit_all(self.project)
        places = ["--server", f"http://{self.server.address}"]
        places += [] if "source" in matrix else ["--repo", f"file://{self.project}"]
        token = {"ARCHGRID_TOKEN": self.server.token}
        run = json.loads(output_of(self.bench.program, "trigger", *places, "--json", cwd=self.project, env=token))
        cells = [self.server.client().get(f"cells/{cell['id']}") for cell in run["cells"]]
        for cell in cells:
            if cell["gpu_work"]["witnessed"] != (cell["values"].get("witness") != "off") or cell["warnings"]:
                raise RuntimeError(f"cell {cell['id']} is not what was to be measured: {cell}")
        return cells

    def numbers(self, cell: Any, name: str) -> list[float]:
        return [float(word) for word in (self.bench.folder / f"{name}-{cell['values']['witness']}").read_text().split()]


def seconds_on_card(cell: Any) -> float:
    tests = cell["attempts"][-1]
    return float(tests["finished_at_ms"] - tests["started_at_ms"]) / 1000


def measure_suite(site: Site, rounds: int) -> Row:
    row = Row("The kernel suite's time on the card", OFF, " s", most_ratio=1.05)
    for number in range(rounds):
        order = ["on", "off"] if number % 2 else ["off", "on"]
        cells = site.run({"source": "builtin:kernels"}, {"witness": order})
        seconds = {cell["values"]["witness"]: seconds_on_card(cell) for cell in cells}
        row.add(seconds["on"], seconds["off"])
    return row


def measure_launches(site: Site, rounds: int) -> list[Row]:
    launch = Row("A tiny launch", OFF, " us", most_added=1)
    process = Row("A process that launches one kernel", OFF, " ms", most_added=50)
    folder = site.bench.folder
    test = f"./launches 200000 > {folder}/launch-$MATRIX_WITNESS; ({TIME_PROCESSES}) > {folder}/process-$MATRIX_WITNESS"
    for _ in range(rounds):
        cells = site.run({"build": BUILD_LAUNCHES, "test": test}, {"witness": ["on", "off"]})
        launch.add(*(site.numbers(cell, "launch")[0] for cell in cells))
        process.add(*(statistics.median(site.numbers(cell, "process")) / 1000 for cell in cells))
    return [launch, process]


def measure_growth(site: Site) -> list[Row]:
    def journal_kb(build: str, test: str) -> tuple[float, Any]:
        test += f"; {JOURNAL_BYTES} > {site.bench.folder}/journal-on"
        [cell] = site.run({"build": build, "test": test}, {"witness": ["on"]})
        return site.numbers(cell, "journal")[0] / 1000, cell

    few_kb, _ = journal_kb(BUILD_LAUNCHES, "./launches 9")
    many_kb, cell = journal_kb(BUILD_LAUNCHES, "./launches 9999999")
    launches = Row(f"A process's file after {cell['gpu_work']['launches']} launches", "after 10", " kB", most_ratio=1)
    launches.add(many_kb, few_kb)

    many_kb, cell = journal_kb(BUILD_MANY_KERNELS, "./many")
    kernels = Row(f"A process's file after {cell['gpu_work']['kernels_run']} kernels", "after one", " MB")
    kernels.add(many_kb / 1000, few_kb / 1000)
    [bare] = site.run({"build": BUILD_MANY_KERNELS, "test": "./many"}, {"witness": ["off"]})
    seconds = Row("Their cell's tests, with naming and storing the kernels", OFF, " s")
    seconds.add(seconds_on_card(cell), seconds_on_card(bare))
    return [launches, kernels, seconds]


def measure(bench: Bench, rounds: int = 7) -> list[Row]:
    site = Site(bench)
    suite = measure_suite(site, 5 * rounds)  # its time varies by more than the goal
    return [suite, *measure_launches(site, rounds), *measure_growth(site)]
