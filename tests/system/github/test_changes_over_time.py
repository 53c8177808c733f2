"""Renames, bots and schedules."""

from lab import wait_for
from runner import Job

PASSING = {"archgrid.yml": {"gpus": 0, "test": '[ -z "$DATA_KEY" ]'}}


def test_a_renamed_repository_keeps_its_project_and_its_statuses(lab):
    lab.start_host()
    assert Job(lab, "push", lab.github.commit(PASSING)).finish().exit_code == 0
    lab.github.name = "institute/new-solver"
    commit = lab.github.commit({})
    job = Job(lab, "push", commit).finish()
    assert job.exit_code == 0, job.log
    wait_for(lambda: lab.github.states(commit)[-1:] == ["success"])
    assert [run["project"]["id"] for run in lab.runs()] == [1, 1]


def test_the_action_builds_dependabots_commit_on_the_runner(lab):
    lab.github.commit(PASSING)
    event, merge = lab.github.push_to_pull_request(7, {})
    job = Job(lab, "pull_request", merge, event, "refs/pull/7/merge", actor="dependabot[bot]").finish()
    assert (job.exit_code, lab.runs()) == (0, []) and "/archgrid test" in job.log


def test_the_server_takes_dependabots_job_for_a_forks_whatever_it_asks(lab):
    lab.environment["DATA_KEY"] = "sesame-123"
    lab.start_host("--isolation", "--allow-forks", "--secret", "DATA_KEY")
    lab.github.commit(PASSING)
    _, merge = lab.github.push_to_pull_request(7, {})
    claims = {"aud": lab.url, "event_name": "pull_request", "sha": merge, "ref": "refs/pull/7/merge"}
    token = lab.github.sign(claims | {"head_ref": "dependabot/pip/numpy-3"})
    source = {"repository": lab.github.clone_url, "digest": merge, "matrix_path": "archgrid.yml"}
    assert lab.post("runs", {"source": source}, token)["provenance"]["trust"] == "fork"
    assert wait_for(lambda: lab.api("runs/1")["verdict"]) == "passed"


def test_a_schedule_tells_github_only_of_a_change(lab):
    lab.start_host()
    commit = lab.github.commit({"archgrid.yml": {"gpus": 0, "test": f"[ ! -e {lab.folder}/broken ]"}})
    lab.link(schedule="every 2s")
    wait_for(lambda: lab.github.states(commit)[-1:] == ["success"])
    told, runs = lab.github.states(commit), len(lab.runs())
    wait_for(lambda: len(lab.runs()) > runs + 2)
    assert lab.github.states(commit) == told
    (lab.folder / "broken").touch()
    wait_for(lambda: lab.github.states(commit) == [*told, "failure"])
