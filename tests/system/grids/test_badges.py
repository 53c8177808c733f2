"""A badge agrees with its run."""

from xml.etree import ElementTree

import pytest

BUILT_AND_RAN = {"gpus": 1, "matrix": {"gpu": ["sm_89", "sm_120"]}, "test": "true"}
CASES = '<testcase name="a"/>' + "".join(f'<testcase name="{name}"><skipped/></testcase>' for name in "bc")


@pytest.mark.parametrize(
    ("matrix", "verdict", "colour"),
    [
        (BUILT_AND_RAN, "passed", "green"),
        ({"test": "true", "expect": [{"reason": "a known bug"}]}, "failed", "red"),
        (BUILT_AND_RAN | {"expect": [{"test": "absent"}]}, "failed", "red"),
        (BUILT_AND_RAN | {"require": [{"gpu": "sm_120"}]}, "incomplete", "amber"),
        ({"matrix": {"include": [{"gpus": 0}, {"gpus": 1, "gpu": "sm_120"}]}, "test": "true"}, "built", "blue"),
    ],
)
def test_a_badge_has_the_colour_of_the_verdict(empty, matrix, verdict, colour):
    empty.start_agent("box")
    empty.run_cell(matrix)
    assert empty.api("runs/1")["verdict"] == verdict
    assert [empty.badge(path)[0] for path in ("/runs/1", "/projects/1")] == [colour] * 2
    assert ("<failure" in empty.fetch("/runs/1/junit.xml")[1]) == (verdict == "failed")


def test_a_pass_that_was_expected_to_fail_is_counted_as_neither(empty):
    empty.start_agent("box")
    test = f"echo '<testsuite>{CASES}</testsuite>' > j.xml"
    empty.run_cell({"matrix": {"bug": [0, 1]}, "test": test, "results": ["j.xml"], "expect": [{"where": {"bug": 1}}]})
    words = "1 did not fail as expected and 1 ran and passed on the CPU (1 with most tests skipped)"
    assert words in empty.api("projects/1/matrix")["sentence"]


def test_an_earlier_pass_does_not_stand_for_a_run_that_was_incomplete(empty):
    empty.start_agent("box")
    empty.run_cell({"test": "true"})
    assert empty.run_cell({"test": "true", "needs": ["absent"]})["state"] == "unavailable"
    assert empty.badge("/projects/1") == ("amber", "default: not tested")


def test_a_pass_whose_tests_were_mostly_skipped_says_so_wherever_it_is_shown(empty):
    empty.start_agent("box")
    empty.run_cell({"gpus": 1, "test": f"echo '<testsuite>{CASES}</testsuite>' > j.xml", "results": ["j.xml"]})
    assert empty.badge("/projects/1") == ("green", "default: mostly skipped")
    assert "most tests were skipped" in empty.api("runs/1")["summary"]
    assert "2 were skipped" in empty.api("projects/1/check?card=sm_89")["reason"]
    for path in ("/projects/1", "/runs/1", "/projects/1/grid.md", "/projects/1/grid.svg"):
        assert "mostly skipped" in empty.fetch(path)[1], path


def test_downloads_hold_no_character_that_xml_forbids(empty):
    empty.start_agent("box")
    empty.run_cell({"matrix": {"mode": ["\ufffe"]}, "test": r"printf 'error: got \xef\xbf\xbf!\n'; exit 1"})
    assert "got !" in ElementTree.fromstring(empty.fetch("/runs/1/junit.xml")[1]).find(".//failure").text
    assert ElementTree.fromstring(empty.fetch("/runs/1/grid.svg")[1]).tag.endswith("svg")
