"""The action with a server."""

import time

import pytest
from lab import wait_for
from runner import Job
from stand_in import REPOSITORY

PASSING = {"name": "solver", "gpus": 0, "matrix": {"size": ["small", "large"]}, "test": "[ ! -e broken-$MATRIX_SIZE ]"}


def pull_request_job(lab, files, number=7, fork=False, **options):
    event, merge = lab.github.push_to_pull_request(number, files, fork)
    return Job(lab, "pull_request", merge, event, f"refs/pull/{number}/merge", **options), event["pull_request"][
        "head"
    ]["sha"]


def await_state(lab, commit, state):
    wait_for(lambda: lab.github.states(commit)[-1:] == [state])


def await_comment(lab, text):
    wait_for(lambda: any(text in comment for comment in lab.github.comments.values()))


def test_a_pull_request_fails_and_then_passes(lab):
    lab.start_host()
    main = lab.github.commit({"archgrid.yml": PASSING})
    push = Job(lab, "push", main).finish()
    assert (push.exit_code, push.outputs) == (0, {"verdict": "passed", "run-id": "1", "url": f"{lab.url}/runs/1"}), (
        push.log
    )
    assert "nothing ran on a GPU" in push.summary
    grid = lab.api("projects/1/matrix")
    assert grid["ref"] == "refs/heads/main"

    job, head = pull_request_job(lab, {"broken-large": ""})
    assert (job.finish().exit_code, job.outputs["verdict"]) == (1, "failed"), job.log
    assert f"**Newly broken**\n\n- `size=large` ([log]({lab.url}/cells/4))" in job.summary
    await_state(lab, head, "failure")
    await_comment(lab, "Newly broken")
    assert (lab.github.statuses[-1]["context"], lab.github.statuses[-1]["target_url"]) == (
        "archgrid/solver",
        f"{lab.url}/runs/2",
    )

    job, head = pull_request_job(lab, {"archgrid.yml": PASSING | {"test": "true"}}, inputs={"only": "size=small\r\n\n"})
    assert job.finish().exit_code == 0
    await_state(lab, head, "success")
    await_comment(lab, "passed\n\n1 cell")
    assert lab.github.statuses[-1]["context"] == "archgrid/solver (size=small)"
    assert len(lab.github.comments) == 1 and "Newly broken" not in str(lab.github.comments)
    assert lab.api("projects/1/matrix") == grid


def test_the_answer_of_a_bisection_reaches_the_pull_request_and_no_status(lab):
    lab.start_host()
    Job(lab, "push", lab.github.commit({"archgrid.yml": PASSING})).finish()
    job, head = pull_request_job(lab, {"broken-large": ""})
    job.finish()
    await_state(lab, head, "failure")
    await_comment(lab, "Newly broken")
    statuses = list(lab.github.statuses)
    assert head in lab.succeed("bisect", "4", "--server", lab.url)
    await_comment(lab, f"This commit broke size=large:\n  {head[:12]}")
    assert (len(lab.github.comments), lab.github.statuses) == (1, statuses)


def test_a_job_can_refuse_kept_builds(lab):
    lab.start_host()
    main = lab.github.commit({"archgrid.yml": {"gpus": 0, "build": f"echo built >> {lab.folder}/ledger"}})
    for no_reuse, exit_code, builds in (("false", 0, 1), ("", 0, 1), ("True", 0, 2), ("yes", 2, 2)):
        job = Job(lab, "push", main, inputs={"no-reuse": no_reuse}).finish()
        assert (job.exit_code, (lab.folder / "ledger").read_text().count("built")) == (exit_code, builds), job.log


def test_a_plain_token_works_and_no_token_says_what_to_do(lab):
    lab.start_host()
    lab.github.commit({"archgrid.yml": PASSING})
    job, head = pull_request_job(lab, {}, has_oidc=False)
    assert (job.finish().exit_code, "id-token: write" in job.errors[0][1]) == (2, True)
    job, head = pull_request_job(lab, {}, has_oidc=False, inputs={"token": lab.new_token("trigger")})
    assert job.finish().exit_code == 0
    await_state(lab, head, "success")
    assert (lab.runs()[0]["provenance"]["pull_request"], lab.api("projects/1/matrix")["entries"]) == (7, [])


def test_cancelling_the_job_cancels_the_run(lab):
    lab.start_host()
    commit = lab.github.commit({"archgrid.yml": lab.gated_matrix()})
    job = Job(lab, "push", commit)
    wait_for((lab.folder / "started").exists)
    assert job.cancel().outputs["verdict"] == "incomplete"
    assert lab.api("cells/1")["state"] == "cancelled"
    await_state(lab, commit, "error")


def test_a_newer_push_supersedes_only_its_own_pull_request(lab):
    lab.start_host()
    lab.github.commit({"archgrid.yml": lab.gated_matrix()})
    older, _ = pull_request_job(lab, {})
    wait_for((lab.folder / "started").exists)
    other, _ = pull_request_job(lab, {}, number=8)
    wait_for(lambda: len(lab.runs()) == 2)
    newer, _ = pull_request_job(lab, {})
    assert (older.finish().exit_code, "run 3 superseded it" in older.summary) == (3, True)
    (lab.folder / "go").touch()
    assert (other.finish().exit_code, newer.finish().exit_code) == (0, 0)


def test_a_repeat_makes_no_second_run_and_an_old_job_run_again_changes_nothing_newer(lab):
    lab.start_host()
    old_commit = lab.github.commit({"archgrid.yml": {"gpus": 0, "test": "false"}})
    old = Job(lab, "push", old_commit).finish()
    assert Job(lab, "push", old_commit, run_id=old.run_id).finish().outputs["run-id"] == "1"

    new = Job(lab, "push", lab.github.commit({"archgrid.yml": lab.gated_matrix()}))
    wait_for((lab.folder / "started").exists)
    again = Job(lab, "push", old_commit, run_id=old.run_id, attempt=2)
    wait_for(lambda: len(lab.runs()) == 3)
    (lab.folder / "go").touch()
    assert (new.finish().exit_code, again.finish().exit_code) == (0, 1)
    assert [entry["cell"]["run_id"] for entry in lab.api("projects/1/matrix")["entries"]] == [2]


def test_a_job_rides_out_the_server_being_down_at_its_start_and_in_its_run(lab):
    lab.start_host()
    commit = lab.github.commit({"archgrid.yml": lab.gated_matrix()})
    lab.server.kill()
    job = Job(lab, "push", commit)
    job.process.await_text("trying again")
    lab.resume()
    wait_for((lab.folder / "started").exists)
    lab.link()
    (lab.folder / "go").touch()
    assert (job.finish().exit_code, len(lab.runs())) == (0, 1)
    await_state(lab, commit, "success")


@pytest.mark.parametrize("part", ["tokens", "keys"])
def test_a_job_waits_while_github_cannot_vouch_for_it(lab, part):
    lab.start_host()
    lab.github.down = {part}
    job = Job(lab, "push", lab.github.commit({"archgrid.yml": PASSING}))
    job.process.await_text("GitHub.*trying again")
    lab.github.down = set()
    assert job.finish().exit_code == 0


def test_reports_outlast_an_outage_a_restart_and_a_lost_answer(lab):
    lab.start_host()
    lab.github.commit({"archgrid.yml": PASSING})
    lab.github.down = {"api"}
    lab.github.comments = dict.fromkeys(range(150), "<!-- archgrid --> by someone else")
    lab.github.loses_next_comment_answer = True
    job, head = pull_request_job(lab, {})
    assert job.finish().exit_code == 0
    lab.server.await_text("cannot report run 1.*502")
    lab.link()
    assert "archgrid_github_outbox 1" in lab.fetch("/metrics")[1]
    lab.github.down = set()
    wait_for(lambda: "archgrid_github_outbox 0" in lab.fetch("/metrics")[1])
    assert (lab.github.states(head), len(lab.github.comments)) == (["success"], 151)

    lab.github.comments.popitem()
    pull_request_job(lab, {"broken-small": ""})[0].finish()
    await_comment(lab, "failed")
    assert len(lab.github.comments) == 151


@pytest.mark.parametrize("kind", ["secondary", "primary"])
def test_a_rate_limit_is_honoured_also_across_a_restart(lab, kind):
    commit = lab.github.commit({"archgrid.yml": PASSING})
    primary = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 6}
    lab.github.limit_next_write = primary if kind == "primary" else {"retry-after": 4}
    Job(lab, "push", commit)
    lab.server.await_text("cannot report run 1.*rate limit")
    lab.link()
    await_state(lab, commit, "pending")


def comment_job(lab, text, actor="maintainer"):
    event = {"comment": {"body": text}, "issue": {"number": 7, "pull_request": {"url": REPOSITORY}}}
    return Job(lab, "issue_comment", lab.github.git("rev-parse", "main"), event, workflow="forks", actor=actor).finish()


def test_a_fork_runs_on_the_hosts_only_for_the_commit_that_a_maintainer_approves(lab):
    lab.start_host("--isolation", "--allow-forks")
    Job(lab, "push", lab.github.commit({"archgrid.yml": PASSING})).finish()
    grid = lab.api("projects/1/matrix")
    strangers = PASSING | {"test": f'echo from the fork; ! ls {lab.data} || [ -n "$GITHUB_ACTIONS" ]'}

    on_runner, head = pull_request_job(lab, {"archgrid.yml": strangers}, fork=True)
    assert (on_runner.finish().exit_code, on_runner.outputs["url"], len(lab.runs())) == (0, "", 1)
    assert f"/archgrid test {head}" in on_runner.log

    for text, actor, reason in (
        (f"/archgrid test {head}", "stranger", "stranger has no write access"),
        (f"/archgrid test {head[:12]}", "maintainer", "all 40 digits"),
        (f"/archgrid test $(touch {lab.folder}/ran)", "maintainer", "all 40 digits"),
    ):
        refused = comment_job(lab, text, actor)
        assert (refused.exit_code, reason in refused.log) == (2, True), refused.log

    approved = comment_job(lab, f"/archgrid test `{head.upper()}`\r\nLooks fine.")
    assert (approved.exit_code, list(approved.workspace.iterdir())) == (0, []), approved.log
    run = lab.api("runs/2")
    assert (run["provenance"]["trust"], run["source"]["digest"]) == ("fork", head)
    assert "from the fork" in lab.cell(run["cells"][0]["id"])["log"]
    await_state(lab, head, "success")

    newer_head = lab.github.push_to_pull_request(7, {}, fork=True)[0]["pull_request"]["head"]["sha"]
    assert "a new push needs a new approval" in comment_job(lab, f"/archgrid test {head}").log
    assert (lab.github.states(newer_head), len(lab.runs()), lab.api("projects/1/matrix")) == ([], 2, grid)
    assert not (lab.folder / "ran").exists()


@pytest.mark.parametrize("server", [True, False])
def test_a_miswritten_workflow_does_not_run_a_fork_with_the_base_token(lab, server):
    lab.start_host()
    lab.github.commit({"archgrid.yml": PASSING})
    event, merge = lab.github.push_to_pull_request(
        7, {"archgrid.yml": {"gpus": 0, "test": f"touch {lab.folder}/ran"}}, True
    )
    job = Job(lab, "pull_request_target", merge, event, is_miswritten=True, inputs={} if server else {"server": ""})
    assert (job.finish().exit_code, lab.runs(), (lab.folder / "ran").exists()) == (2, [], False), job.log


def test_a_night_is_not_superseded_and_a_public_project_can_be_exported_from_afar(lab):
    lab.start_host()
    commit = lab.github.commit({"archgrid.yml": lab.gated_matrix()})
    night = Job(lab, "schedule", commit, workflow="nightly", inputs={"file": "archgrid.yml"})
    wait_for((lab.folder / "started").exists)
    push = Job(lab, "push", lab.github.commit({}))
    wait_for(lambda: len(lab.runs()) == 2)
    (lab.folder / "go").touch()
    assert (night.finish().exit_code, push.finish().exit_code) == (0, 0)

    lab.succeed("export", lab.folder / "site", "--server", lab.url)
    assert not (lab.folder / "site/cells-2.html").exists()
    lab.post("projects/1/privacy", {"is_private": False})
    lab.succeed("export", lab.folder / "site", "--server", lab.url)
    assert "ran without a GPU" in (lab.folder / "site/cells-2.html").read_text()


@pytest.mark.parametrize("events", [("pull_request", "push"), ("push", "pull_request")])
def test_a_push_and_its_merge_keep_a_status_each(lab, events):
    lab.start_host()
    lab.github.commit({"archgrid.yml": PASSING | {"test": "test $(git show -s --format=%P | wc -w) = 1"}})
    event, merge = lab.github.push_to_pull_request(7, {})
    head = event["pull_request"]["head"]["sha"]
    lab.github.git("update-ref", "refs/heads/topic", head)
    jobs = {"pull_request": (merge, event, "refs/pull/7/merge"), "push": (head, None, "refs/heads/topic")}
    for name in events:
        Job(lab, name, *jobs[name]).finish()
        wait_for(lambda: "archgrid_github_outbox 0" in lab.fetch("/metrics")[1])
    latest = {status["context"]: status["state"] for status in lab.github.statuses}
    assert latest == {"archgrid/solver": "failure", "archgrid/solver (push)": "success"}


def test_two_files_of_one_name_keep_a_status_each(lab):
    lab.start_host()
    main = lab.github.commit({"nightly.yml": PASSING | {"test": "false"}, "archgrid.yml": PASSING})
    for file in ("nightly.yml", "archgrid.yml"):
        Job(lab, "push", main, inputs={"file": file}).finish()
    wait_for(lambda: "archgrid_github_outbox 0" in lab.fetch("/metrics")[1])
    latest = {status["context"]: status["state"] for status in lab.github.statuses}
    assert latest == {"archgrid/solver": "failure", "archgrid/solver (archgrid.yml)": "success"}
