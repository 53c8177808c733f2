"""Plays an agent, for results of repositories on a forge, and of cards that the stand-in driver does not have."""

import hashlib
import json
import uuid

WORK_FOLDER = "/var/tmp/archgrid-1000/archgrid-0123456789abcdef"


def commit_id(subject):
    return hashlib.sha1(subject.encode()).hexdigest()


def passes(_values):
    return [{"name": "Solver.Converges", "status": "passed"}]


def fails(_values):
    message = f"{WORK_FOLDER}/source/src/flux.cu:41: an illegal memory access was encountered"
    return [{"name": "Flux.Conserves", "status": "failed", "message": message, "cause": "illegal-memory-access"}]


class ScriptedHost:
    def __init__(self, lab, name="box", card="NVIDIA H100 80GB HBM3", capability="sm_90"):
        self.lab = lab
        self.identity = {"protocol": 1, "host": name, "agent_id": name}
        self.card = {"uuid": f"GPU-{name}", "name": card, "capability": capability}
        capabilities = ["sm_80", "sm_89", "sm_90", "sm_120"]
        inventory = {
            "driver": {"version": "580.65.06", "cards": [self.card]},
            "toolkits": [{"version": version, "capabilities": capabilities} for version in ("13.0.88", "12.8.93")],
            "allowed_repositories": ["github.com/*"],
        }
        lab.post("hosts", self.identity | {"inventory": inventory})

    def start(self, project, subject, axes, only=None, **keys):
        source = {"repository": f"https://github.com/lab/{project}", "digest": commit_id(subject)}
        body = {
            "source": source | {"matrix_path": "archgrid.yml"},
            "matrix_text": json.dumps({"name": project, "matrix": axes, "build": "make", "test": "make check"} | keys),
            "provenance": {"ref": "refs/heads/main"},
            "selection": {"only": only or []},
        }
        return self.lab.post("runs", body)["id"]

    def run(self, project, subject, axes, tests_of=passes, only=None):
        """`tests_of` gives the tests' results for a cell's values."""
        run_id = self.start(project, subject, axes, only)
        while assignment := self.claim():
            self.finish_build(assignment, subject)
            if assignment["test_lease"]:
                self.finish_tests(assignment, tests_of(assignment["values"]))
        return self.lab.api(f"runs/{run_id}")

    def claim(self):
        return self.lab.post("claims", self.identity | {"claim_id": uuid.uuid4().hex})

    def evidence_of(self, assignment):
        values = assignment["values"]
        binary = {"path": "build/tests", "targets": [values["arch"]], "verdict": "native", "uniform": True}
        toolkit = "12.8.93" if values.get("toolkit") == "12.8" else "13.0.88"
        return {"arch": values["arch"], "toolkit": toolkit, "binaries": [binary]}

    def finish_build(self, assignment, subject):
        report = {"outcome": {"state": "built", "evidence": self.evidence_of(assignment)}}
        if assignment["commit_query"]:
            report["commits"] = [{"id": commit_id(subject), "subject": subject}]
        self.lab.post(f"leases/{assignment['build_lease']}/report", report)

    def finish_tests(self, assignment, tests, is_witnessed=True):
        """One of two kernels has run."""
        evidence = self.evidence_of(assignment) | {"driver": "580.65.06", "cards": [self.card]}
        report = {"outcome": {"state": "passed", "evidence": evidence}, "tests": tests}
        if failures := [test for test in tests if test["status"] == "failed"]:
            first = failures[0]
            report["outcome"] |= {"state": "failed", "cause": first.get("cause"), "excerpt": [first["message"]]}
        if is_witnessed:
            counts = {"launches": 1, "kernels_run": 1, "kernels_built": 2}
            cards = [{"uuid": self.card["uuid"], "launches": 1}]
            report["outcome"]["gpu_work"] = counts | {"witnessed": True, "cards": cards}
            report["kernels"] = [
                {"name": name, "family": name, "was_built": True, "launches": launches}
                for name, launches in (("flux", 1), ("unused", 0))
            ]
        self.lab.post(f"leases/{assignment['test_lease']}/report", report)
