import json

import pytest
from lab import HOSTILE
from playwright.sync_api import expect


@pytest.fixture
def reported(bundler):
    """Run 1 was only built, by a host without cards. The report has a pass and a failure."""
    bundler.pack()
    bundler.run_bundle("--yes")
    bundler.start_agent("builder", "--card", "none")
    assert bundler.trigger("project")["verdict"] == "built"
    return bundler


def upload(lab, token=None):
    lab.environment["ARCHGRID_TOKEN"] = token or lab.token
    result = lab.archgrid("upload", lab.report, "--server", lab.url, "--json")
    lab.environment["ARCHGRID_TOKEN"] = lab.token
    return result


def edit(lab, change):
    report = json.loads(lab.report.read_text())
    change(report)
    lab.report.write_text(json.dumps(report))


def test_a_report_is_taken_once_shown_apart_and_decides_nothing(reported):
    views = ["/projects/1/badge.svg", "/api/v1/projects/1/check?card=L4", "/api/v1/runs/1"]
    before = [reported.fetch(view) for view in views], reported.api("projects/1/matrix")["entries"]
    token = reported.new_token("upload", "--project", f"file://{reported.folder}/project")
    run = json.loads(upload(reported, token).stdout)
    edit(reported, lambda report: report["cells"][0].update(log=["redacted"]))
    assert json.loads(upload(reported, token).stdout) == run
    assert (run["id"], run["provenance"]["trust"], len(reported.api("runs")["runs"])) == (2, "contributed", 2)

    matrix = reported.api("projects/1/matrix")
    assert ([reported.fetch(view) for view in views], matrix["entries"]) == before
    shown = [
        (cell["state"], cell["evidence"]["cards"][0]["name"], cell["evidence"]["driver"])
        for cell in matrix["contributed"]
    ]
    assert shown == [(state, "Stand-in GPU 89", "580.65.06") for state in ("failed", "passed")]
    assert "right" in reported.cell(run["cells"][0]["id"])["log"]
    assert reported.fetch("/api/v1/runs/2/rerun", {})[0] == 400


def test_an_admin_removes_a_report_for_good_and_no_other_run(reported):
    upload(reported)
    assert reported.archgrid("remove-report", "1", "--server", reported.url).returncode == 2
    reported.succeed("remove-report", "2", "--server", reported.url)
    assert reported.api("projects/1/matrix")["contributed"] == [] and reported.fetch("/runs/2")[0] == 404
    assert "an admin has removed this report" in upload(reported).stderr
    assert "removed run 2" in str(reported.api("admin-actions"))


def test_only_a_token_without_a_scope_creates_the_project(bundler):
    bundler.pack()
    bundler.run_bundle("--yes")
    for scope, words in (("example.test/other", "this token is for"), (f"file://{bundler.folder}/*", "may create one")):
        assert words in upload(bundler, bundler.new_token("upload", "--project", scope)).stderr
    assert bundler.api("projects")["projects"] == []
    assert upload(bundler, bundler.new_token("upload")).returncode == 0
    assert "There are only contributed results" in bundler.fetch("/")[1]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda report: report["cells"][1]["outcome"].update(state="passed"), "needs a passing test"),
        (lambda report: report["cells"][0]["outcome"]["evidence"].update(cards=[]), "'passed' needs 1 card"),
        (lambda report: report["cells"][0]["values"].update(gpu="sm_120"), "does not ask for a card of sm_89"),
        (lambda report: report["cells"][0]["values"].update(answer="other"), "is no cell of the matrix"),
        (lambda report: report["cells"][0]["outcome"].update(state="queued"), "cannot end as 'queued'"),
        (lambda report: report["origin"]["source"].update(digest="; rm x"), "source.digest"),
        (lambda report: report.update(format_version=2), "has format 2"),
        (lambda report: report["cells"][1]["outcome"].update(reason="x" * 300_000), "limited to 256 KiB"),
        (lambda report: report.clear(), "not an archgrid report"),
    ],
)
def test_a_report_that_does_not_hold_together_is_refused(bundler, change, words):
    bundler.pack()
    bundler.run_bundle("--yes")
    edit(bundler, change)
    result = upload(bundler)
    assert result.returncode == 2 and words in result.stderr
    assert bundler.api("projects")["projects"] == []


def test_a_visitor_goes_from_a_built_cell_to_a_contributed_result(reported, open_page):
    edit(reported, lambda report: report["cells"][0]["outcome"]["evidence"]["cards"][0].update(name=HOSTILE))
    page = open_page(f"{reported.url}/cells/1")
    expect(page.locator("main")).to_contain_text(
        "archgrid pack archgrid.yml --only gpu=sm_89 --only answer=right --out"
    )
    page.get_by_role("link", name="upload it").click()
    page.get_by_label("Report").set_input_files(reported.report)
    for token, answer in (("wrong", "does not know this token"), (reported.new_token("upload"), "stored as run 2")):
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Upload").click()
        expect(page.locator("#answer")).to_contain_text(answer)
    page.get_by_role("link", name="run 2").click()
    expect(page.locator("main")).to_contain_text("contributed")

    page.goto(reported.url)
    expect(page.get_by_role("list", name="Contributed results")).to_contain_text(f"{HOSTILE}, driver 580.65.06")
    slot = page.locator("table.grid td", has_text="contributed: ✓")
    expect(slot).to_have_class("built")
    slot.get_by_role("link", name="✓").click()
    expect(page.locator("main")).to_contain_text("It decides no check")
