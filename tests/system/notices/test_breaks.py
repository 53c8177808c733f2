"""When a branch is news, and when it is not."""

from xml.etree import ElementTree

from lab import HOSTILE, wait_for

MATRIX = {
    "matrix": {"size": [1, 2]},
    "build": "test ! -e typo",
    "test": [{"name": name, "run": f"test ! -e {name}-$MATRIX_SIZE"} for name in ("energy", "forces")],
}
ATOM = "{http://www.w3.org/2005/Atom}"


def run_changes(lab, *changes, **options):
    for number, files in enumerate(changes):
        lab.change(f"Change {number}", files, **options)
        lab.trigger("project")
    lab.await_review()


def start(lab, matrix=MATRIX):
    lab.follow()
    lab.start_agent("box")
    lab.change("Start", {"archgrid.yml": matrix})
    lab.trigger("project")


def test_only_new_failures_and_their_end_are_told(history):
    start(history)
    broken, same, worse, better, unbuilt = {"energy-2": ""}, {}, {"forces-2": ""}, {"forces-2": None}, {"typo": ""}
    run_changes(history, broken, same, worse, better, unbuilt, {"typo": None, "energy-2": None}, {})
    assert [notice["title"].removeprefix("project on main is ") for notice in history.notices(4)] == [
        "broken in 1 of 2 cells",
        "broken in 1 of 2 cells",
        "broken in 2 of 2 cells",
        "mended",
    ]
    first = history.notices()[0]
    assert "exactly when size=2" in first["body"]
    assert "Change 0 (Ada Example)" in first["body"]
    assert history.fetch(first["url"].removeprefix(history.url))[0] == 200


def test_a_break_is_mended_with_its_last_cell_even_beside_an_older_one(history):
    start(history, MATRIX | {"matrix": {"size": [1, 2, 3]}})
    run_changes(history, {"energy-1": ""}, {"energy-2": "", "energy-3": ""}, {"energy-2": None}, {"energy-3": None})
    assert [notice["kind"] for notice in history.notices(3)] == ["broken", "broken", "mended"]
    assert history.notices()[2]["title"].endswith("partly mended")
    run_changes(history, {"archgrid.yml": MATRIX | {"matrix": {"size": [2, 3]}}})
    assert "size=1 has left the matrix" in history.notices(4)[3]["body"]


def test_pull_requests_known_failures_and_reruns_of_old_commits_are_no_news(history):
    start(history)
    history.change("Break it", {"energy-1": ""})
    history.trigger("project", "--pull-request", "7")
    old = history.trigger("project")["id"]
    expect = {"expect": [{"where": {"size": 2}, "reason": "known"}]}
    run_changes(history, {"energy-1": None, "energy-2": "", "archgrid.yml": MATRIX | expect})
    assert history.archgrid("rerun", str(old), "--server", history.url).returncode == 1
    history.await_review()
    assert [notice["kind"] for notice in history.notices(2)] == ["broken", "mended"]


def test_a_break_that_awaits_its_bisection_is_told_before_its_mend(history):
    history.follow(url="https://example.test/solver", bisect="on")
    for state in ("built", "build-failed", "built"):
        history.queue()
        history.post(f"leases/{history.claim()['build_lease']}/report", {"outcome": {"state": state}})
        history.await_review()
        if state == "build-failed":
            assert history.notices() == []
    assert [notice["kind"] for notice in history.notices(2)] == ["broken", "mended"]


def test_notices_outlast_an_outage_and_a_restart_and_keep_their_order(history):
    history.receiver.status = 503
    start(history)
    run_changes(history, {"energy-1": ""}, {"energy-1": None})
    wait_for(lambda: history.receiver.refusals)
    wait_for(lambda: "archgrid_notice_outbox 2" in history.fetch("/metrics")[1])
    log = history.server.log
    history.restart_server(*history.options)
    history.receiver.status = 200
    assert [notice["kind"] for notice in history.notices(2)] == ["broken", "mended"]
    stored = b"".join(file.read_bytes() for file in history.data.glob("archgrid.sqlite*"))
    assert b"secret-path" not in stored + log.read_bytes() + history.fetch("/api/v1/deliveries")[1].encode()


def test_the_feed_has_text_and_is_as_private_as_its_project(history):
    start(history, MATRIX | {"name": HOSTILE})
    run_changes(history, {"energy-1": ""}, {"energy-1": None})
    feed = ElementTree.fromstring(history.fetch("/projects/1/feed.atom", token="")[1])
    entries = feed.findall(f"{ATOM}entry")
    assert [entry.findtext(f"{ATOM}title") for entry in entries] == [
        f"{HOSTILE} on main is mended",
        f"{HOSTILE} on main is broken in 1 of 2 cells",
    ]
    assert all(each.findtext(ATOM + name) for each in (feed, *entries) for name in ("id", "title", "updated"))
    history.post("projects/1/privacy", {"is_private": True})
    assert history.fetch("/projects/1/feed.atom", token="")[0] == 404
    assert history.fetch("/projects/1/feed.atom", token=history.new_token("read"))[0] == 200


def test_another_repository_and_a_matrix_file_cannot_reach_the_addresses(history):
    start(history)
    history.commit("other", {"archgrid.yml": "{gpus: 0, test: 'false'}"})
    assert history.trigger("other")["verdict"] == "failed"
    history.await_review()
    assert history.notices() == []
    history.change("Notify me", {"archgrid.yml": MATRIX | {"notify": ["mailto:me@example.test"]}})
    assert history.archgrid("plan", cwd=history.folder / "project").returncode == 2
