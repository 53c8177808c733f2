"""A branch's grid speaks of its newest commit, and a project's of its own matrix file."""

import json

import pytest

MATRIX = json.dumps({"gpus": 0, "test": "exit $(cat code)"})


@pytest.fixture
def lab(empty):
    """main has three commits, of which only the last fails. None has run."""
    empty.commits = [empty.commit("project", {"archgrid.yml": MATRIX, "code": code}) for code in ("0", "00", "1")]
    return empty


def trigger(lab, commit, *options):
    return lab.trigger("project", "--commit", commit, "--ref", "main", *options)


def colour(lab):
    return lab.badge("/projects/1")[0]


def test_an_older_commit_changes_nothing_until_the_tip_is_moved_back_to_it(lab):
    lab.start_agent("box")
    first, second, tip = lab.commits
    assert trigger(lab, tip)["verdict"] == "failed"
    for older in (first, second, first):
        assert (trigger(lab, older)["verdict"], colour(lab)) == ("passed", "red")
    assert lab.trigger("project", "--commit", first)["verdict"] == "passed" and colour(lab) == "red"

    lab.git_in("project", "reset", "-q", "--hard", second)
    assert (trigger(lab, first)["verdict"], colour(lab)) == ("passed", "red")
    assert (trigger(lab, second)["verdict"], colour(lab)) == ("passed", "green")


def test_older_commits_that_wait_together_change_nothing_on_a_host_that_is_behind(lab):
    first, second, tip = lab.commits
    lab.git_in("project", "reset", "-q", "--hard", second)
    lab.start_agent("box")
    trigger(lab, second)
    lab.succeed("pause", "box", "--server", lab.url)
    lab.git_in("project", "reset", "-q", "--hard", tip)
    trigger(lab, tip, "--no-wait")
    lab.succeed("cancel", str(trigger(lab, first, "--no-wait")["id"]), "--server", lab.url)
    trigger(lab, second, "--no-wait")
    lab.succeed("resume", "box", "--server", lab.url)
    assert (trigger(lab, second)["verdict"], colour(lab)) == ("passed", "red")


def test_a_newer_commit_counts_though_it_is_not_the_tip_and_so_does_a_rewritten_one(lab):
    lab.start_agent("box")
    trigger(lab, lab.commits[-1])
    mended = lab.commit("project", {"code": "0"})
    lab.commit("project", {"README": ""})
    assert (trigger(lab, mended)["verdict"], colour(lab)) == ("passed", "green")
    lab.git_in("project", "reset", "-q", "--hard", lab.commits[0])
    rewritten = lab.commit("project", {"code": "2"})
    assert (trigger(lab, rewritten)["verdict"], colour(lab)) == ("failed", "red")


def test_a_commit_of_another_branch_does_not_speak_for_this_one(lab):
    lab.start_agent("box")
    trigger(lab, lab.commits[-1])
    lab.git_in("project", "checkout", "-q", lab.commits[0])
    other = lab.commit("project", {"README": ""}, branch="topic")
    assert (trigger(lab, other)["verdict"], colour(lab)) == ("passed", "red")


@pytest.mark.parametrize("keys", [{}, {"name": "solver"}])
def test_each_matrix_file_is_a_project_and_as_private_as_its_namesake(empty, keys):
    empty.start_agent("box")
    files = {"nightly.yml": "false", "archgrid.yml": "true"}
    empty.commit("project", {name: json.dumps(keys | {"gpus": 0, "test": test}) for name, test in files.items()})
    empty.trigger("project", "nightly.yml")
    empty.post("projects/1/privacy", {"is_private": True})
    projects = [empty.trigger("project", file)["project"] for file in ("archgrid.yml", "./nightly.yml", "archgrid.yml")]
    assert [(project["id"], project["is_private"]) for project in projects] == [(2, True), (1, True), (2, True)]
    assert [empty.badge(f"/projects/{number}")[0] for number in (1, 2)] == ["red", "green"]


def test_a_percent_sign_in_a_folders_name_is_only_that(empty):
    empty.start_agent("box")
    empty.commit("feature%2Fmy%20project", {"archgrid.yml": MATRIX, "code": "0"})
    empty.succeed("trigger", empty.folder / "feature%2Fmy%20project/archgrid.yml", "--server", empty.url)
    assert colour(empty) == "green"
