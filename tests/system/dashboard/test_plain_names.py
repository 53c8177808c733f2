"""What a newcomer reads on the pages of a matrix, a run and a cell."""

import time

from playwright.sync_api import expect
from scripted import WORK_FOLDER, commit_id, passes


def test_each_axis_that_differs_has_a_column_and_a_cell_is_named_by_those(box, open_page):
    axes = {"report": ["castro"], "arch": ["sm_90"], "toolkit": ["12.8", "13"], "precision": ["single", "double"]}
    box.run("solver", "Start", axes)
    page = open_page(box.lab.url)
    expect(page.locator(".grid caption")).to_have_text("All with report castro")
    expect(page.locator(".grid thead th")).to_contain_text(["CUDA", "precision", "sm_90"])
    expect(page.locator(".grid tbody tr").last.locator("th")).to_have_text(["13", "double"])
    assert "CUDA 13 report=castro precision=double" in box.lab.fetch("/projects/1/grid.md")[1]
    page.locator(".grid a").last.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("CUDA 13 on H100, precision double")
    expect(page.locator("main")).to_contain_text("report=castro arch=sm_90 toolkit=13 precision=double")


def test_the_legend_has_the_looks_of_the_cells(box, open_page):
    box.start("solver", "Start", {"arch": ["sm_90"], "size": [1, 2]})
    for is_witnessed in (False, True):
        assignment = box.claim()
        box.finish_build(assignment, "Start")
        box.finish_tests(assignment, passes({}), is_witnessed)
    page = open_page(box.lab.url)
    rungs = page.get_by_label("What a result proves").locator(".badge")
    expect(rungs).to_have_text(["○ built", "◐ rehearsed", "✓ ran", "✓ witnessed"])
    fills = "all => all.map(each => getComputedStyle(each).backgroundColor)"
    assert len(set(rungs.evaluate_all(fills))) == 4
    assert page.locator(".grid tbody td").evaluate_all(fills) == rungs.evaluate_all(fills)[2:]


def test_the_same_failure_is_shown_once_with_a_link_to_its_line(box, open_page):
    def failure(name, line, error):
        return {"name": name, "status": "failed", "message": f"{WORK_FOLDER}/source/src/flux.cu:{line}: {error}"}

    tests = [failure(f"Flux.Case{number}", 10 + number, "out of bounds") for number in range(8)]
    box.run("solver", "Start", {"arch": ["sm_90"]}, lambda _: [*tests, failure("Mesh.Refines", 99, "too coarse")])
    page = open_page(box.lab.url + "/cells/1")
    shown = page.locator("main").inner_text()
    assert (shown.count("out of bounds"), shown.count("too coarse"), "8 tests failed" in shown) == (1, 1, True)
    assert WORK_FOLDER not in page.content()
    expect(page.get_by_role("link", name="src/flux.cu:10")).to_have_attribute(
        "href", f"https://github.com/lab/solver/blob/{commit_id('Start')}/src/flux.cu#L10"
    )
    page.get_by_text("Each of the 8 tests").click()
    expect(page.get_by_role("link", name="src/flux.cu:17")).to_be_visible()


def test_a_run_shows_where_its_time_went(box, open_page):
    box.start("solver", "Start", {"arch": ["sm_90"]})
    time.sleep(0.05)
    assignment = box.claim()
    time.sleep(0.05)
    box.finish_build(assignment, "Start")
    time.sleep(0.05)
    box.finish_tests(assignment, passes({}))

    build, test = box.lab.api("cells/1")["attempts"]
    [host] = box.lab.api("runs/1/times")["hosts"]
    assert host["build"]["total_ms"] == build["finished_at_ms"] - build["started_at_ms"] > 0
    assert host["card"]["total_ms"] == test["finished_at_ms"] - test["started_at_ms"] > 0
    assert host["queue_ms"] == host["end_ms"] - host["build"]["total_ms"] - host["card"]["total_ms"] > 0
    assert host["tests_without_card"] == {"total_ms": 0, "spans": []}
    table = open_page(box.lab.url + "/runs/1").get_by_label("Time on each host")
    expect(table.get_by_role("columnheader")).to_contain_text(["Host", "Queue", "Build", "Card"])
    expect(table.locator("rect")).to_have_count(3)


def test_tests_without_a_card_are_not_counted_as_time_on_one(empty):
    empty.start_agent("box")
    empty.run_cell({"test": "true"})
    [host] = empty.api("runs/1/times")["hosts"]
    assert (len(host["card"]["spans"]), len(host["tests_without_card"]["spans"])) == (0, 1)
