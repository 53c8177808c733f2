"""The seed fixes the order, targets and lengths of the faults. What they hit depends on timing."""

import contextlib
import json
import os
import random
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from faulty_proxy import FaultyProxy
from fleet import FINAL_STATES, HOST_FAULTS, LEASE_SECONDS, SERVER_FAULTS, SERVER_OPTIONS, Host, Server, persist
from judge import Judge
from lab import BUILD, Lab, wait_for

SHORT = {"agents": 4, "faults": 12, "cells_per_fault": 8}
FULL = {"agents": 8, "faults": 200, "cells_per_fault": 10}
FULL_SEEDS = os.environ.get("ARCHGRID_CHAOS_SEEDS", "").split()


class Chaos:
    """Each fault comes with a new run, so that none strikes an idle fleet."""

    def __init__(self, lab, faults, cells_per_fault):
        self.lab = lab
        self.open_runs = set()
        self.cell_ids = []
        self.endings = defaultdict(set)
        self.has_finished = False
        step = f"bash step.sh {lab.folder}/ledger"
        self.files = {"step.sh": (Path(__file__).parent / "step.sh").read_text()}
        for run in range(faults):
            axes = {"cell": list(range(run * cells_per_fault, (run + 1) * cells_per_fault))}
            matrix = {
                "name": f"project-{run % 3}",
                "build": f"{step} build",
                "test": f"{step} test",
                "results": ["junit.xml"],
            }
            matrix |= {"gpus": 0, "matrix": axes} if run % 2 else {"matrix": axes | {"gpu": ["sm_89"]}}
            self.files[f"{run}.yml"] = json.dumps(matrix)
        self.commit = lab.commit("project", self.files)

    def trigger(self, number):
        source = {
            "repository": f"file://{self.lab.folder}/project",
            "digest": self.commit,
            "matrix_path": f"{number}.yml",
        }
        request = {"source": source, "matrix_text": self.files[f"{number}.yml"], "request_id": str(number)}
        run = persist(lambda: self.lab.post("runs", request))
        self.open_runs.add(run["id"])
        self.cell_ids += [cell["id"] for cell in run["cells"]]

    def look_at(self, path):
        """Fetches a run or a cell, and notes how each cell has ended."""
        ended_before = set(self.endings)  # another thread may see an end that this answer is older than
        answer = persist(lambda: self.lab.api(path))
        for cell in answer.get("cells", [answer]):
            if cell["state"] in FINAL_STATES or cell["id"] in ended_before:
                self.endings[cell["id"]].add((cell["state"], cell["host"], tuple(cell["failed_tests"])))
        return answer

    def has_ended(self, cell_id):
        return self.look_at(f"cells/{cell_id}")["state"] in FINAL_STATES

    def unfinished_cells(self):
        time.sleep(0.2)
        unfinished = []
        for run_id in list(self.open_runs):
            run = self.look_at(f"runs/{run_id}")
            unfinished += [cell for cell in run["cells"] if cell["state"] not in FINAL_STATES]
            if run["verdict"]:
                self.open_runs.remove(run_id)
        return unfinished

    def strike(self, hosts, faults, seed):
        chance = random.Random(seed)
        server = Server(self.lab)
        kinds = HOST_FAULTS + SERVER_FAULTS
        deck = kinds + [chance.choice(kinds) for _ in range(faults - len(kinds))]
        struck = []
        with contextlib.ExitStack() as stack:
            # One fault at a time for each target.
            queues = {target: stack.enter_context(ThreadPoolExecutor(1)) for target in [server, *hosts]}
            stack.callback(setattr, self, "has_finished", True)
            for number, fault in enumerate(deck):
                self.trigger(number)
                target = server if fault in SERVER_FAULTS else chance.choice(hosts)
                struck.append(queues[target].submit(fault, target, chance.uniform(0, 2 * LEASE_SECONDS)))
                wait_for(lambda: self.is_ready_for_more(struck, len(hosts)))
            wait_for(lambda: not self.unfinished_cells())
        for fault in struck:
            fault.result()

    def is_ready_for_more(self, struck, agents):
        unfinished = len(self.unfinished_cells())
        return unfinished == 0 or (unfinished < 2 * agents and sum(not fault.done() for fault in struck) <= agents // 2)


def violations_under_chaos(folder, seed, agents, faults, cells_per_fault, program=BUILD / "archgrid"):
    with Lab(folder, *SERVER_OPTIONS, program=program) as lab, contextlib.ExitStack() as stack:
        chaos = Chaos(lab, faults, cells_per_fault)
        proxies = [stack.enter_context(FaultyProxy(lab.url, seed + number)) for number in range(agents)]
        hosts = [
            Host(lab, f"host-{n}", proxy, chaos.has_ended, lambda: not chaos.has_finished)
            for n, proxy in enumerate(proxies)
        ]
        chaos.strike(hosts, faults, seed)

        wait_for(lambda: not list(folder.glob("agent-*/spool/*")))
        assert [host.agents[-1].poll() for host in hosts] == [None] * agents
        lab.restart_server(*SERVER_OPTIONS)
        judge = Judge(lab, chaos.cell_ids)
        for cell_id in judge.cells:
            chaos.look_at(f"cells/{cell_id}")  # one that is open again counts as a second ending
        assert len(judge.cells) == faults * cells_per_fault
        states = Counter(cell["state"] for cell in judge.cells.values())
        retried = sum(len(cell["attempts"]) > 2 for cell in judge.cells.values())
        print(f"\nseed {seed}, {agents} agents, {faults} faults: {dict(states)}, of which {retried} were retried")
        return list(judge.violations(hosts, chaos.endings))


@pytest.mark.parametrize("seed", FULL_SEEDS or ["1"])
def test_nothing_is_lost_or_invented(tmp_path, seed):
    assert violations_under_chaos(tmp_path, int(seed), **(FULL if FULL_SEEDS else SHORT)) == []


@pytest.mark.parametrize(
    ("mutant", "violation"),
    [("without_spool", "never delivered its result"), ("without_lease_check", "ended more than once")],
)
def test_the_judge_notices_a_missing_safeguard(tmp_path, mutant, violation):
    assert violation in str(violations_under_chaos(tmp_path, 1, **SHORT, program=BUILD / "tests/system" / mutant))
