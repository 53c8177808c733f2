"""A server and its agents, each agent behind its own proxy, and the faults that can befall them."""

import contextlib
import http.client
import json
import re
import signal
import threading
import time
import uuid

from faulty_proxy import Request
from lab import wait_for

LEASE_SECONDS = 3
SERVER_OPTIONS = ("--lease-seconds", str(LEASE_SECONDS))
FINAL_STATES = {"passed", "failed", "error", "built", "build-failed", "wrong-binary", "unavailable", "cancelled"}


def persist(ask):
    """Asks until the server is back."""

    def answer():
        with contextlib.suppress(OSError, http.client.HTTPException):
            return [ask()]

    return wait_for(answer)[0]


def pause(process, seconds):
    process.send_signal(signal.SIGSTOP)
    time.sleep(seconds)
    process.send_signal(signal.SIGCONT)


def is_result(request):
    return request.path.endswith("/report") and json.loads(request.body)["outcome"]["state"] in ("passed", "failed")


def lease_of(request):
    return request.path.split("/")[4]


class Server:
    def __init__(self, lab):
        self.lab = lab

    def kill(self, seconds):
        self.lab.server.kill()
        time.sleep(seconds)
        self.lab.restart_server(*SERVER_OPTIONS)

    def pause(self, seconds):
        pause(self.lab.server, seconds)


class Host:
    def __init__(self, lab, name, proxy, has_ended, has_work):
        self.lab, self.name, self.proxy, self.has_ended, self.has_work = lab, name, proxy, has_ended, has_work
        driver = lab.folder / f"{name}.driver"
        driver.write_text(f"580.65.06 0\nGPU-{uuid.uuid4()} 89 0\n")
        self.agents = [lab.start_agent(name, url=proxy.url, launcher=("env", f"STAND_IN_DRIVER_FILE={driver}"))]

    def assignments(self):
        granted = [json.loads(e.answer) for e in self.proxy.exchanges if "/claims" in e.path and e.status == 200]
        return {assignment["test_lease"]: assignment for assignment in granted}

    def announced_cells(self):
        """One for each result that the agent has said it holds."""
        log = "".join(agent.log.read_text() for agent in self.agents)
        return [int(number) for number in re.findall(r"cell (\d+): (?:passed|failed)", log)]

    def kill(self, seconds):
        self.agents[-1].kill()
        time.sleep(seconds)
        self.agents.append(self.lab.start_again(self.agents[-1]))

    def pause(self, seconds):
        pause(self.agents[-1], seconds)

    def spoil_requests(self, seconds, fault):
        self.proxy.fault = fault
        time.sleep(seconds)
        self.proxy.fault = None

    @contextlib.contextmanager
    def cut_off_at_next_result(self):
        """Gives the cell and its report, which has not reached the server; or Nones if the work runs out."""
        caught = []
        has_caught = threading.Event()

        def catch(request):
            if is_result(request):
                caught.append(request)
                has_caught.set()
            elif not caught:
                request.pass_on()

        self.proxy.fault = catch
        while not has_caught.wait(0.1) and self.has_work():
            pass
        yield (self.assignments()[lease_of(caught[0])]["cell_id"], caught[0]) if caught else (None, None)
        self.proxy.fault = None

    def kill_with_result_unsent(self, _seconds):
        with self.cut_off_at_next_result() as (cell_id, report):
            wait_for(lambda: not report or cell_id in self.announced_cells())
            self.kill(0)

    def report_too_late(self, _seconds):
        with self.cut_off_at_next_result() as (cell_id, report):
            if report:
                wait_for(lambda: self.has_ended(cell_id))
                persist(report.ask_server)


def spoiling(fault):
    return lambda host, seconds: host.spoil_requests(seconds, fault)


SERVER_FAULTS = [Server.kill, Server.pause]
HOST_FAULTS = [Host.kill_with_result_unsent, Host.report_too_late, Host.kill, Host.pause] + [
    spoiling(fault)
    for fault in (Request.drop, Request.swallow, Request.drop_answer, Request.delay, Request.cut, Request.repeat)
]
