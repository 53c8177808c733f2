"""A branch's matrix holds results of several commits, and must not draw conclusions across them."""

from playwright.sync_api import expect
from scripted import commit_id, fails, passes

AXES = {"arch": ["sm_90"], "toolkit": ["12.8", "13"]}


def matrix_of(box):
    return box.lab.api("projects/1/matrix")


def test_each_result_has_its_commit_and_an_older_one_is_marked(box, open_page):
    box.run("solver", "Start", AXES)
    box.run("solver", "Fuse the kernels", AXES, only=["toolkit=13"])
    old, new = commit_id("Start"), commit_id("Fuse the kernels")
    matrix = matrix_of(box)
    assert matrix["digest"] == new
    assert [(entry["digest"], entry["is_behind"]) for entry in matrix["entries"]] == [(old, True), (new, False)]

    page = open_page(box.lab.url)
    expect(page.locator(".grid tbody td")).to_contain_text([f"behind: {old[:7]}", new[:7]])
    expect(page.locator(".grid .behind")).to_have_count(1)
    expect(page.locator("main")).to_contain_text(f"commit {new[:12]} “Fuse the kernels”. 1 result is behind it")
    expect(page.get_by_role("link", name=new[:12]).first).to_have_attribute(
        "href", f"https://github.com/lab/solver/commit/{new}"
    )
    page.get_by_role("link", name="Tests", exact=True).click()
    expect(page.locator("thead small")).to_have_text([f"behind: {old[:7]}", new[:7]])
    for file in ("grid.md", "grid.svg"):
        assert box.lab.fetch(f"/projects/1/{file}")[1].count("at an older commit") == 1


def test_no_axis_is_blamed_for_what_a_commit_may_have_done(box):
    box.run("solver", "Start", AXES)
    box.run("solver", "Break it", AXES, fails, only=["toolkit=13"])
    assert matrix_of(box)["guilty_axes"] == []
    assert "exactly when" not in box.lab.fetch("/")[1]

    box.run("solver", "Break it", AXES, passes, only=["toolkit=12.8"])
    assert [axis["conditions"] for axis in matrix_of(box)["guilty_axes"]] == [["toolkit=13"]]


def test_a_combination_that_leaves_the_file_leaves_the_grid_and_the_badge(box):
    box.run("solver", "Start", AXES, lambda values: fails(values) if values["toolkit"] == "12.8" else passes(values))
    assert box.lab.badge("/projects/1")[0] == "red"
    box.run("solver", "Drop CUDA 12", AXES | {"toolkit": ["13"]})
    assert [entry["cell"]["values"]["toolkit"] for entry in matrix_of(box)["entries"]] == ["13"]
    assert box.lab.badge("/projects/1")[0] == "green"


def test_a_combination_that_a_run_of_a_changed_file_only_leaves_out_stays(box):
    box.run("solver", "Start", AXES, fails)
    box.run("solver", "Add a card", AXES | {"arch": ["sm_90", "sm_120"]}, only=["toolkit=13"])
    assert len(matrix_of(box)["entries"]) == 3
    assert box.lab.badge("/projects/1")[0] == "red"


def test_a_yes_rests_on_one_commit_and_says_what_was_not_tested(box, open_page):
    box.run("solver", "Start", AXES)
    skips_one = [*passes({}), {"name": "Solver.Large", "status": "skipped"}]
    box.run("solver", "Fuse the kernels", AXES, lambda _: skips_one, only=["toolkit=13"])
    answer = box.lab.api("projects/1/check?card=H200")
    assert (answer["answer"], len(answer["findings"])) == ("yes", 1)
    assert answer["not_tested"] == [
        "Other combinations of the matrix: CUDA 12.8",
        "The H200 itself: the tests ran on the H100, which is also an sm_90 card",
        "Toolkits other than CUDA 13.0",
        "Drivers other than 580.65.06",
        "1 skipped test",
        "1 kernel that no test launched",
    ]
    page = open_page(box.lab.url + "/projects/1/check?card=H200")
    expect(page.get_by_label("Answer").get_by_role("listitem")).to_contain_text(answer["not_tested"])


def test_a_yes_from_an_older_commit_says_so(box):
    axes = {"arch": ["sm_90", "sm_120"]}
    box.run("solver", "Start", axes)
    box.run("solver", "Fuse the kernels", axes, only=["arch=sm_120"])
    [gap, *_] = box.lab.api("projects/1/check?card=H100")["not_tested"]
    old, new = commit_id("Start"), commit_id("Fuse the kernels")
    assert gap == f"The latest commit, {new[:7]}: these passes are from {old[:7]}"
