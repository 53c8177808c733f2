"""A fleet with both kinds of CPU. The tests play its agents."""

import json
import platform
import uuid

import pytest

MATRIX = {"gpus": 0, "build": "make", "test": "make check"}
CARRIED = {"matrix": {"arch": ["sm_90"]}, "build": "make", "test": "make check", "carry": ["build"]}
OTHER_CPU = "aarch64" if platform.machine() == "x86_64" else "x86_64"


class Host:
    def __init__(self, lab, name, cpu, has_card=False):
        self.lab, self.platform = lab, {"cpu": cpu, "glibc": "2.28"}
        self.agent = {"protocol": 1, "host": name, "agent_id": name}
        cards = [{"uuid": f"GPU-{name}", "capability": "sm_90"}] if has_card else []
        inventory = {"allowed_repositories": ["example.test/*"], "platform": self.platform, "work_root": "/var/tmp"}
        inventory |= {"driver": {"version": "580.65.06", "cards": cards}, "carried_builds": "projects"}
        inventory |= {"toolkits": [{"version": "13.0.88", "capabilities": ["sm_90"]}]}
        lab.post("hosts", self.agent | {"inventory": inventory})

    def claim(self):
        return self.lab.post("claims", self.agent | {"claim_id": str(uuid.uuid4())})

    def finish(self, state):
        assignment, evidence = self.claim(), {"platform": self.platform}
        built = {"outcome": {"state": "built", "evidence": evidence}}
        self.lab.post(f"leases/{assignment['build_lease']}/report", built)
        tested = {"outcome": {"state": state, "evidence": evidence}, "tests": [{"name": "t", "status": state}]}
        self.lab.post(f"leases/{assignment['test_lease']}/report", tested)


def grid_of(lab):
    cells = [entry["cell"] for entry in lab.api("projects/1/matrix")["entries"]]
    return [(cell["state"], cell["evidence"]["platform"]["cpu"]) for cell in cells]


def test_a_cell_goes_to_the_cpu_that_it_names_and_only_there_counts_a_card(empty):
    intel, arm = Host(empty, "intel", "x86_64", has_card=True), Host(empty, "arm", "aarch64")
    empty.queue(matrix=json.dumps(MATRIX | {"gpus": 1, "version": 2, "matrix": {"cpu": ["arm64"], "arch": ["sm_90"]}}))
    assert intel.claim() is None
    assignment = arm.claim()
    assert assignment["values"]["cpu"] == "aarch64" and not assignment["test_lease"]
    report = {"outcome": {"state": "built", "evidence": {"platform": intel.platform}}}
    assert empty.fetch(f"/api/v1/leases/{assignment['build_lease']}/report", report)[0] == 400


def test_a_cpu_that_no_host_has_is_unavailable(empty):
    [cell] = empty.run_locally({"cpu": OTHER_CPU, "test": "true"})["cells"]
    assert cell["state"] == "unavailable" and OTHER_CPU in cell["reason"]


def test_in_a_released_file_an_axis_called_cpu_is_the_users(empty):
    [cell] = empty.run_locally({"matrix": {"cpu": ["avx512"]}, "test": "[ $MATRIX_CPU = avx512 ]"})["cells"]
    assert cell["state"] == "passed"
    assert cell["evidence"]["platform"] == {"cpu": platform.machine(), "glibc": platform.libc_ver()[1]}


def test_a_build_is_made_only_on_the_kind_that_will_test_it(empty):
    Host(empty, "grace", "aarch64", has_card=True)
    intel, arm = Host(empty, "intel", "x86_64"), Host(empty, "arm", "aarch64")
    empty.queue(matrix=json.dumps(CARRIED))
    assert intel.claim() is None and arm.claim()["build_lease"]


@pytest.mark.parametrize("provenance", [{}, {"ref": "refs/pull/7/merge", "pull_request": 7}])
def test_a_cell_returns_to_the_cpu_on_which_it_failed(empty, provenance):
    intel, arm = Host(empty, "intel", "x86_64"), Host(empty, "arm", "aarch64")
    empty.queue(matrix=json.dumps(MATRIX), **provenance)
    arm.finish("failed")
    empty.post("runs/1/rerun", {})
    assert intel.claim() is None
    arm.finish("passed")
    empty.queue(matrix=json.dumps(MATRIX), **provenance)
    assert intel.claim()


def test_a_pass_on_one_cpu_does_not_hide_or_mend_a_failure_on_the_other(empty):
    intel, arm = Host(empty, "intel", "x86_64"), Host(empty, "arm", "aarch64")
    empty.queue(matrix=json.dumps(MATRIX))
    arm.finish("failed")
    empty.succeed("pause", "arm", "--server", empty.url)
    empty.queue(matrix=json.dumps(MATRIX))
    intel.finish("passed")
    assert grid_of(empty) == [("failed", "aarch64")] and empty.badge("/projects/1")[0] == "red"
    assert [change["kind"] for change in empty.api("runs/2/changes")["changes"]] == ["changed"]
    history = empty.api("cells/2/history")
    assert (history["regression"]["fixed"], history["flakiness"]["commits_with_both_results"]) == (None, 0)

    empty.succeed("retire", "arm", "--server", empty.url)
    assert grid_of(empty) == [("passed", "x86_64")]
