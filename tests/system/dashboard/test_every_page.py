import csv
import io
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from accessibility import violations_on
from lab import HOSTILE
from playwright.sync_api import expect


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_pages_fit_a_phone_and_pass_the_checker(solver, open_page, theme):
    page = open_page(solver.url, color_scheme=theme, viewport={"width": 360, "height": 740})
    for path in solver.pages:
        assert page.goto(solver.url + path).status == 200, path
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert violations_on(page) == [], path


def test_the_checker_finds_faint_text_and_what_the_keyboard_cannot_scroll(solver, open_page):
    page = open_page(solver.url + "/runs/2/tests", viewport={"width": 360, "height": 740})
    page.locator("h1").evaluate("heading => heading.style.color = '#ccc'")
    page.locator(".scroll").evaluate(
        "region => { region.removeAttribute('tabindex'); region.querySelector('thead').remove(); }"
    )
    assert {"color-contrast", "scrollable-region-focusable"} <= {rule for rule, *_ in violations_on(page)}


def test_no_link_is_dead(solver, open_page):
    page = open_page(solver.url)
    links = set()
    for path in solver.pages:
        page.goto(solver.url + path)
        links.update(page.eval_on_selector_all("a[href]:not(.log a)", "all => all.map(a => a.pathname + a.search)"))
    assert len(links) > 50
    assert [link for link in links if solver.fetch(link)[0] != 200] == []


def test_the_keyboard_reaches_a_cell(solver, open_page):
    page = open_page(solver.url)
    page.keyboard.press("Tab")
    expect(page.get_by_text("Skip to the content")).to_be_in_viewport()
    for key in ("Enter", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Asked for")).to_be_visible()


def test_hostile_names_stay_text_in_pages(hostile, open_page):
    page = open_page(hostile.url)
    attempt = hostile.api("cells/3")["attempts"][-1]["id"]
    name = quote(HOSTILE, safe="")
    paths = ["/", "/projects/1/tests", "/projects/1/runs", "/projects/1/compare?from=1&to=2", "/runs/2", "/cells/3"]
    paths += [f"/projects/1/check?card={name}", f"/cells/3/history?test={name}", f"/attempts/{attempt}?search={name}"]
    paths += ["/hosts", f"/projects/1?ref=x{name}", f"/projects/1?columns={name}"]
    for path in paths:
        response = page.goto(hostile.url + path)
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert HOSTILE in page.locator("main").inner_text(), path
        expect(page.locator("main img, [onerror]")).to_have_count(0)


def test_hostile_names_stay_text_in_downloads(hostile):
    for file in ("badge.svg", "grid.svg", "junit.xml"):
        root = ElementTree.fromstring(hostile.fetch(f"/projects/1/{file}")[1])
        assert HOSTILE in "".join(root.itertext())
        assert not [node for node in root.iter() if "img" in node.tag or "onerror" in node.attrib]

    def column(path, name):
        return [row[name] for row in csv.DictReader(io.StringIO(hostile.fetch(path)[1]))]

    assert column("/projects/1/results.csv", "values.mode") == [HOSTILE, "'=1+1"]
    assert column("/cells/3/tests.csv", "name") == [HOSTILE, "'@SUM(A1)"]
    assert "`` mode=" + HOSTILE.replace("|", "\\|") + " ``" in hostile.fetch("/projects/1/grid.md")[1]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("", "solver: 1 failed, 4 passed, 1 known to fail, 4 built only"),
        ("?where.arch=12.0", "arch=sm_120: 4 built only"),
        ("?where.arch=sm_89&where.toolkit=12.8&where.precision=single", "precision=single: passed, not witnessed"),
        ("?where.arch=sm_90", "arch=sm_90: not tested"),
    ],
)
def test_a_badge_counts_only_what_it_names(solver, query, words):
    badge = ElementTree.fromstring(solver.fetch("/projects/1/badge.svg" + query)[1])
    assert badge.findtext("{*}title").endswith(words)


def test_junit_never_shows_a_cell_that_did_not_run_as_passing(solver):
    root = ElementTree.fromstring(solver.fetch("/runs/2/junit.xml")[1])
    assert len(root.findall(".//failure")) == 2
    assert [case[0].tag for case in root.iter("testcase") if "sm_120" in case.get("classname")] == ["skipped"] * 4
