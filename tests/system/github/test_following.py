"""Runs that the server starts by itself."""

import hashlib
import hmac
import json
import re
import sqlite3
import urllib.parse

import pytest
from lab import wait_for

MATRIX = {"gpus": 0, "matrix": {"size": [1, 2]}, "subsets": {"quick": {"size": 1}}, "test": "true"}


def await_runs(lab, *wanted):
    """Each as its ref and commit."""
    wait_for(lambda: len(lab.runs()) >= len(wanted))
    assert [(run["provenance"]["ref"], run["source"]["digest"]) for run in lab.runs()] == list(wanted)


def test_polling_runs_each_new_commit_and_tag_once(lab):
    github = lab.github
    lab.start_host()
    first = ("refs/heads/main", github.commit({"ci/gpu.yml": MATRIX}))
    github.git("tag", "v0")
    rule = {"poll": "1s", "matrix": "ci/gpu.yml", "subset": "quick", "branches": ["main", "release/*"], "tags": "v*"}
    lab.link(**rule)
    await_runs(lab, first)
    wait_for(lambda: github.states(first[1])[-1:] == ["success"])
    assert len(lab.api("runs/1")["cells"]) == 1

    github.commit({}, "refs/heads/unwatched")
    github.commit({"ci/gpu.yml": "matrix: ["}, "refs/heads/release/broken")
    lab.server.await_text("cannot run refs/heads/release/broken")
    github.git("tag", "-am", "Release", "v1")
    tag = ("refs/tags/v1", first[1])
    await_runs(lab, first, tag)
    lab.link(**rule)
    second = ("refs/heads/main", github.commit({}))
    await_runs(lab, first, tag, second)
    github.git("update-ref", *first)
    await_runs(lab, first, tag, second, first)


def deliver(lab, delivery, body, event="push", secret=b"It's a Secret to Everybody"):
    signature = "sha256=" + hmac.new(secret, body.encode(), hashlib.sha256).hexdigest()
    headers = {"X-GitHub-Event": event, "X-GitHub-Delivery": delivery, "X-Hub-Signature-256": signature}
    return lab.fetch("/api/v1/webhooks/github", body.encode(), "", headers)[0]


def test_a_signed_delivery_counts_once_and_a_missed_one_is_made_up_for(lab):
    def push():
        commit = lab.github.commit({"archgrid.yml": MATRIX})
        return ("refs/heads/main", commit), json.dumps(
            {"after": commit, "repository": {"clone_url": lab.github.clone_url + ".git"}}
        )

    first, _ = push()
    lab.link(webhook="on")
    await_runs(lab, first)
    second, body = push()
    assert deliver(lab, "1", body, secret=b"guessed") == 401
    assert [deliver(lab, delivery, body) for delivery in ("1", "1", "2")] == [202, 204, 204]
    await_runs(lab, first, second)
    assert lab.api("cells/1")["reason"] == "run 2 superseded it"

    third, body = push()
    assert deliver(lab, "3", urllib.parse.urlencode({"payload": body})) == 202
    await_runs(lab, first, second, third)
    missed, _ = push()
    lab.link(webhook="on")
    await_runs(lab, first, second, third, missed)


def test_githubs_own_example_signature_is_accepted(lab):
    signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    assert lab.fetch("/api/v1/webhooks/github", b"Hello, World!", "", {"X-Hub-Signature-256": signature})[0] == 204


def test_a_schedule_runs_the_default_branch_again_and_again(lab):
    main = ("refs/heads/main", lab.github.commit({"archgrid.yml": MATRIX}))
    lab.link(schedule="every 2s")
    wait_for(lambda: len(lab.runs()) >= 2)
    assert {(run["provenance"]["ref"], run["source"]["digest"]) for run in lab.runs()} == {main}


def test_a_new_driver_or_toolkit_reruns_the_default_branch(lab):
    def register(driver, *toolkits):
        inventory = {"driver": {"version": driver}, "toolkits": [{"version": version} for version in toolkits]}
        lab.post(
            "hosts",
            {"protocol": 1, "host": "box", "agent_id": "box", "inventory": inventory | {"allowed_repositories": ["*"]}},
        )

    main = ("refs/heads/main", lab.github.commit({"archgrid.yml": MATRIX}))
    register("570.26", "12.8.93")
    lab.link(**{"on-host-change": "on"})
    database = sqlite3.connect(lab.data / "archgrid.sqlite")
    wait_for(lambda: database.execute("SELECT 1 FROM notes WHERE key GLOB 'hosts *'").fetchall())
    assert lab.runs() == []
    register("580.65.06", "12.8.93")
    await_runs(lab, main)
    register("", "12.8.93")
    register("580.65.06", "12.8.93", "13.0.88")
    await_runs(lab, main, main)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- url: https://github.com/lab/x\n  pol: 1m", r":2: .*did you mean 'poll'"),
        ("- url: https://github.com/lab/x\n  schedule: 0 2 * * *", r":2: .*such as 02:30"),
        ("- url: https://github.com/lab/x\n  repository-id: lab/x", r":2: .*expected the number"),
        ("- url: https://github.com/lab/x\n  repository-id: 1", "needs --public-url"),
        ("- url: https://github.com/lab/x\n  webhook: on", "needs --github-webhook-secret-file"),
        ("- url: https://github.com/lab/x\n  tags: [v1]", "need 'poll' or 'webhook'"),
        ("- poll: 1m", "'url' is missing"),
    ],
)
def test_a_mistake_in_the_file_is_named(empty, text, message):
    (empty.folder / "list.yml").write_text(text)
    refused = empty.archgrid("server", "--data", empty.data, "--repositories", empty.folder / "list.yml")
    assert refused.returncode == 2 and re.search(message, refused.stderr), refused.stderr


@pytest.mark.parametrize("files", [{}, {"archgrid.yml/inside": ""}], ids=["missing", "a folder"])
def test_a_commit_without_a_matrix_file_is_named_and_the_server_goes_on(empty, files):
    empty.commit("project", files | {"README": ""})
    (empty.folder / "list.yml").write_text(f"- {{url: 'file://{empty.folder}/project', poll: 1s}}")
    empty.restart_server("--repositories", empty.folder / "list.yml")
    empty.server.await_text("cannot run refs/heads/main")
    empty.git_in("project", "rm", "-rq", ".")
    empty.commit("project", {"archgrid.yml": json.dumps(MATRIX)})
    wait_for(lambda: empty.api("runs")["runs"])


def test_the_server_ends_cleanly_during_a_fetch(empty):
    empty.commit("project", {"archgrid.yml": json.dumps(MATRIX)})
    (empty.folder / "list.yml").write_text(f"- {{url: 'file://{empty.folder}/project', poll: 1s}}")
    hook = f"touch {empty.folder}/fetching; sleep 600 #"
    (empty.folder / "gitconfig").write_text(f'[uploadpack]\npackObjectsHook = "{hook}"\n')
    empty.environment["GIT_CONFIG_GLOBAL"] = str(empty.folder / "gitconfig")
    empty.restart_server("--repositories", empty.folder / "list.yml")
    wait_for((empty.folder / "fetching").exists)
    empty.server.terminate()
    assert empty.server.wait(60) == 0
