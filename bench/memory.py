"""Peak memory for a cell of 400,000 tests and for a run of 10,000 cells, against a tenth of each."""

import json
import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ratio import Row
from scripted_agent import ScriptedAgent, matrix_of
from service import Bench, Server, commit_all, new_bench, wait_for
from usage import peak_mb

VIEWS = ["/runs/1", "/api/v1/runs/1", "/projects/1", "/api/v1/projects/1/matrix", "/runs/1/tests", "/hosts"]
SECONDS_OF_CELLS = 10


def committed(bench: Bench, matrix: object) -> tuple[Path, str]:
    repository = bench.folder / "project"
    repository.mkdir()
    (repository / "archgrid.yml").write_text(json.dumps(matrix))
    return repository, commit_all(repository)


def many_tests(bench: Bench, count: int) -> list[float]:
    """Of the server and of a real agent. One test in a hundred fails."""
    report = bench.folder / "report.xml"
    with report.open("w") as file:
        file.write("<testsuite>\n")
        for number in range(count):
            failure = f'<failure message="the residual is {number}"/>' if number % 100 == 0 else ""
            name = f'classname="solver.Suite{number % 97}" name="converges[{number}]"'
            file.write(f'<testcase {name} time="0.012">{failure}</testcase>\n')
        file.write("</testsuite>\n")
    matrix = {"gpus": 0, "test": f"cp {report} report.xml", "results": ["report.xml"]}
    repository, commit = committed(bench, matrix)
    server = Server(bench, "server")
    agent = server.start_agent("agent")
    client = server.client()
    client.start_run(matrix, f"file://{repository}", commit)
    wait_for(lambda: client.get("runs/1?wait_ms=1000")["verdict"], "the verdict")
    if (tests := client.get("cells/1")["tests"])["passed"] + tests["failed"] != count:
        raise RuntimeError(f"the cell has {tests}, and not {count} tests")
    client.send("/cells/1")
    return [peak_mb(server.process.pid), peak_mb(agent.pid)]


def viewed_run(bench: Bench, count: int) -> list[float]:
    """Of the server. Its largest views are all fetched at once, five times in the course of the run."""
    server = Server(bench, "server", "--lease-seconds", "3600")
    agent = ScriptedAgent(server.client())
    agent.client.start_run(matrix_of("wide", block=range(count // 100), order=range(10), mesh=range(10)))
    with ThreadPoolExecutor(len(VIEWS)) as viewers:
        for number in range(1, count + 1):
            agent.finish_cell(20, has_failure=number % 10 == 0)
            if number % (count // 5) == 0:
                list(viewers.map(lambda path: server.client().send(path), VIEWS))
    return [peak_mb(server.process.pid)]


def real_run(bench: Bench, count: int) -> list[float]:
    """Of a real agent, and of `archgrid run`, which is interrupted. Each works on empty cells for a while."""
    axes = {"block": list(range(count // 100)), "order": list(range(10)), "mesh": list(range(10))}
    matrix = {"gpus": 0, "matrix": axes, "test": "true"}
    repository, commit = committed(bench, matrix)
    server = Server(bench, "server")
    agent = server.start_agent("agent")
    server.client().start_run(matrix, f"file://{repository}", commit)
    folders = ("--data", bench.folder / "local", "--work-root", bench.folder)
    local = bench.start("run", bench.program, "run", repository / "archgrid.yml", *folders)
    bench.await_log("run", ": passed")
    time.sleep(SECONDS_OF_CELLS)
    peaks = [peak_mb(agent.pid)]
    local.send_signal(signal.SIGINT)
    peaks.append(os.wait4(local.pid, 0)[2].ru_maxrss * 1024 / 1e6)
    agent.terminate()
    agent.wait()
    return peaks


def measure(bench: Bench, rounds: int = 1) -> list[Row]:
    cases: list[tuple[Callable[[Bench, int], list[float]], int, str, list[str]]] = [
        (many_tests, 400_000, "tests", ["the server", "an agent"]),
        (real_run, 10_000, "cells", ["an agent", "'archgrid run'"]),
        (viewed_run, 10_000, "cells", ["the server"]),
    ]
    all_rows = []
    for case, count, things, programs in cases:
        titles = [f"Peak memory of {program} with {count:,} {things}" for program in programs]
        rows = [Row(title, "a tenth", " MB", most_value=150) for title in titles]
        for _ in range(rounds):
            with new_bench(bench.program) as own:
                large = case(own, count)
            with new_bench(bench.program) as baseline:
                small = case(baseline, count // 10)
            for row, peak, baseline_peak in zip(rows, large, small, strict=True):
                row.add(peak, baseline_peak)
        all_rows += rows
    return all_rows
