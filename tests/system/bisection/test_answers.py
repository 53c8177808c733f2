"""What a bisection answers, for the histories that projects have."""

import pytest

MATRIX = {"matrix": {"size": [1, 2]}, "build": "bash build.sh", "test": "test ! -e bug-$MATRIX_SIZE"}
BUG = {"bug-2": ""}
TYPO = {"build.sh": "echo 'a.cu(3): error: expected a semicolon'; exit 1"}
NO_TYPO = {"build.sh": "true"}


def start(lab, matrix=MATRIX, files=NO_TYPO):
    lab.start_agent("box")
    good = lab.change("Start", {"archgrid.yml": matrix} | files)
    assert lab.trigger("project")["verdict"] == "passed"
    return good


def test_it_finds_the_commit_from_a_later_failure_and_touches_no_grid(history):
    good = start(history)
    commits = history.changes(14, {6: BUG})
    first_failure = history.failing_cell()
    history.change("Go on")
    cell_id = history.failing_cell()
    before = history.api("projects/1/matrix"), history.badge("/projects/1"), history.api(f"cells/{cell_id}/history")
    regression = before[2]["regression"]
    assert (regression["untested_commits"], regression["first_bad"]["subject"]) == (13, "Change 14")
    assert regression["last_good"]["author"] == "Ada Example"

    answer = history.bisect(cell_id)
    assert (answer["first_bad"], answer["candidates"], answer["cell_id"]) == (commits[6], [commits[6]], first_failure)
    assert answer["probes"][0]["commit"] == good
    assert len(answer["probes"]) <= 4 + 5
    assert {len(history.api(f"runs/{probe['run_id']}")["cells"]) for probe in answer["probes"]} == {1}
    after = history.api(f"cells/{cell_id}/history")
    assert (history.api("projects/1/matrix"), history.badge("/projects/1")) == before[:2]
    assert after["points"] == before[2]["points"]
    assert after["regression"]["bisection"] == answer == history.bisect(cell_id)


def test_a_commit_of_a_merged_branch_is_found(history):
    start(history)
    history.change("Side 1", branch="side")
    culprit = history.change("Side 2", BUG, "side")
    history.change("Side 3", branch="side")
    history.git_in("project", "checkout", "-q", "main")
    history.changes(4, {})
    history.git_in("project", "merge", "-qm", "Merge", "side")
    history.git_in("project", "branch", "-qD", "side")
    assert history.bisect(history.failing_cell())["first_bad"] == culprit


@pytest.mark.parametrize(("typo", "mend", "wanted"), [(3, 6, [7]), (5, 8, [5, 6, 7, 8])])
def test_commits_that_do_not_build_are_passed_over_or_stay_candidates(history, typo, mend, wanted):
    start(history)
    commits = history.changes(10, {typo: TYPO, mend: NO_TYPO, 7: BUG})
    answer = history.bisect(history.failing_cell())
    assert answer["candidates"] == [commits[number] for number in wanted]
    assert answer["first_bad"] == (commits[7] if len(wanted) == 1 else None)


def test_a_build_that_failed_for_a_while_in_another_way_is_not_blamed(history):
    start(history)
    other = {"build.sh": "echo 'b.cu(9): error: identifier \"x\" is undefined'; exit 1"}
    commits = history.changes(8, {3: other, 5: NO_TYPO, 7: TYPO})
    assert history.bisect(history.failing_cell())["first_bad"] == commits[7]


def test_a_test_that_failed_for_a_while_for_another_cause_is_not_blamed(history):
    start(history, {"test": "cat errors; test ! -s errors"}, {"errors": ""})
    errors = {3: "CUDA error: out of memory", 5: "", 7: "CUDA error: an illegal memory access was encountered"}
    commits = history.changes(8, {number: {"errors": text} for number, text in errors.items()})
    assert history.bisect(history.failing_cell())["first_bad"] == commits[7]


def test_a_change_of_the_matrix_file_can_be_the_answer(history):
    start(history)
    commits = history.changes(5, {3: {"archgrid.yml": MATRIX | {"test": "test $MATRIX_SIZE = 1"}}})
    assert history.bisect(history.failing_cell())["first_bad"] == commits[3]


def test_a_new_driver_is_named_instead_of_a_commit(history):
    test = f"grep -q 580.65 {history.folder}/driver"
    start(history, {"gpus": 1, "witness": "off", "matrix": {"gpu": ["sm_89"]}, "test": test})
    history.changes(3, {})
    history.set_driver("580.95.05")
    answer = history.bisect(history.failing_cell())
    assert (answer["outcome"], answer["first_bad"], answer["candidates"]) == ("environment", None, [])
    assert "The driver changed from 580.65.06 to 580.95.05" in answer["summary"]


@pytest.mark.parametrize("period", [2, 3])
def test_a_flaky_test_gives_candidates_and_no_commit(history, period):
    count = history.folder / "count"
    start(history, {"test": f"echo >> {count}; test $(($(wc -l < {count}) % {period})) != {2 % period}"})
    commits = history.changes(8, {})
    answer = history.bisect(history.failing_cell(), exit_code=3)
    assert (answer["first_bad"], answer["candidates"]) == (None, list(commits.values()))
    assert "flaky" in answer["summary"]


def test_what_cannot_be_bisected_says_why(history):
    history.start_agent("box")
    history.change("Start", {"archgrid.yml": MATRIX} | NO_TYPO | BUG)
    history.trigger("project")
    for cell_id, words in (("1", "only a failure"), ("2", "no earlier result"), ("9", "there is no cell 9")):
        result = history.archgrid("bisect", cell_id, "--server", history.url)
        assert result.returncode == 2
        assert words in result.stderr
