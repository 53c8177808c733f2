"""What did I break?"""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("java_script_enabled", [True, False])
def test_two_clicks_give_the_cause_and_the_commit(solver, open_page, java_script_enabled):
    page = open_page(solver.url, java_script_enabled=java_script_enabled)
    expect(page.locator(".lead")).to_contain_text("Of 11 combinations, 1 fails, 1 is a known failure, 4 ran and passed")
    page.get_by_role("link", name="illegal-memory-access").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("CUDA 13 on Stand-in GPU 89, precision double")
    expect(page.get_by_label("Cause and fix")).to_contain_text("sanitize: memcheck")
    headings = [text.split()[0] for text in page.get_by_role("heading", level=2).all_inner_texts()]
    assert headings == [
        "A",
        "Failed",
        "Files",
        "Work",
        "Asked",
        "Embedded",
        "The",
        "Attempts",
        "Reproduce",
        "Other",
    ]

    page.get_by_role("link", name="History").click()
    last_good, first_bad, between = page.get_by_label("Regression").locator("dd").all_inner_texts()
    assert last_good.startswith(solver.good_commit[:12])
    assert first_bad.startswith(solver.bad_commit[:12])
    assert between == "The driver changed: 580.65.06 → 580.95.05"
    expect(page.locator(".plot rect")).to_have_count(2)


def test_each_state_has_a_word_and_stands_under_the_card_that_it_ran_on(solver, open_page):
    page = open_page(solver.url)
    assert page.locator(".grid thead th:not(.axis)").all_inner_texts()[0] == "sm_89\nRTX 40, L4, L40S"
    assert set(page.locator(".grid b").all_inner_texts()) == {
        "✓ passed, not witnessed",
        "○ built only",
        "✗ failed",
        "△ known failure",
        "– unsupported",
        "· not tested",
    }
    jit_row = page.get_by_role("row").filter(has_text="sm_75")
    assert jit_row.locator("b").all_inner_texts() == ["✓ passed, not witnessed", "· not tested", "· not tested"]
    expect(jit_row).to_contain_text("through JIT")


def test_any_axis_can_be_the_columns_and_the_address_keeps_it(solver, open_page):
    page = open_page(solver.url + "/projects/1?ref=fix", java_script_enabled=False)
    page.get_by_label("Columns").select_option("toolkit")
    page.get_by_role("button", name="Arrange").click()
    shared = open_page(page.url)
    expect(shared.locator(".grid thead th:not(.axis)")).to_have_text(["CUDA 12.8", "CUDA 13"])
    expect(shared.locator(".lead")).to_contain_text("Of 4 combinations")


def test_a_target_is_never_headed_by_cards_that_it_did_not_run_on(solver, open_page):
    page = open_page(solver.url + "/projects/1?columns=arch")
    targets = [f"built for sm_{number}" for number in (89, 120, 75, 70)]
    expect(page.locator(".grid thead th:not(.axis)")).to_have_text(targets)
    for file in ("grid.svg", "grid.md"):
        text = solver.fetch(f"/projects/1/{file}?columns=arch")[1]
        assert "sm_75" in text and "T4" not in text


def test_a_run_says_what_it_broke_or_fixed(solver, open_page):
    page = open_page(solver.url + "/runs/2")
    expect(page.locator(".change.broken")).to_contain_text("Now failing: Flux.Conserves")
    page.goto(solver.url + "/runs/3")
    expect(page.get_by_role("heading", name="Against main")).to_be_visible()
    expect(page.locator(".change.fixed")).to_contain_text("CUDA 13 on Stand-in GPU 89, precision double")


def test_branches_and_runs_compare(solver, open_page):
    page = open_page(solver.url + "/projects/1/compare", java_script_enabled=False)
    page.get_by_label("From").fill("main")
    page.get_by_label("To").fill("fx")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no results for 'fx'")
    page.get_by_label("To").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("1 fixed, 7 removed, 3 the same.")


def test_a_failing_test_comes_first_and_has_its_own_history(solver, open_page):
    page = open_page(solver.url + "/projects/1/tests")
    expect(page.locator("tbody th")).to_have_text(["Flux.Conserves", "Advect.Moves"])
    page.locator("thead a").first.click()
    page.get_by_role("link", name="Advect.Moves").click()
    expect(page.locator(".lead")).to_have_text("No failure is on record.")
    page.go_back()
    page.get_by_role("link", name="Flux.Conserves").click()
    expect(page.get_by_label("Regression")).to_contain_text(solver.bad_commit[:12])


def test_a_log_opens_at_its_first_error_and_can_be_searched(solver, open_page):
    page = open_page(f"{solver.url}/cells/{solver.broken_cell}", java_script_enabled=False)
    page.get_by_role("link", name="Log", exact=True).click()
    expect(page.locator(".log .failed")).to_contain_text("illegal memory access")
    expect(page.locator(".log .failed")).to_be_in_viewport()
    page.get_by_role("searchbox").fill("STEP 777")
    page.keyboard.press("Enter")
    expect(page.locator(".log span")).to_have_text(["step 777"])
    page.locator(".log a").click()
    expect(page.locator(":target span")).to_have_text("step 777")
    expect(page.locator(".log")).to_contain_text("step 778")


def test_hosts_say_what_they_have_and_what_nobody_covers(solver, open_page):
    main = open_page(solver.url + "/hosts").locator("main")
    for text in ("workstation ✓ online", "Stand-in GPU 89, sm_89", "no host has an sm_120 card"):
        expect(main).to_contain_text(text)
