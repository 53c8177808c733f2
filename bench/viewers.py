"""A crowd on the page of a live run: what agents notice of it, and how soon each viewer sees a change."""

import asyncio
import re
import statistics
import time
import zlib
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

from ratio import Row, seconds_of
from scripted_agent import ScriptedAgent, matrix_of
from service import Bench, Server, new_bench
from usage import cpu_seconds, uncached

SECONDS = 10  # of one measurement
PAUSE = 1.0  # as in live.js
Sightings = list[tuple[float, int]]  # when a viewer got the page, and how many cells that said had ended


async def view(address: str, delay: float, until: float) -> Sightings:
    """As a browser does: on one connection, with gzip and the last ETag."""
    await asyncio.sleep(delay)
    host, port = address.split(":")
    reader, writer = await asyncio.open_connection(host, port)
    sightings: Sightings = []
    condition, ended = "", 0
    while time.monotonic() < until:
        writer.write(f"GET /runs/1 HTTP/1.1\r\nHost: {address}\r\nAccept-Encoding: gzip\r\n{condition}\r\n".encode())
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        if " 304 " not in status:
            body = await reader.readexactly(int(headers["Content-Length"]))
            start = zlib.decompressobj(31).decompress(body, 8192) if "Content-Encoding" in headers else body[:8192]
            ended = int(re.findall(rb"(\d+) of \d+ have ended", start)[0])
            condition = f"If-None-Match: {headers['ETag']}\r\n" if "ETag" in headers else ""
        sightings.append((time.monotonic(), ended))
        await asyncio.sleep(PAUSE)
    writer.close()
    return sightings


def crowd(address: str, count: int, until: float) -> list[Sightings]:
    async def gather() -> list[Sightings]:
        return await asyncio.gather(*(view(address, PAUSE * number / count, until) for number in range(count)))

    return asyncio.run(gather())


class LiveRun:
    """Half of its cells have ended. While it is watched, ten more end in each second."""

    def __init__(self, bench: Bench, cell_count: int) -> None:
        self.server = Server(bench, "server", "--lease-seconds", "3600")
        self.agent = ScriptedAgent(self.server.client())
        self.agent.client.start_run(matrix_of("wide", block=range(cell_count // 100), order=range(10), mesh=range(10)))
        self.lease = ScriptedAgent(self.server.client(), "steady").claim()["build_lease"]
        self.ended_at: list[float] = []
        for _ in range(cell_count // 2):
            self.end_cell()

    def end_cell(self) -> None:
        self.agent.finish_cell(20, has_failure=len(self.ended_at) % 10 == 0)
        self.ended_at.append(time.monotonic())

    def p99_ms(self, path: str, body: bytes | None, until: float) -> float:
        client = self.server.client()
        seconds: list[float] = []
        while time.monotonic() < until or len(seconds) < 2:
            seconds.append(seconds_of(partial(client.send, path, body)))
            time.sleep(0.02)
        return 1000 * statistics.quantiles(seconds, n=100, method="inclusive")[-1]

    def watch(self, viewer_count: int) -> tuple[float, float, float]:
        """The p99 of heartbeats and of /healthz, and the longest that any viewer took to see any change."""
        self.agent.client = self.server.client()
        until = time.monotonic() + SECONDS
        first_count = len(self.ended_at)
        with ProcessPoolExecutor(1) as browsers, ThreadPoolExecutor(2) as probes:
            viewers = browsers.submit(crowd, self.server.address, viewer_count, until)
            heartbeats = probes.submit(self.p99_ms, f"/api/v1/leases/{self.lease}/heartbeat", b"", until)
            health = probes.submit(self.p99_ms, "/healthz", None, until)
            while time.monotonic() < until:
                self.end_cell()
                time.sleep(0.1)
        delays = []
        for sightings in viewers.result():
            known = first_count
            for seen_at, ended in sightings:
                delays += [seen_at - self.ended_at[known]] if ended > known else []
                known = ended
        return heartbeats.result(), health.result(), max(delays)

    def cpu_ms_of_fetch(self, is_new: bool) -> float:
        """For a browser that has the page already, or else for one that the server must render it for."""
        client = self.server.client()
        client.headers["Accept-Encoding"] = "gzip"
        count = 3 if is_new else 100
        for number in range(count + 1):
            if number == 1:
                before = cpu_seconds(self.server.process.pid)
            client.connection.request("GET", uncached("/runs/1") if is_new else "/runs/1", None, client.headers)
            response = client.connection.getresponse()
            response.read()
            client.headers["If-None-Match"] = "" if is_new else response.getheader("ETag", "")
        return 1000 * (cpu_seconds(self.server.process.pid) - before) / count


def measure_crowd(bench: Bench, viewer_count: int, cell_count: int, rounds: int) -> list[Row]:
    crowded = f"with {viewer_count} viewers of a live run of {cell_count:,} cells"
    rows = [
        Row(f"p99 of a heartbeat {crowded}", "one viewer", " ms", most_value=100),
        Row(f"p99 of /healthz {crowded}", "one viewer", " ms", most_value=100),
        Row(f"The longest wait for a change {crowded}", "one viewer", " s", most_value=3),
    ]
    unchanged = Row(f"The server's CPU for an unchanged page of {cell_count:,} cells", "rendering it", " ms")
    for _ in range(rounds):
        with new_bench(bench.program) as fresh:
            run = LiveRun(fresh, cell_count)
            for row, own, baseline in zip(rows, run.watch(viewer_count), run.watch(1), strict=True):
                row.add(own, baseline)
            unchanged.add(run.cpu_ms_of_fetch(is_new=False), run.cpu_ms_of_fetch(is_new=True))
    return [*rows, unchanged]


def measure(bench: Bench, rounds: int = 2) -> list[Row]:
    return measure_crowd(bench, 300, 1000, rounds) + measure_crowd(bench, 100, 10_000, rounds)
