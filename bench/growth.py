"""Whether a cell costs the server more in a larger run, and a trigger more behind a longer queue."""

import contextlib
import http.client
import threading
import uuid

from ratio import Row
from scripted_agent import ScriptedAgent, matrix_of
from service import Bench, Server, new_bench, wait_for
from usage import cpu_seconds

TRIGGERS = 100  # of one measurement


def cpu_ms_of_cell(server: Server, cell_count: int) -> float:
    """From the trigger to the verdict, with a commit of its own."""
    agent = ScriptedAgent(server.client())
    before = cpu_seconds(server.process.pid)
    matrix = matrix_of("wide", block=range(cell_count // 100), order=range(10), mesh=range(10))
    agent.client.start_run(matrix, commit=uuid.uuid4().hex + "0" * 8)
    for _ in range(cell_count):
        agent.finish_cell(1, has_failure=False)
    return 1000 * (cpu_seconds(server.process.pid) - before) / cell_count


def wait_for_other_work(server: Server) -> None:
    """A host that may not run this project. Each trigger wakes its claim. It ends with the server."""
    client = server.client()
    identity = {"protocol": 1, "host": "other", "agent_id": "other"}
    client.post("hosts", identity | {"inventory": {"allowed_repositories": ["example.test/other"]}})
    with contextlib.suppress(OSError, http.client.HTTPException):
        while True:
            client.post("claims?wait_ms=20000", identity | {"claim_id": uuid.uuid4().hex})


def cpu_ms_of_triggers(bench: Bench, queue_lengths: list[int]) -> list[float]:
    """The one host that fits takes nothing."""
    server = Server(bench, "server", "--lease-seconds", "3600")
    client = ScriptedAgent(server.client()).client
    threading.Thread(target=wait_for_other_work, args=[server], daemon=True).start()
    wait_for(lambda: len(client.get("hosts")["hosts"]) == 2, "the idle host")
    used = []
    for _ in range(queue_lengths[-1] + TRIGGERS // 2 + 1):
        used.append(cpu_seconds(server.process.pid))
        client.start_run(matrix_of("solver", block=range(12)), commit=uuid.uuid4().hex + "0" * 8)
    return [1000 * (used[runs + TRIGGERS // 2] - used[runs - TRIGGERS // 2]) / TRIGGERS for runs in queue_lengths]


def measure(bench: Bench, rounds: int = 2) -> list[Row]:
    cell = Row("The server's CPU for a cell in a run of 10,000", "of 1,000", " ms", most_ratio=1.5)
    trigger = Row("The server's CPU for a trigger with 1,300 runs queued", "with 200", " ms", most_ratio=1.5)
    servers = {count: Server(bench, f"server-{count}", "--lease-seconds", "3600") for count in (10_000, 1000)}
    for count, server in servers.items():
        cpu_ms_of_cell(server, count)  # so that the branch has a full grid
    for _ in range(rounds):
        cell.add(*(cpu_ms_of_cell(server, count) for count, server in servers.items()))
        with new_bench(bench.program) as fresh:
            short, long = cpu_ms_of_triggers(fresh, [200, 1300])
        trigger.add(long, short)
    return [cell, trigger]
