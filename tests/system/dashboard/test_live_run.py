import json

from playwright.sync_api import expect


def test_run_hosts_and_log_follow_a_run_without_reloading(empty, open_page):
    def until(gate):
        return f"until [ -e {empty.folder}/{gate} ]; do sleep 0.1; done"

    steps = f"seq 700; {until('first')}; echo halfway; {until('second')}"
    empty.commit("slow", {"archgrid.yml": json.dumps({"matrix": {"size": ["small", "large"]}, "test": steps})})
    empty.trigger("slow", "--no-wait")
    run = open_page(empty.url + "/runs/1")
    run.evaluate("window.wasNeverReloaded = true")
    expect(run.locator("summary")).to_contain_text("2 cells: waiting for an agent")
    run.get_by_label("Rows").select_option("gpu")
    run.locator(".grid a").first.focus()

    empty.start_agent("workstation")
    expect(run.locator(".grid b")).to_have_text(["… testing", "… queued"])
    expect(run.locator(".grid a").first).to_be_focused()
    hosts = open_page(empty.url + "/hosts")
    expect(hosts.locator("main")).to_contain_text("workstation: the test of size small")
    expect(hosts.locator("main")).to_contain_text("Run 1: 1 like size large")

    log = open_page(empty.url + "/cells/1")
    log.get_by_role("link", name="Log of the test").click()
    expect(log.locator(".log span").last).to_have_text("700")
    (empty.folder / "first").touch()
    expect(log.locator(".log span", has_text="halfway").last).to_be_in_viewport()

    (empty.folder / "second").touch()
    expect(run.locator(".lead")).to_contain_text("2 ran and passed")
    expect(run.locator("main[data-live]")).to_have_count(0)
    expect(run.get_by_label("Rows")).to_have_value("gpu")
    assert run.evaluate("window.wasNeverReloaded")
    expect(hosts.locator("main")).to_contain_text("Nothing is running.")


def test_a_live_page_says_when_the_server_is_gone(empty, open_page):
    page = open_page(empty.url + "/hosts")
    empty.processes[0].kill()
    expect(page.get_by_role("status")).to_contain_text("may be out of date")
