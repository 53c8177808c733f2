import re
import sqlite3

from lab import wait_for


def test_old_runs_and_logs_go_but_for_tags_and_latest_results(empty):
    def run(size, days_ago, **provenance):
        run_id = empty.queue(matrix=f"{{gpus: 0, matrix: {{size: [{size}]}}, build: make}}", **provenance)["id"]
        empty.build()
        with sqlite3.connect(empty.data / "archgrid.sqlite") as database:
            for table in ("runs", "attempts"):
                age = "finished_at_ms = finished_at_ms - ?"
                database.execute(f"UPDATE {table} SET {age} WHERE id = ?", (days_ago * 86_400_000, run_id))
        return run_id

    def fate(run_id):
        if empty.fetch(f"/runs/{run_id}")[0] == 404:
            return "removed"
        return "whole" if empty.cell(run_id)["log"] == "compiled" else empty.cell(run_id)["log"]

    note = "[archgrid] this log was removed because of its age\n"
    fates = {
        run(1, 400): "removed",
        run(1, 400, pull_request=1): "removed",
        run(1, 400, ref="refs/tags/v1"): "whole",
        run(1, 400, ref="refs/tags/v1"): "whole",
        run(1, 400, ref="refs/heads/old"): "whole",
        run(2, 400): "whole",
        run(2, 400, pull_request=2): "whole",
        run(1, 40): note,
        run(1, 1): "whole",
        run(1, 0): "whole",
    }
    grid = empty.api("projects/1/matrix")
    empty.restart_server("--keep-logs-days", "30", "--keep-runs-days", "365")
    wait_for(lambda: fate(8) == note)
    assert {run_id: fate(run_id) for run_id in fates} == fates
    assert empty.api("projects/1/matrix") == grid
    assert [empty.fetch(path)[0] for path in ("/", "/hosts", "/runs/8", "/cells/10/history")] == [200] * 4


def test_metrics_follow_the_fleet(empty):
    empty.queue()
    empty.build()
    empty.queue(matrix="{gpus: 0, matrix: {size: [1, 2, 3]}, build: make}")
    empty.claim()
    empty.fetch("/api/v1/identity", token="wrong")
    text = empty.fetch("/metrics", token="")[1]
    assert all(re.fullmatch(r'# (HELP|TYPE) \w+ .+|\w+(\{\w+="[^"]+"\})? \d+', line) for line in text.splitlines())
    wanted = ['cells{state="queued"} 2', 'cells{state="building"} 1', 'cells{state="testing"} 0']
    wanted += ['runs{verdict="built"} 1', 'hosts{state="active"} 1', "failed_logins_total 1"]
    assert {f"archgrid_{line}" for line in wanted} <= set(text.splitlines())
