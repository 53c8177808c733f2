"""What a release showed to programs. The same functions ask the released binary once, and today's in every test."""

import hashlib
import json
import re
import subprocess
import uuid

import yaml

TOOLKIT = {"version": "12.8.93", "nvcc": "/opt/cuda/bin/nvcc", "root": "/opt/cuda", "capabilities": ["sm_89", "sm_120"]}
CARD = {"uuid": "GPU-1", "name": "NVIDIA GeForce RTX 4090", "capability": "sm_89"}
DRIVER = {"version": "580.65.06", "cards": [CARD]}
WHOLE = "{matrix: {arch: [sm_89, sm_120], toolkit: ['12.8']}, build: make, test: make check}"
CARRIED = "{matrix: {arch: [sm_89], toolkit: ['12.8']}, build: make, test: make check, carry: [build]}"
ARTIFACT = b"the bytes of a build"
BUILT = {"arch": "sm_89", "toolkit": "12.8.93"}
TESTED = BUILT | {"driver": "580.65.06", "cards": [CARD]}


def part_like(new, old):
    """`new` without the fields that `old` lacks."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: part_like(new[key], value) for key, value in old.items() if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [part_like(*pair) for pair in zip(new, old, strict=True)]
    return new


def flags_of(program, *command):
    """By command, the options that its help lists."""
    text = subprocess.check_output([program, *command, "--help"], text=True)
    flags = {" ".join(command): sorted(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE))}
    for name in re.findall(r"^  ([a-z][\w-]*)", text.partition("Options:")[2].partition("Examples:")[0], re.MULTILINE):
        flags |= flags_of(program, *command, name)
    return flags


def fields_of(schema):
    """The names of its properties, and of those of the objects written out in it."""
    if isinstance(schema, list):
        return sorted({name for item in schema for name in fields_of(item)})
    if not isinstance(schema, dict):
        return []
    return sorted({*schema.get("properties", {}), *fields_of(list(schema.values()))})


def interface_of(program, source):
    openapi = yaml.safe_load((source / "web/openapi.yaml").read_text())
    action = yaml.safe_load((source / "action.yml").read_text())
    fields = {name: fields_of(schema) for name, schema in openapi["components"]["schemas"].items()}
    for path, methods in openapi["paths"].items():
        fields |= {f"{method.upper()} {path}": fields_of(operation) for method, operation in methods.items()}
    return {
        "flags": flags_of(program),
        "fields": fields,
        "action": {kind: sorted(action[kind]) for kind in ("inputs", "outputs")},
    }


class PlayedFleet:
    """Speaks protocol 1 as three hosts would, and keeps each assignment without its leases' secrets."""

    def __init__(self, lab):
        self.lab = lab
        self.assignments = []

    def register(self, host, **inventory):
        inventory |= {"allowed_repositories": ["example.test/*"], "work_root": "/var/tmp", "carried_builds": "all"}
        self.lab.post("hosts", {"protocol": 1, "host": host, "agent_id": host, "inventory": inventory})

    def start(self, matrix, commit, repository="solver", **provenance):
        source = {"repository": f"https://example.test/{repository}", "digest": commit * 40, "matrix_path": "ci.yml"}
        provenance = {"ref": "refs/heads/main"} | provenance
        return self.lab.post("runs", {"source": source, "matrix_text": matrix, "provenance": provenance})["id"]

    def claim(self, host):
        work = self.lab.post("claims", {"protocol": 1, "host": host, "agent_id": host, "claim_id": str(uuid.uuid4())})
        self.assignments.append(work | {lease: bool(work[lease]) for lease in ("build_lease", "test_lease")})
        return work

    def end(self, lease, outcome, **result):
        self.lab.post(f"leases/{lease}/log", f"it is {outcome['state']}\n".encode())
        self.lab.post(f"leases/{lease}/report", {"outcome": outcome} | result)

    def test(self, work, state):
        tests = [{"name": "solves", "status": state, "duration_ms": 7}]
        self.end(work["test_lease"], {"state": state, "evidence": TESTED}, tests=tests)

    def do_whole_cells(self, state):
        for _ in range(2):
            work = self.claim("workstation")
            self.end(work["build_lease"], {"state": "built", "evidence": BUILT | {"arch": work["values"]["arch"]}})
            if work["test_lease"]:
                self.test(work, state)

    def build_for_others(self):
        lease = self.claim("builder")["build_lease"]
        self.lab.post(f"leases/{lease}/artifact", ARTIFACT)
        archive = {"sha256": hashlib.sha256(ARTIFACT).hexdigest(), "bytes": len(ARTIFACT)}
        artifact = {"archive": archive, "folder": "/var/tmp/archgrid-0123456789abcdef", "record": {"evidence": BUILT}}
        self.end(lease, {"state": "built", "evidence": BUILT}, artifact=artifact)

    def play(self):
        """Runs 1 to 6 have ended. Run 7 has a build that one host has refused, and that waits for another."""
        self.register("workstation", driver=DRIVER, toolkits=[TOOLKIT])
        for commit, state in (("a", "passed"), ("b", "failed")):
            self.start(WHOLE, commit)
            self.do_whole_cells(state)
        self.lab.post("runs/1/rerun", b"")
        self.do_whole_cells("passed")
        for provenance in ({"ref": "refs/pull/7/merge", "base": "main", "pull_request": 7}, {"dirty": True}):
            self.start(WHOLE, "c", **provenance)
            self.do_whole_cells("passed")
        self.lab.post(f"runs/{self.start(WHOLE, 'd')}/cancel", b"")
        self.register("builder", toolkits=[TOOLKIT])
        self.register("laptop", driver=DRIVER)
        self.start(CARRIED, "a", repository="carried")
        self.build_for_others()
        self.end(self.claim("laptop")["test_lease"], {"state": "unavailable", "reason": "laptop lacks libfoo.so.1"})


def answers_of(lab, paths):
    answers = {}
    for path in paths:
        status, text = lab.fetch(path)
        assert status == 200, f"{path}: {text}"
        answers[path] = json.loads(text) if text.startswith("{") else text
    return answers
