"""docs/tutorial-local.md, with and without a GPU."""

import re

from lab import ROOT
from machine import press_ctrl_c
from playwright.sync_api import expect
from tutorial import NOT_RUN, words
from witness_lab import build_stand_ins


def plan_example(page, terminal):
    """Returns the cells' architectures."""
    assert f"Wrote {page.says('archgrid.yml')}" in terminal.run(page.commands("archgrid init"))
    return re.findall(r"^sm_\w+", terminal.run(page.commands("archgrid plan")), re.MULTILINE)


def check_mistake(page, terminal):
    output = terminal.run(page.commands("89-real"), exit_code=1)
    page.check_quote("wrong-binary", output)
    assert f"cause: arch-not-in-binary\n  {page.says('fix:')} " in output


def test_without_a_gpu_it_builds_finds_the_mistake_and_ends_at_the_dashboard(workstation, tarball, open_page):
    page = workstation.install(tarball)
    terminal = workstation.open_terminal()
    assert plan_example(page, terminal) == [page.says("sm_89"), page.says("sm_120")]
    page.check_quote("built", terminal.run(page.commands("archgrid run")))
    check_mistake(page, terminal)

    serving = terminal.start(page.commands("--serve"))
    dashboard = open_page(serving.await_text(r"(http://\S+) until Ctrl-C")[1])
    expect(dashboard.locator("main table a[href*='/cells/']", has_text="built")).to_have_count(2)
    dashboard.get_by_role("link", name=page.says("Runs"), exact=True).click()
    expect(dashboard.locator("main li:has(a[href*='/runs/'])")).to_contain_text(["built", "failed", "built"])
    dashboard.get_by_role("link", name="Run 2").click()
    dashboard.locator(".grid td.failed a").click()
    expect(dashboard.get_by_label("Files")).to_contain_text("CMake")
    expect(dashboard.get_by_label("Files").locator("pre")).to_have_count(0)
    assert press_ctrl_c(serving) == 0
    page.check_finished()


def test_with_a_gpu_one_cell_is_witnessed_and_the_others_are_rehearsed(workstation, tarball, tmp_path):
    build_stand_ins(tmp_path, "h100")
    workstation.add_h100(tmp_path)
    page = workstation.install(tarball)
    terminal = workstation.open_terminal()
    assert plan_example(page, terminal) == ["sm_90", "sm_89", "sm_120"]

    output = terminal.run(page.commands("archgrid run"))
    [row] = re.findall(r"^toolkit=13.0 +(.*)", output, re.MULTILINE)
    states = sorted(re.split("  +", row))
    assert [state.split(" on ")[0] for state in states] == [page.says("built, rehearsed")] * 2 + [
        page.says("passed 1 test")
    ], output
    assert f"arch=sm_90 toolkit=13.0: {page.says('ran 1 of its 1 kernel on this card')}" in output


def test_the_example_of_the_readme_builds(workstation, tarball):
    workstation.install(tarball)
    commands = "cd ~/.local/share/doc/archgrid/examples/shared-memory\n"
    commands += "archgrid run --only toolkit=13 --only tile_kib=64"
    assert "3 only built" in workstation.open_terminal().run(commands)


def test_each_tutorial_is_followed_and_each_block_that_is_left_out_exists():
    pages = {file.name: words(file.read_text()) for file in ROOT.glob("docs/tutorial-*.md")}
    assert set(pages) == {"tutorial-local.md", "tutorial-host.md", "tutorial-pull-requests.md"}
    assert [block for block in NOT_RUN if words(block) not in " ".join(pages.values())] == []
