"""How soon a push shows a failure that the last one had, and whether it goes to the host that has its objects."""

import json
import time
from itertools import pairwise
from typing import Any

from ratio import Row
from service import Bench, Server, commit_all, new_bench

CELLS, AGENTS, PUSHES = 12, 4, 20


class Project:
    def __init__(self, server: Server, matrix: object) -> None:
        self.client = server.client()
        self.matrix = matrix
        self.repository = server.bench.folder / "project"
        self.repository.mkdir()
        (self.repository / "archgrid.yml").write_text(json.dumps(matrix))

    def push(self) -> Any:
        """Returns its run, once that has ended."""
        (self.repository / "change").write_text(str(time.time()))
        number = self.client.start_run(self.matrix, f"file://{self.repository}", commit_all(self.repository))
        while not (run := self.client.get(f"runs/{number}?wait_ms=1000"))["verdict"]:
            pass
        return run


def seconds_to_failures(bench: Bench) -> list[float]:
    """Of a first push and a second, on one agent. Each cell takes 0.3 s, and the last one fails."""
    server = Server(bench, "server")
    server.start_agent("agent")
    step = f'sleep 0.3; test "$MATRIX_NUMBER" != {CELLS - 1}'
    project = Project(server, {"gpus": 0, "matrix": {"number": list(range(CELLS))}, "test": step})
    runs = [project.push(), project.push()]
    if any([cell["state"] for cell in run["cells"]] != ["passed"] * (CELLS - 1) + ["failed"] for run in runs):
        raise RuntimeError(f"only the last cell was to fail: {runs}")
    return [(run["cells"][-1]["finished_at_ms"] - run["created_at_ms"]) / 1000 for run in runs]


def percent_on_another_host(bench: Bench) -> float:
    server = Server(bench, "server")
    for number in range(AGENTS):
        server.start_agent(f"agent-{number}")
    project = Project(server, {"gpus": 0, "build": "true", "test": "true"})
    hosts = []
    for _ in range(PUSHES + 1):
        time.sleep(0.2)  # in which the last host becomes idle
        hosts.append(project.push()["cells"][0]["host"])
    return 100 * sum(before != after for before, after in pairwise(hosts)) / PUSHES


def measure(bench: Bench, rounds: int = 3) -> list[Row]:
    failure = Row(f"Until the last of {CELLS} cells fails again", "the first time", " s", most_ratio=1.5 / CELLS)
    cold = Row(f"Pushes that leave the warm one of {AGENTS} idle hosts", "by chance", "%", most_value=0)
    for _ in range(rounds):
        with new_bench(bench.program) as fresh:
            first, second = seconds_to_failures(fresh)
        failure.add(second, first)
        with new_bench(bench.program) as fresh:
            cold.add(percent_on_another_host(fresh), 100 * (AGENTS - 1) / AGENTS)
    return [failure, cold]
