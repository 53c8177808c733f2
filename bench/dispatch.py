"""What a cell costs beside its steps: the wait for its first step, many empty cells, and idle memory."""

import json
import time
from collections.abc import Callable

from buildbot_site import BuildbotSite
from ratio import Row, seconds_of
from service import Bench, Server, commit_all, new_bench, output_of, resident_mb


class Contest:
    """archgrid and Buildbot with one repository, whose only step writes the time to a ledger."""

    def __init__(self, bench: Bench, cell_count: int, agent_count: int) -> None:
        self.ledger = bench.folder / "ledger"
        self.cell_count = cell_count
        self.step = f"echo $EPOCHREALTIME >>{self.ledger}"
        self.matrix = {"gpus": 0, "matrix": {"number": list(range(cell_count))}, "test": self.step}
        self.repository = bench.folder / "project"
        self.repository.mkdir()
        (self.repository / "archgrid.yml").write_text(json.dumps(self.matrix))
        self.commit = commit_all(self.repository)
        self.server = Server(bench, "server")
        self.agents = [self.server.start_agent(f"agent-{number}") for number in range(agent_count)]
        self.buildbot = BuildbotSite(bench, self.repository, self.step, agent_count)
        self.run_archgrid()  # so that the commit is mirrored
        self.buildbot.run(self.commit, agent_count)

    def run_archgrid(self) -> None:
        client = self.server.client()
        run = client.get(f"runs/{client.start_run(self.matrix, f'file://{self.repository}', self.commit)}")
        while not run["verdict"]:
            time.sleep(0.1)
            run = client.get(f"runs/{run['id']}")
        if run["verdict"] != "passed":
            raise RuntimeError(f"the run did not pass: {run}")

    def run_buildbot(self) -> None:
        self.buildbot.run(self.commit, self.cell_count)

    def run_xargs(self) -> None:
        output_of("bash", "-c", f"seq {self.cell_count} | xargs -P8 -n1 bash -c '{self.step}'")

    def timed(self, run: Callable[[], None]) -> tuple[float, float]:
        """The seconds until the first step, and until the end."""
        self.ledger.unlink(missing_ok=True)
        started = time.time()
        seconds = seconds_of(run)
        steps = [float(line.replace(",", ".")) for line in self.ledger.read_text().split()]
        if len(steps) != self.cell_count:
            raise RuntimeError(f"{len(steps)} steps ran, of {self.cell_count}")
        return min(steps) - started, seconds


def measure_one_cell(bench: Bench, rounds: int) -> list[Row]:
    contest = Contest(bench, cell_count=1, agent_count=1)
    wait = Row("Trigger to first step", "Buildbot", " ms", most_ratio=0.1)
    agent = Row("An idle agent", "Buildbot's worker", " MB", most_value=20)
    server = Row("An idle server", "Buildbot's master", " MB", most_value=35)
    for _ in range(rounds):
        wait.add(*(1000 * contest.timed(run)[0] for run in (contest.run_archgrid, contest.run_buildbot)))
        agent.add(resident_mb(contest.agents[0].pid), resident_mb(contest.buildbot.workers[0].pid))
        server.add(resident_mb(contest.server.process.pid), resident_mb(contest.buildbot.master.pid))
    return [wait, agent, server]


def measure(bench: Bench, rounds: int = 3) -> list[Row]:
    with new_bench(bench.program) as single:
        rows = measure_one_cell(single, 5 * rounds)
    contest = Contest(bench, cell_count=200, agent_count=8)
    xargs = Row("200 empty cells on 8 agents", "xargs -P8", " s", most_ratio=15)
    buildbot = Row("200 empty cells on 8 agents", "Buildbot", " s")
    for _ in range(rounds):
        own = contest.timed(contest.run_archgrid)[1]
        xargs.add(own, contest.timed(contest.run_xargs)[1])
        buildbot.add(own, contest.timed(contest.run_buildbot)[1])
    return [*rows, xargs, buildbot]
