"""Which commits an agent takes for its owner's."""

import json
import subprocess

import pytest


@pytest.fixture
def forge(empty):
    """A repository with main, a branch of its own, and a stranger's commit under refs/pull, as GitHub keeps it."""

    def git(*arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test", *arguments]
        return subprocess.check_output(command, cwd=empty.folder / "project", text=True).strip()

    def merge(tree, *parents):
        commit = git("commit-tree", tree, "-m", "Merge", *[word for parent in parents for word in ("-p", parent)])
        git("update-ref", f"refs/pull/{commit}/merge", commit)
        return commit

    empty.commit("project", {"archgrid.yml": json.dumps({"gpus": 0, "test": f"touch {empty.folder}/ran"})})
    empty.commit("project", {"feature": ""}, branch="feature")
    git("checkout", "-q", "main")
    empty.stranger = empty.commit("project", {"miner": ""}, branch="stranger")
    git("update-ref", "refs/pull/1/head", empty.stranger)
    git("checkout", "-q", "main")
    git("branch", "-qD", "stranger")
    empty.commit("project", {"later": ""})
    empty.git, empty.merge = git, merge
    return empty


def outcome(lab, commit, *options):
    (lab.folder / "ran").unlink(missing_ok=True)
    [cell] = lab.trigger("project", "--commit", commit, *options)["cells"]
    assert (lab.folder / "ran").exists() == (cell["state"] == "passed")
    return "untrusted" if cell["state"] == "error" and "is not trusted" in cell["reason"] else cell["state"]


def test_only_branches_tags_and_their_plain_merges_are_trusted(forge):
    forge.start_agent("box")
    plain_tree = forge.git("merge-tree", "--write-tree", "main", "feature")
    strangers_tree = forge.git("merge-tree", "--write-tree", "main", forge.stranger)
    for commit in ("main~1", "feature", forge.merge(plain_tree, "main", "feature")):
        assert outcome(forge, commit) == "passed"
    for commit in (
        forge.stranger,
        forge.merge(strangers_tree, "main", forge.stranger),
        forge.merge(strangers_tree, "main", "feature"),
        forge.merge(plain_tree, "main", "feature", forge.stranger),
        forge.merge(strangers_tree, "main"),
        forge.stranger,
    ):
        assert outcome(forge, commit) == "untrusted"
    forge.git("tag", "-a", "-m", "Release", "v1", forge.stranger)
    assert outcome(forge, forge.stranger) == "passed"


def test_a_strangers_commit_runs_as_a_fork_and_changes_no_grid(forge):
    forge.start_agent("box", "--isolation", "--allow-forks")
    run = forge.trigger("project", "--commit", forge.stranger, "--fork", "--ref", "main")
    assert run["cells"][0]["state"] in ("passed", "failed") and not (forge.folder / "ran").exists()
    assert forge.api("projects/1/matrix")["entries"] == []
    assert outcome(forge, forge.stranger) == "untrusted"


def test_a_transport_that_the_owner_did_not_allow_is_not_used(forge):
    forge.start_agent("box", "--allow-transport", "https")
    [cell] = forge.trigger("project")["cells"]
    assert (cell["state"], "--allow-transport file" in cell["reason"]) == ("error", True)


def test_a_fork_cannot_name_the_hosts_folders_as_submodules(forge):
    forge.commit("private", {"thesis": "unpublished"})
    forge.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", f"file://{forge.folder}/private")
    forge.start_agent("box", "--isolation", "--allow-forks")
    assert "unpublished" in forge.run_cell({"test": "cat private/thesis"})["log"]
    cell = forge.run_cell({"test": "cat private/thesis"}, "--fork")
    assert (cell["state"], "transport 'file' not allowed" in cell["reason"]) == ("error", True)
