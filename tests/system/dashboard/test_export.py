import re

from lab import HOSTILE
from playwright.sync_api import expect


def test_both_readers_find_their_answers_in_an_export(solver, open_page, tmp_path):
    assert solver.archgrid("export", tmp_path / "site", "--data", solver.data).returncode == 0
    page = open_page((tmp_path / "site/index.html").as_uri())
    expect(page.locator("time").first).to_contain_text("UTC")
    assert page.locator(".grid td.failed").evaluate("cell => getComputedStyle(cell).borderRadius") != "0px"
    page.get_by_role("link", name="illegal-memory-access").click()
    page.get_by_role("link", name="Log", exact=True).click()
    expect(page.locator(".log .failed")).to_contain_text("illegal memory access")
    page.get_by_role("link", name="Will it run on mine?").click()
    page.get_by_role("link", name="RTX 50").click()
    expect(page.get_by_label("Answer")).to_contain_text("Probably")


def test_an_export_needs_no_server_and_has_no_dead_link(solver, tmp_path):
    solver.archgrid("export", tmp_path, "--data", solver.data)
    assert (tmp_path / "projects-1-badge.svg").exists()
    for file in tmp_path.glob("*.html"):
        html = file.read_text()
        assert "Content-Security-Policy" in html
        assert not re.search("<form|<script|refresh", html), file
        for target in re.findall(r' (?:href|src)="([^"#]+)', html):
            assert "/" not in target and (tmp_path / target).exists(), (file, target)


def test_an_export_replaces_only_its_own_files(solver, hostile, open_page, tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    refused = solver.archgrid("export", tmp_path, "--data", solver.data)
    assert (refused.returncode, "is not an earlier export" in refused.stderr) == (2, True)

    site = tmp_path / "site"
    solver.archgrid("export", site, "--data", solver.data)
    (site / "CNAME").write_text("mine")
    assert (site / f"cells-{solver.broken_cell}.html").exists()
    assert hostile.archgrid("export", site, "--data", hostile.data).returncode == 0
    assert not (site / f"cells-{solver.broken_cell}.html").exists()
    assert (site / "CNAME").read_text() == "mine"
    expect(open_page((site / "index.html").as_uri()).get_by_role("heading", level=1)).to_have_text(HOSTILE)


def test_a_folder_without_a_database_is_refused(solver, tmp_path):
    refused = solver.archgrid("export", tmp_path / "site", "--data", tmp_path)
    assert (refused.returncode, "holds no archgrid database" in refused.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []
