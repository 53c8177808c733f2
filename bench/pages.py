"""The dashboard's largest pages. They have no baseline."""

from functools import partial

from ratio import seconds_of, with_spread
from scripted_agent import ScriptedAgent, matrix_of
from service import Bench, Server
from usage import uncached


def measure(bench: Bench, rounds: int = 21) -> list[str]:
    client = Server(bench, "server", "--lease-seconds", "3600").client()
    agent = ScriptedAgent(client)
    for _ in range(2):
        client.start_run(matrix_of("wide", block=range(10), order=range(10), mesh=range(10)))
        for index in range(1000):
            agent.finish_cell(20, has_failure=index % 10 == 0)
    client.start_run(matrix_of("deep"))
    agent.finish_cell(50_000, has_failure=True, log_mib=100)
    attempt = client.get("cells/2001")["attempts"][-1]["id"]

    pages = {
        "Matrix of 1,000 cells": "/projects/1?columns=block",
        "Run of 1,000 cells, against its base": "/runs/2?columns=block",
        "Cell of 50,000 tests": "/cells/2001",
        "The last page of those tests": "/cells/2001?offset=49800",
        "Log of 100 MiB, at its first error": f"/attempts/{attempt}",
        "A search through all of that log": f"/attempts/{attempt}?search=diverged",
    }

    def milliseconds_of(path: str) -> list[float]:
        return [1000 * seconds_of(partial(client.send, uncached(path))) for _ in range(rounds)]

    return [f"{title}: {with_spread(milliseconds_of(path), ' ms')}" for title, path in pages.items()]
