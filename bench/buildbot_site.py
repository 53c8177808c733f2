"""A Buildbot master with its workers, set up as its manual suggests, on loopback."""

import socket
import subprocess
from pathlib import Path

from service import Bench, output_of, wait_for

# Debian does not package the web service, so a socket of the master's own forces the builds and tells how they ended.
MASTER_CONFIG = """
from buildbot.plugins import schedulers, steps, util, worker
from buildbot.util.service import BuildbotService
from twisted.internet import defer, protocol, reactor
from twisted.protocols.basic import LineReceiver

ended = defer.DeferredQueue()
scheduler = schedulers.ForceScheduler(name="force", builderNames=["cell"])

class Request(LineReceiver):
    def lineReceived(self, line):
        self.build(*line.decode().split())

    @defer.inlineCallbacks
    def build(self, commit, count):
        for _ in range(int(count)):
            yield scheduler.force("bench", revision=commit)
        buildsets = yield defer.gatherResults([ended.get() for _ in range(int(count))])
        self.sendLine(b"failed" if any(buildset["results"] for buildset in buildsets) else b"passed")

class Trigger(BuildbotService):
    name = "trigger"

    def reconfigService(self):
        reactor.listenTCP({trigger_port}, protocol.Factory.forProtocol(Request), interface="127.0.0.1")
        return self.master.mq.startConsuming(lambda _, buildset: ended.put(buildset), ("buildsets", None, "complete"))

names = [f"worker-{{number}}" for number in range({worker_count})]
factory = util.BuildFactory([
    steps.Git(repourl="{repository}", mode="full", method="fresh"),
    steps.ShellCommand(command=["bash", "-c", {step!r}]),
])
BuildmasterConfig = {{
    "workers": [worker.Worker(name, "password", max_builds=1) for name in names],
    "protocols": {{"pb": {{"port": "tcp:{worker_port}:interface=127.0.0.1"}}}},
    "services": [Trigger()],
    "builders": [util.BuilderConfig(name="cell", workernames=names, factory=factory, collapseRequests=False)],
    "schedulers": [scheduler],
    "buildbotNetUsageData": None,
}}
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class BuildbotSite:
    def __init__(self, bench: Bench, repository: Path, step: str, worker_count: int) -> None:
        self.bench = bench
        worker_port, self.trigger_port = free_port(), free_port()
        master = bench.folder / "master"
        output_of("buildbot", "create-master", master)
        settings = {"repository": repository, "step": step, "worker_count": worker_count}
        (master / "master.cfg").write_text(
            MASTER_CONFIG.format(worker_port=worker_port, trigger_port=self.trigger_port, **settings)
        )
        self.master = self.start("buildbot", master, "BuildMaster is running")
        self.workers = []
        for name in (f"worker-{number}" for number in range(worker_count)):
            output_of(
                "buildbot-worker", "create-worker", bench.folder / name, f"127.0.0.1:{worker_port}", name, "password"
            )
            self.workers.append(self.start("buildbot-worker", bench.folder / name, "message from master: attached"))

    def start(self, program: str, folder: Path, sign_of_readiness: str) -> subprocess.Popen[bytes]:
        process = self.bench.start(folder.name, program, "start", "--nodaemon", folder)
        log = folder / "twistd.log"
        wait_for(lambda: log.exists() and sign_of_readiness in log.read_text(), folder.name)
        return process

    def run(self, commit: str, build_count: int) -> None:
        with socket.create_connection(("127.0.0.1", self.trigger_port), timeout=600) as connection:
            connection.sendall(f"{commit} {build_count}\r\n".encode())
            if connection.makefile().readline() != "passed\n":
                raise RuntimeError("Buildbot's builds did not pass")
