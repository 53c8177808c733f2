"""How probes run, and who may ask for them."""

import json
import sys

import pytest
from lab import wait_for

CMAKE = """cmake_minimum_required(VERSION 3.21)
project(solver NONE)
enable_testing()
add_test(NAME "energy+1.0" COMMAND test ! -e ${CMAKE_SOURCE_DIR}/bug)
add_test(NAME slow COMMAND sh -c "echo >> $ENV{SLOW}")
"""
PYTEST = """import os, pathlib, pytest
@pytest.mark.parametrize("size", ["1.5"])
def test_energy(size): assert not pathlib.Path("bug").exists()
def test_slow(): print(file=open(os.environ["SLOW"], "a"))
"""
GTEST = """#include <gtest/gtest.h>
#include <cstdlib>
TEST(Solver, Energy) { EXPECT_EQ(system("test ! -e bug"), 0); }
TEST(Solver, Slow) { EXPECT_EQ(system("echo >> $SLOW"), 0); }
"""
SUITES = {
    "steps": {"test": [{"name": "energy", "run": "test ! -e bug"}, {"name": "slow", "run": "echo >> $SLOW"}]},
    "ctest": {"build": "cmake -B out", "test": "ctest --test-dir out --output-junit r.xml", "results": "out/r.xml"},
    "pytest": {"test": f"{sys.executable} -m pytest --junitxml=r.xml", "results": "r.xml"},
    "gtest": {
        "build": "[ -e $SLOW.bin ] || g++ suite.cpp -lgtest -lgtest_main -o $SLOW.bin; cp $SLOW.bin suite",
        "gtest": "suite",
    },
}


def break_between(lab, matrix, files=None, count=4):
    """Returns the failing cell, and the commit that has the bug."""
    lab.change("Start", {"archgrid.yml": matrix} | (files or {}))
    assert lab.trigger("project")["verdict"] == "passed"
    culprit = lab.changes(count, {2: {"bug": ""}})[2]
    return lab.failing_cell(), culprit


@pytest.mark.parametrize("suite", SUITES)
def test_probes_run_only_the_failing_test(history, suite):
    history.start_agent("box")
    slow = history.folder / "slow"
    files = {"CMakeLists.txt": CMAKE, "test_solver.py": PYTEST, "suite.cpp": GTEST}
    cell_id, culprit = break_between(history, SUITES[suite] | {"env": {"SLOW": str(slow)}}, files)
    assert history.bisect(cell_id)["first_bad"] == culprit
    assert slow.read_text() == "\n\n"


def test_a_test_that_needs_the_others_is_run_with_them(history):
    history.start_agent("box")
    cell_id, culprit = break_between(history, {"test": ["touch mesh", "test -e mesh -a ! -e bug"]})
    assert history.bisect(cell_id)["first_bad"] == culprit


def test_probes_wait_behind_other_work_and_outlast_a_restart(history):
    history.start_agent("box")
    cell_id, culprit = break_between(history, {"test": "test ! -e bug"})
    history.post("host-states", {"name": "box", "state": "paused"})
    waiting = history.start("bisect", str(cell_id), "--server", history.url, "--json")
    [probe] = wait_for(lambda: json.loads(history.fetch(f"/api/v1/cells/{cell_id}/bisection")[1]).get("probes"))
    history.commit("other", {"archgrid.yml": "{gpus: 0, matrix: {size: [1, 2, 3]}, test: 'true'}"})
    later = history.trigger("other", "--no-wait")["cells"]
    history.restart_server()
    history.post("host-states", {"name": "box", "state": "active"})
    assert waiting.wait(120) == 0
    assert json.loads(waiting.log.read_text().splitlines()[-1])["first_bad"] == culprit
    first_attempts = [
        history.cell(each)["attempts"][0]["id"] for each in [cell["id"] for cell in later] + [probe["cell_id"]]
    ]
    assert first_attempts == sorted(first_attempts)


def test_the_probes_of_a_fork_run_as_a_fork(history):
    history.start_agent("box", "--isolation", "--allow-forks")
    history.change("Start", {"archgrid.yml": {"test": "test ! -e bug"}})
    history.trigger("project")
    commits = [history.change(f"Fork {number}", {"bug": ""} if number == 1 else {}, "fork") for number in range(3)]
    answer = history.bisect(history.failing_cell("--fork", "--pull-request", "3", "--base", "main"))
    assert answer["first_bad"] == commits[1]
    assert {history.api(f"runs/{probe['run_id']}")["provenance"]["trust"] for probe in answer["probes"]} == {"fork"}
    assert history.fetch(f"/api/v1/runs/{answer['probes'][0]['run_id']}/rerun", {})[0] == 400


def test_a_cancelled_probe_ends_the_bisection_and_another_can_start(history):
    history.start_agent("box")
    cell_id, culprit = break_between(history, {"test": "test ! -e bug"})
    history.post("host-states", {"name": "box", "state": "paused"})
    history.post(f"cells/{cell_id}/bisection", {})
    [probe] = wait_for(lambda: history.api(f"cells/{cell_id}/bisection")["probes"])
    history.post(f"runs/{probe['run_id']}/cancel", {})
    wait_for(lambda: history.api(f"cells/{cell_id}/bisection")["outcome"] == "inconclusive")
    history.post("host-states", {"name": "box", "state": "active"})
    assert history.bisect(cell_id)["first_bad"] == culprit


def test_the_button_needs_the_trigger_role_and_its_own_page(history, open_page):
    history.follow()
    history.start_agent("box")
    cell_id, culprit = break_between(history, {"test": "test ! -e bug"})
    assert [notice["kind"] for notice in history.notices(1)] == ["broken"]
    path = f"/cells/{cell_id}/bisection"
    for token, status in (
        ("", 401),
        (history.new_token("read"), 403),
        (history.new_token("trigger", "--project", "a.test/b"), 403),
    ):
        assert [history.fetch(prefix + path, {}, token)[0] for prefix in ("", "/api/v1")] == [status, status]

    page = open_page(f"{history.url}/cells/{cell_id}")
    assert page.get_by_role("button").count() == 0
    page.get_by_role("link", name="sign in").click()
    page.get_by_label("Token").fill(history.new_token("trigger"))
    page.get_by_role("button").click()
    button = page.get_by_role("button", name="Find the commit")
    button.wait_for()
    cookie = {"Cookie": "archgrid_session=" + page.context.cookies()[0]["value"]}
    for foreign in (
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://a.test"},
        {"Origin": "null"},
    ):
        assert history.fetch(path, b"", "", cookie | foreign)[0] in (401, 403)
    assert history.fetch("/api/v1" + path, b"", "", cookie)[0] == 401
    assert history.fetch("/api/v1" + path)[0] == 404

    button.click()
    page.get_by_label("Answer").get_by_text(culprit[:12]).wait_for(timeout=120_000)
    _, answer = history.notices(2)
    assert (answer["kind"], culprit in answer["body"]) == ("bisected", True)
