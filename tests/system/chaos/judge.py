"""Holds the server's final word against the steps' ledger, and against what the proxies saw it acknowledge."""

import json
import re
from collections import Counter

from fleet import is_result, lease_of


def logged_lines(text):
    return re.findall(r"^line (\d+) (\d+) (build|test) (\d+)$", text, re.MULTILINE)


def state_of(attempt):
    return attempt["outcome"] and attempt["outcome"]["state"]


class Judge:
    def __init__(self, lab, cell_ids):
        self.ledger = [tuple(line.split()) for line in (lab.folder / "ledger").read_text().splitlines()]
        self.cells = {cell_id: lab.api(f"cells/{cell_id}") for cell_id in cell_ids}
        for cell_id, cell in self.cells.items():
            cell["nonces"] = [test["name"] for test in lab.api(f"cells/{cell_id}/tests")["tests"]]
            for attempt in cell["attempts"]:
                attempt["log"] = lab.fetch(f"/api/v1/attempts/{attempt['id']}/log")[1]

    def violations(self, hosts, endings):
        entries = set(self.ledger)
        starts = Counter(number for number, _, *event in self.ledger if event == ["build", "started"])
        for cell_id, cell in self.cells.items():
            found = [*self.of_ending(cell, endings[cell_id], entries, starts), *self.of_logs(cell)]
            yield from (f"cell {cell_id}: {violation}" for violation in found)
        for host in hosts:
            yield from self.of_acknowledgements(host)
            yield from self.of_spool(host)

    def of_ending(self, cell, endings, entries, starts):
        number, state = cell["values"]["cell"], cell["state"]
        outcomes = Counter(state_of(attempt) for attempt in cell["attempts"])
        if len(endings) != 1 or outcomes["passed"] + outcomes["failed"] > 1:
            yield f"ended more than once: {endings}, {outcomes}"
        if starts[number] > sum(attempt["phase"] == "build" for attempt in cell["attempts"]):
            yield "ran more often than it was leased"
        if state == "error":
            if outcomes["error"] != 3:
                yield f"was given up early: {cell['reason']}"
        elif len(cell["nonces"]) != 1 or (number, cell["nonces"][0], "test", state) not in entries:
            yield f"is {state}, which its steps never were: {cell['reason']}"
        elif {line[1] for attempt in cell["attempts"][-2:] for line in logged_lines(attempt["log"])} != {
            *cell["nonces"]
        }:
            yield "has the result of one try and the logs of another"

    def of_logs(self, cell):
        for attempt in cell["attempts"]:
            lines = logged_lines(attempt["log"])
            count = len(lines) if state_of(attempt) == "error" else 20
            nonce = lines[0][1] if lines else ""
            if lines != [(cell["values"]["cell"], nonce, attempt["phase"], str(n + 1)) for n in range(count)]:
                yield f"the log of attempt {attempt['id']} has a gap or a repeat"

    def of_acknowledgements(self, host):
        granted = host.assignments().values()
        cell_of = {
            each[lease]: self.cells[each["cell_id"]] for each in granted for lease in ("build_lease", "test_lease")
        }
        for exchange in host.proxy.exchanges:
            if "/leases/" not in exchange.path or exchange.status >= 300:
                continue
            cell = cell_of[lease_of(exchange)]
            if is_result(exchange):
                report = json.loads(exchange.body)
                if (report["outcome"]["state"], [t["name"] for t in report["tests"]]) != (
                    cell["state"],
                    cell["nonces"],
                ):
                    yield f"cell {cell['id']}: an acknowledged result is lost"
            elif "/log?" in exchange.path:
                offset = int(exchange.path.rpartition("=")[2])
                if not any(attempt["log"].encode().startswith(exchange.body, offset) for attempt in cell["attempts"]):
                    yield f"cell {cell['id']}: an acknowledged piece of log is lost"

    def of_spool(self, host):
        """A result that an agent holds must reach the server, unless the server has withdrawn its lease."""
        exchanges = [exchange for exchange in host.proxy.exchanges if "/leases/" in exchange.path]
        settled = {lease_of(e) for e in exchanges if e.status == 410 or (e.status < 300 and is_result(e))}
        granted = host.assignments().values()
        settled_cells = [each["cell_id"] for each in granted if settled & {each["build_lease"], each["test_lease"]}]
        for cell_id in Counter(host.announced_cells()) - Counter(settled_cells):
            yield f"cell {cell_id}: {host.name} never delivered its result"
