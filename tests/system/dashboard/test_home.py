"""The home page of a server with several projects."""

import pytest
from accessibility import violations_on
from playwright.sync_api import expect
from scripted import fails, passes

AXES = {"arch": ["sm_90", "sm_120"], "toolkit": ["12.8", "13"]}


def fails_with_13(values):
    return fails(values) if values["toolkit"] == "13" else passes(values)


@pytest.fixture
def lab(box):
    box.run("alpha", "Start", AXES)
    box.run("omega", "Start", AXES)
    box.run("omega", "Fuse the kernels", AXES, fails_with_13)
    return box.lab


def test_a_failing_project_comes_first_with_its_grid_and_its_runs(lab, open_page):
    page = open_page(lab.url)
    expect(page.get_by_role("heading", level=2)).to_have_text(["Needs attention", "Other projects"])
    expect(page.get_by_role("heading", level=3)).to_have_text(["omega ✗ failing", "alpha ✓ passing"])
    expect(page.get_by_label("Matrix of omega").get_by_role("row")).to_have_text(
        ["sm_90 ✓ ✗ H100", "sm_120 ○ ○ RTX 50"]
    )
    expect(page.get_by_label("Latest runs of omega").get_by_role("link")).to_have_text(["✓", "✗"])


def test_one_click_gives_the_cause_and_two_give_the_answer_for_a_card(lab, open_page):
    page = open_page(lab.url, java_script_enabled=False)
    page.get_by_role("link", name="A kernel made an illegal memory access").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("CUDA 13 on H100")
    expect(page.get_by_label("Cause and fix")).to_contain_text("illegal-memory-access")

    page.goto(lab.url)
    page.get_by_role("link", name="Will it run on mine?").last.click()
    page.get_by_role("link", name="RTX 50").click()
    expect(page.get_by_label("Answer")).to_contain_text("Probably")


def test_a_failing_project_is_on_the_first_page_however_many_there_are(lab, open_page):
    page = open_page(lab.url + "/?limit=1")
    expect(page.get_by_role("heading", level=3)).to_have_text(["omega ✗ failing"])


def test_a_small_grid_leaves_out_passes_before_failures(box, open_page):
    box.run("alpha", "Start", AXES)
    axes = {"arch": ["sm_90"], "size": list(range(12))}
    box.run("wide", "Start", axes, lambda values: fails(values) if values["size"] == "11" else passes(values))
    page = open_page(box.lab.url)
    expect(page.get_by_label("Matrix of wide").get_by_role("link")).to_have_text(["✓"] * 7 + ["✗"])
    expect(page.locator("main")).to_contain_text("The matrix has 4 more cells.")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_fits_a_phone_and_passes_the_checker(box, lab, open_page, theme):
    box.run("omega", "Try one toolkit", AXES, only=["toolkit=12.8"])
    page = open_page(lab.url, color_scheme=theme, viewport={"width": 360, "height": 740})
    for path in ("/", "/projects/2", "/projects/1/check?card=H100"):
        page.goto(lab.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert violations_on(page) == [], path
