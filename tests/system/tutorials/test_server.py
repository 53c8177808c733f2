"""docs/tutorial-host.md, and then docs/tutorial-pull-requests.md, which goes on from it. No machine has a GPU."""

import os
import re
import socket
from types import SimpleNamespace

import pytest
import yaml
from lab import ROOT, free_port, wait_for
from machine import Machine, press_ctrl_c
from playwright.sync_api import expect
from runner import Job, expand
from stand_in import REPOSITORY, REPOSITORY_ID, TOKEN, GitHub
from tutorial import Tutorial


@pytest.fixture
def site(tmp_path, workstation, tarball):
    """What the second tutorial asks for: a server machine with the example, a host, and an empty repository."""
    github = GitHub(tmp_path / "github")
    try:
        github.git("config", "http.receivepack", "true")
        github.git("config", "receive.denyCurrentBranch", "ignore")
        with Machine(tmp_path / "host") as host, Machine(tmp_path / "runner") as runner:
            for machine in (workstation, host, runner):
                machine.environment["GIT_SSL_CAINFO"] = str(github.certificate)
            host.install(tarball)
            first_tutorial = workstation.install(tarball)
            workstation.open_terminal().run(first_tutorial.commands("archgrid init"))
            placeholders = {
                **{"SERVER": "127.0.0.1", "0.0.0.0": "127.0.0.1", "8443": free_port()},
                **{"REPOSITORY": github.clone_url, "REPOSITORY_ID": REPOSITORY_ID, "OWNER": "lab"},
            }
            yield SimpleNamespace(github=github, server=workstation, host=host, runner=runner, values=placeholders)
    finally:
        github.close()
    assert github.breaches == []


def start_server(page, site):
    site.process = site.server.open_terminal().start(page.commands("archgrid server"))
    site.process.await_text("listening on https")


def put_an_agent_on_a_host(site, open_page):
    page = Tutorial("host", site.values)
    terminal, on_host = site.server.open_terminal(), site.host.open_terminal()
    terminal.run(page.commands("git push"))
    terminal.run(page.commands("archgrid-make-certificate"))
    page.save_file("server.yml", site.server.home)
    start_server(page, site)

    printed = terminal.run(page.commands("archgrid invite")).splitlines()[-1]
    shown = page.commands("archgrid join").strip()
    assert re.fullmatch(re.sub("INVITATION|KEY", r"\\S+", re.escape(shown)), printed)
    assert "Joined" in on_host.run(printed)
    on_host.start(page.commands("archgrid agent")).await_text("with isolation")

    output = terminal.run(page.commands("archgrid trigger"))
    assert re.search(r"^toolkit=13.0 +(.*)", output, re.MULTILINE)[1].split() == [page.says("built")] * 2, output

    token = terminal.run(page.commands("echo")).strip()
    dashboard = open_page(page.says("https://SERVER:8443/account"), ignore_https_errors=True)
    dashboard.get_by_label("Token").fill(token)
    dashboard.get_by_role("button", name="Sign in").click()
    expect(dashboard.locator("main table a[href*='/cells/']", has_text="built")).to_have_count(2)
    dashboard.get_by_role("link", name=page.says("Hosts"), exact=True).click()
    expect(dashboard.locator("main")).to_contain_text(socket.gethostname().split(".")[0])
    page.check_finished()


def run_workflow(site, branch, variables):
    """As GitHub would after a push to main, or to the branch of pull request 1. Returns the job and the status."""
    github = site.github
    head = github.git("rev-parse", branch)
    event = ("push", head)
    if branch != "main":
        tree = github.git("merge-tree", "--write-tree", "main", head)
        merge = github.git("commit-tree", tree, "-p", "main", "-p", head, "-m", "Merge")
        github.git("update-ref", "refs/pull/1/merge", merge)
        github.pulls[1] = {"head": {"sha": head, "repo": {"full_name": REPOSITORY}}, "base": {"ref": "main"}}
        event = ("pull_request", merge, {"pull_request": github.pulls[1]}, "refs/pull/1/merge")

    file = site.runner.folder / "workflow.yml"
    file.write_text(github.git("show", f"{head}:.github/workflows/archgrid.yml"))
    step = yaml.safe_load(file.read_text())["jobs"]["gpu"]["steps"][-1]
    assert re.fullmatch(r"lab/archgrid@v\d+\.\d+\.\d+", step["uses"])
    inputs = {name: expand(value, {"vars": variables}) for name, value in step["with"].items()}
    lab = SimpleNamespace(**vars(site.runner), github=github, url=inputs["server"])
    workflow = os.path.relpath(file.with_suffix(""), ROOT / "examples/workflows")
    job = Job(lab, *event, workflow=workflow, inputs=inputs).finish()
    assert job.outputs["verdict"], job.log
    wait_for(lambda: set(github.states(head)) - {"pending"})
    return job, [status for status in github.statuses if status["sha"] == head][-1]


def await_comment(github, text):
    wait_for(lambda: text in str(github.comments))
    [comment] = github.comments.values()
    return comment


def check_pull_requests(site):
    page = Tutorial("pull-requests", site.values)
    github, home, terminal = site.github, site.server.home, site.server.open_terminal()
    page.save_file("repositories.yml", home)
    (home / page.says("~/archgrid-server/github-token").removeprefix("~/")).write_text(TOKEN)
    with page.save_file("server.yml", home).open("a") as settings:
        # The stand-in is a GitHub Enterprise Server.
        settings.write(f"github-url: {github.url}\ngithub-ca-file: {github.certificate}\n")
    assert press_ctrl_c(site.process) == 0
    start_server(page, site)
    variables = {page.says("ARCHGRID_CERTIFICATE"): terminal.run(page.commands("certificate.pem"))}
    page.save_file("workflows", home)

    terminal.run(page.commands("git add .github"))
    job, status = run_workflow(site, "main", variables)
    assert (job.exit_code, status["state"], status["context"]) == (0, "success", page.says("archgrid/warp-sum"))
    assert page.says("nothing ran on a GPU") in status["description"]

    terminal.run(page.commands("89-real"))
    job, status = run_workflow(site, "one-architecture", variables)
    assert (job.exit_code, status["state"]) == (1, "failure")
    comment = await_comment(github, page.says("Newly broken"))
    assert page.says("arch=sm_120") in comment.split("Newly broken")[1].split("\n\n")[1], comment
    assert page.says("arch-not-in-binary") in comment
    assert "the merge with its base" in comment
    checkout = re.search("reproduce: (.*) && archgrid run", job.log)[1]
    terminal.run(f"(git clone -q {github.clone_url} ~/fresh && cd ~/fresh && {checkout})")

    terminal.run(page.commands("git revert"))
    job, status = run_workflow(site, "one-architecture", variables)
    assert (job.exit_code, status["state"]) == (0, "success")
    assert "Newly broken" not in await_comment(github, "2 only built")
    page.check_finished()


def test_a_host_joins_and_then_checks_a_pull_request(site, open_page):
    put_an_agent_on_a_host(site, open_page)
    check_pull_requests(site)
