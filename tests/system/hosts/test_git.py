"""Repositories as people keep them, with this machine's git and with the oldest that archgrid takes."""

import json
import os
import shutil

import pytest
from lab import ROOT

OLDEST_GIT = ROOT / "build/oldest-git/bin/git"
PASSING = {"archgrid.yml": json.dumps({"gpus": 0, "test": "git describe --always --tags --dirty"})}


@pytest.fixture(params=["installed", "oldest"])
def lab(request, rig):
    if request.param == "oldest":
        (rig.folder / "bin").mkdir()
        (rig.folder / "bin/git").symlink_to(OLDEST_GIT)
        rig.environment["PATH"] = f"{rig.folder}/bin:{rig.environment['PATH']}"
    return rig


def cell_of(lab, *options):
    return lab.cell(lab.trigger("project", *options)["cells"][0]["id"])


def merge(lab, *options):
    """A merge of `topic` into main that no branch has, as GitHub makes for a pull request."""
    lab.git_in("project", "checkout", "-q", "--detach", "main")
    lab.git_in("project", "merge", "-q", "--no-ff", "-m", "Merge", *options, "topic")
    commit = lab.git_in("project", "rev-parse", "HEAD")
    lab.git_in("project", "update-ref", f"refs/pull/{len(options)}/merge", commit)
    return commit


def test_a_working_tree_runs_with_its_history(lab):
    [cell] = lab.run_locally({"test": "git diff --exit-code HEAD && git log -1"})["cells"]
    assert cell["state"] == "passed"


def test_only_the_plain_merge_of_two_branches_is_trusted(lab):
    lab.start_agent("box")
    lab.commit("project", PASSING)
    lab.commit("project", {"new": ""}, branch="topic")
    lab.git_in("project", "checkout", "-q", "main")
    lab.commit("project", {"newer": ""})
    assert cell_of(lab, "--commit", merge(lab))["state"] == "passed"
    cell = cell_of(lab, "--commit", merge(lab, "--strategy=ours"))
    assert cell["state"] == "error" and "is not trusted" in cell["reason"]


def test_a_tag_on_a_commit_that_is_already_mirrored_is_seen(lab):
    lab.start_agent("box")
    lab.commit("project", PASSING)
    assert "v2.0" not in cell_of(lab)["log"]
    lab.git_in("project", "tag", "v2.0")
    assert "v2.0\n" in cell_of(lab)["log"]


@pytest.mark.parametrize(("was_seen", "state"), [(True, "passed"), (False, "error")])
def test_a_deleted_branch_stays_trusted_only_where_it_was_seen(lab, was_seen, state):
    lab.start_agent("box")
    lab.commit("project", PASSING)
    head = lab.commit("project", {"new": ""}, branch="topic")
    lab.git_in("project", "update-ref", "refs/pull/1/head", head)
    if was_seen:
        cell_of(lab)
    lab.git_in("project", "checkout", "-q", "main")
    lab.commit("project", {"new": "", "squashed": ""})
    lab.git_in("project", "branch", "-D", "topic")
    assert cell_of(lab)["state"] == "passed"
    assert cell_of(lab, "--commit", head)["state"] == state


def test_dependabots_branch_gives_no_trust(lab):
    lab.environment["DATA_KEY"] = "sesame-123"
    lab.start_agent("box", "--isolation", "--allow-forks", "--secret", "DATA_KEY")
    lab.commit("project", {"archgrid.yml": json.dumps({"gpus": 0, "test": '[ -z "$DATA_KEY" ]'})})
    lab.commit("project", {"requirements.txt": "numpy"}, branch="dependabot/pip/numpy-3")
    run = lab.trigger("project")
    assert (run["provenance"]["trust"], run["verdict"]) == ("fork", "passed")
    assert "is not trusted" in cell_of(lab, "--ref", "main")["reason"]


def commit_large_file(lab):
    lab.commit("project", {".gitattributes": "*.dat filter=lfs -text\n"})
    lab.git_in("project", "lfs", "install", "--local")
    check = {"gpus": 0, "test": "grep -x mesh data/grid.dat && git diff --exit-code"}
    lab.commit("project", {"data/grid.dat": "mesh\n", "archgrid.yml": json.dumps(check)})
    assert "oid sha256" in lab.git_in("project", "show", "HEAD:data/grid.dat")


def test_large_files_are_fetched(lab):
    lab.start_agent("box")
    commit_large_file(lab)
    assert cell_of(lab)["state"] == "passed"


def test_without_git_lfs_a_failure_is_the_hosts_and_a_pass_has_a_warning(rig):
    broken = rig.folder / "broken/git-lfs"
    broken.parent.mkdir()
    broken.symlink_to(shutil.which("false"))
    rig.start_agent("box", launcher=("env", f"PATH={broken.parent}:{rig.environment['PATH']}"))
    commit_large_file(rig)
    cell = cell_of(rig)
    assert cell["state"] == "error" and "install git-lfs" in cell["fix"]
    cell = rig.run_cell({"test": "true"})
    assert cell["state"] == "passed" and "only pointers" in str(cell["warnings"])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a checkout to another user")
def test_a_jobs_container_may_read_the_runners_workspace(empty):
    empty.commit("project", PASSING)
    project = empty.folder / "project"
    for path in (project, *project.rglob("*")):
        os.chown(path, 1001, 1001)
    run = ("run", "--data", empty.folder / "local", "--work-root", empty.folder / "work")
    assert "dubious ownership" in empty.archgrid(*run, cwd=project).stderr
    empty.environment["GITHUB_WORKSPACE"] = str(project)
    assert empty.archgrid(*run, cwd=project).returncode == 0
