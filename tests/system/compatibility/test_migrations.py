"""release-0.1/ has a database that release made, as SQL, and the answers that its server gave from it."""

import json
import sqlite3
from pathlib import Path

from lab import Lab
from released import part_like

FIXTURE = Path(__file__).parent / "release-0.1"


def test_a_database_of_release_0_1_opens_whole_and_its_agent_goes_on(tmp_path):
    (tmp_path / "data").mkdir()
    sqlite3.connect(tmp_path / "data/archgrid.sqlite").executescript((FIXTURE / "database.sql").read_text())
    recorded = json.loads((FIXTURE / "recorded.json").read_text())
    matrix = recorded["answers"]["projects/1/matrix"]
    matrix["sentence"] = matrix["sentence"].replace("on H100", "on H100 (1 not witnessed)")
    with Lab(tmp_path) as lab:
        for path, answer in recorded["answers"].items():
            status, text = lab.fetch("/api/v1/" + path, token="")
            assert (status, text if isinstance(answer, str) else part_like(json.loads(text), answer)) == (200, answer)
        lab.post(f"leases/{recorded['open_lease']}/report", {"outcome": {"state": "build-failed"}}, recorded["token"])
        assert lab.api("runs/2")["cells"][0]["state"] == "build-failed"
        assert lab.claim("box", recorded["token"])["run_id"] == 2
        lab.post("hosts", {"protocol": 1, "host": "box", "agent_id": "box", "release": "0.1.0"}, recorded["token"])
        assert "upgrade the agent" in lab.fetch("/hosts")[1]


def test_matrix_files_that_shared_a_project_in_release_0_2_get_one_each(tmp_path):
    """Two files of `shared` ran on one commit, the file of `renamed` was moved, and `single` has only one."""
    (tmp_path / "data").mkdir()
    database = sqlite3.connect(tmp_path / "data/archgrid.sqlite")
    database.executescript((FIXTURE.with_name("shared-projects-0.2.sql")).read_text())
    with Lab(tmp_path) as lab:
        projects = {project["id"]: project for project in lab.api("projects")["projects"]}
        assert {number: (each["matrix_path"], each["is_private"]) for number, each in projects.items()} == {
            1: ("archgrid.yml", True),
            2: ("ci/gpu.yml", False),
            3: ("nightly.yml", False),
            4: ("nightly.yml", True),
        }
        assert [lab.api(f"runs/{number}")["project"]["id"] for number in range(1, 6)] == [4, 1, 2, 2, 3]
        assert [lab.badge(f"/projects/{number}")[0] for number in range(1, 5)] == ["blue", "blue", "red", "red"]
        assert [lab.queue(repository)["project"]["id"] for repository in ("shared", "single")] == [1, 5]
    assert database.execute("PRAGMA foreign_key_check").fetchall() == []
