"""Claims and memory with 1,000 connected agents and 10,000 queued cells, against a tenth of each."""

import resource
import statistics

from ratio import Row, seconds_of
from scripted_agent import ScriptedAgent, matrix_of
from service import Bench, Server, new_bench, resident_mb

CELLS_OF_RUN = 100


def claim_ms_and_memory_mb(bench: Bench, agent_count: int) -> tuple[float, float]:
    """Each agent takes a cell, and then waits on its heartbeat as a real one does."""
    server = Server(bench, "server", "--lease-seconds", "3600")
    agents = [ScriptedAgent(server.client(), f"host-{number}") for number in range(agent_count)]
    for number in range(10 * agent_count // CELLS_OF_RUN):
        server.client().start_run(matrix_of(f"project-{number % 10}", block=range(CELLS_OF_RUN)))
    seconds = []
    for agent in agents:
        agent.client = server.client()  # the first connection may have been idle for too long
        agent.client.connection.connect()
        leases: list[str] = []
        seconds.append(seconds_of(lambda: leases.append(agent.claim()["build_lease"])))  # noqa: B023
        path = f"/api/v1/leases/{leases[0]}/heartbeat?wait_ms=30000"
        agent.client.connection.request("POST", path, b"", agent.client.headers)
    return 1000 * statistics.mean(seconds), resident_mb(server.process.pid)


def measure(bench: Bench, rounds: int = 3) -> list[Row]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    claim = Row("A claim among 1,000 agents and 10,000 cells", "100 and 1,000", " ms", most_ratio=2)
    memory = Row("The server's memory with them", "100 and 1,000", " MB", most_ratio=10)
    for _ in range(rounds):
        with new_bench(bench.program) as own:
            large = claim_ms_and_memory_mb(own, 1000)
        with new_bench(bench.program) as baseline:
            small = claim_ms_and_memory_mb(baseline, 100)
        claim.add(large[0], small[0])
        memory.add(large[1], small[1])
    return [claim, memory]
