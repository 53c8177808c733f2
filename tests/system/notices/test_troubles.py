"""What keeps runs from happening is told, and shown, until it ends."""

from lab import wait_for

MATRIX = {"test": "true"}


def kinds(lab, count):
    return [notice["kind"] for notice in lab.notices(count)]


def troubles(lab):
    return [trouble["kind"] for trouble in lab.api("troubles")["troubles"]]


def test_a_typo_that_stops_the_nightly_is_told_once_and_ends_the_green(history, open_page):
    history.start_agent("box")
    history.change("Start", {"archgrid.yml": MATRIX})
    history.trigger("project")
    history.change("Mistype", {"archgrid.yml": {"tset": "true"}})
    history.follow(schedule="every 1s")
    history.server.await_text(r"(?s)(cannot run.*){3}")
    [notice] = history.notices(1)
    assert notice["kind"] == "bad-matrix"
    assert notice["body"].startswith("archgrid.yml:1: ")
    assert "did you mean 'test'" in notice["body"]
    for path in ("/", "/projects/1"):
        assert "did you mean 'test'" in open_page(history.url + path).get_by_role("status").first.inner_text()
    assert history.badge("/projects/1")[0] == "amber"

    history.change("Mend", {"archgrid.yml": MATRIX})
    assert kinds(history, 2) == ["bad-matrix", "recovered"]
    assert troubles(history) == []
    assert history.badge("/projects/1")[0] == "green"


def test_a_repository_that_cannot_be_read_is_shown_only_to_those_who_may_know_of_it(history):
    history.follow("--private-projects", schedule="every 1s")
    assert kinds(history, 1) == ["not-started"]
    assert "cannot start" in history.fetch("/")[1]
    for token in ("", history.new_token("read", "--project", "example.test/other")):
        for path in ("/", "/api/v1/troubles"):
            assert str(history.folder) not in history.fetch(path, token=token)[1]
    history.restart_server()
    assert troubles(history) == []


def test_a_scheduled_run_that_no_host_can_take_is_told_once(history):
    history.change("Start", {"archgrid.yml": MATRIX | {"needs": "infiniband"}})
    history.start_agent("box")
    history.follow(schedule="every 1s")
    wait_for(lambda: len(history.api("runs")["runs"]) >= 3)
    [notice] = history.notices(1)
    assert notice["kind"] == "not-finished"
    assert "infiniband" in notice["body"]
    history.start_agent("node", "--label", "infiniband")
    assert kinds(history, 2) == ["not-finished", "recovered"]


def test_a_host_or_card_that_drops_out_is_told_and_a_restart_or_a_pause_is_not(history):
    history.follow("--lease-seconds", "2")
    agent = history.start_agent("box")
    spare = history.start_other_host("spare")
    history.post("host-states", {"name": "spare", "state": "paused"})
    for process in (spare, agent):
        process.kill()
    assert [notice["title"] for notice in history.notices(1)] == ["The host box is offline"]
    history.restart_server(*history.options)
    assert "The host box is offline" in history.fetch("/", token="")[1]
    history.set_cards(0)
    history.start_again(agent)
    assert sorted(kinds(history, 3)) == ["dropped-out", "dropped-out", "recovered"]
    [trouble] = history.api("troubles")["troubles"]
    assert trouble["title"].endswith("of box is missing")
    history.post("retirements", {"name": history.card})
    wait_for(lambda: troubles(history) == [])
    assert len(history.notices()) == 3
