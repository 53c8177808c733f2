"""Pages and storage, as a project's history grows from 1 to 10 million test results."""

import sqlite3
import statistics
from contextlib import closing
from functools import partial
from pathlib import Path

from ratio import Row, seconds_of
from scripted_agent import ScriptedAgent, matrix_of
from service import Bench, Client, Server
from usage import uncached

CELLS, TESTS = 20, 500  # of one run


def fill(server: Server, result_count: int) -> dict[str, str]:
    """Returns the newest run's pages."""
    agent = ScriptedAgent(server.client())
    run_count = result_count // (CELLS * TESTS)
    for run in range(run_count):
        agent.client.start_run(matrix_of("solver", block=range(CELLS)))
        for cell in range(CELLS):
            agent.finish_cell(TESTS, has_failure=(run + cell) % 10 == 0)
    return {"matrix": "/projects/1", "run": f"/runs/{run_count}", "history": f"/cells/{run_count * CELLS}/history"}


def p95_ms(client: Client, path: str) -> float:
    return 1000 * statistics.quantiles([seconds_of(partial(client.send, uncached(path))) for _ in range(100)], n=20)[-1]


def bytes_in(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0])


def storage(server: Server, bare_file: Path) -> Row:
    """The whole database, against one table that holds only the same results."""
    row = Row("Storage for a result, logs aside", "a bare table", " bytes", most_value=40)
    with closing(sqlite3.connect(server.data / "archgrid.sqlite")) as own, closing(sqlite3.connect(bare_file)) as bare:
        bare.execute("CREATE TABLE results (cell, test, status, duration_ms, PRIMARY KEY (cell, test)) WITHOUT ROWID")
        results = own.execute("SELECT attempt_id, test_name_id, status, duration_ms FROM test_results")
        count = bare.executemany("INSERT INTO results VALUES (?, ?, ?, ?)", results).rowcount
        row.add(bytes_in(own) / count, bytes_in(bare) / count)
    return row


def measure(bench: Bench, rounds: int = 5) -> list[Row]:
    small, large = Server(bench, "small"), Server(bench, "large")
    small_pages, large_pages = fill(small, 1_000_000), fill(large, 10_000_000)
    rows = []
    for page in large_pages:
        row = Row(f"p95 of the {page} page at 10 million results", "1 million", " ms", most_ratio=1.5, most_value=30)
        for _ in range(rounds):
            row.add(p95_ms(large.client(), large_pages[page]), p95_ms(small.client(), small_pages[page]))
        rows.append(row)
    return [*rows, storage(large, bench.folder / "bare.db")]
