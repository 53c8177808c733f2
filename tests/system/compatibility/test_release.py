"""Holds today's archgrid to what release 0.2 stored and answered. record.py made the folder release-0.2."""

import json
import re
import shutil
import sqlite3
from pathlib import Path

import pytest
from lab import BUILD, ROOT, Lab, make_certificate, wait_for
from record import PLACE
from released import ARTIFACT, CARRIED, PlayedFleet, answers_of, interface_of, part_like

RELEASE = Path(__file__).parent / "release-0.2"
INTERFACE, FACTS = (json.loads((RELEASE / name).read_text()) for name in ("interface.json", "facts.json"))


@pytest.fixture
def upgraded(tmp_path):
    shutil.copytree(RELEASE / "artifacts", tmp_path / "data/artifacts")
    database = sqlite3.connect(tmp_path / "data/archgrid.sqlite")
    database.executescript((RELEASE / "database.sql").read_text())
    with Lab(tmp_path, "--lease-seconds", "600") as lab:
        lab.token = FACTS["token"]
        yield lab
    assert database.execute("PRAGMA foreign_key_check").fetchall() == []


@pytest.mark.parametrize("kind", ["flags", "fields", "action"])
def test_no_released_name_is_gone(kind):
    today = interface_of(BUILD / "archgrid", ROOT)[kind]
    kept = {owner: sorted({*names} & {*today[owner]}) for owner, names in INTERFACE[kind].items() if owner in today}
    assert kept == INTERFACE[kind]


def test_every_released_route_answers(upgraded):
    for method, pattern in INTERFACE["routes"]:
        path = re.sub(r"\{\w+\}", "1", pattern)
        status, text = upgraded.fetch(path, b"" if method == "POST" else None, token="")
        assert status < 500 and status != 405 and "there is nothing at" not in text, f"{method} {pattern}"


def test_the_database_gives_the_same_answers(upgraded):
    recorded = json.loads((RELEASE / "answers.json").read_text())
    # Two corrections: a pass now says that it was not witnessed, and the lab has added its own token.
    matrix = recorded["/api/v1/projects/1/matrix"]
    matrix["sentence"] = matrix["sentence"].replace("RTX 4090", "RTX 4090 (1 not witnessed)")
    answers = answers_of(upgraded, recorded)
    answers["/api/v1/tokens"]["tokens"].pop()
    answers["/api/v1/admin-actions"]["admin_actions"].pop(0)
    for path, answer in recorded.items():
        assert part_like(answers[path], answer) == answer, path


def test_a_waiting_build_goes_to_a_host_that_has_not_refused_it(upgraded):
    refused = {"protocol": 1, "host": "laptop", "agent_id": "laptop", "claim_id": "again"}
    assert upgraded.post("claims", refused) is None
    fleet = PlayedFleet(upgraded)
    work = fleet.claim("workstation")
    assert upgraded.fetch(f"/api/v1/leases/{work['test_lease']}/artifact")[1] == ARTIFACT.decode()
    fleet.test(work, "passed")
    assert upgraded.api("runs/7")["verdict"] == "passed"


def test_new_runs_take_their_places_in_the_old_history(upgraded):
    fleet = PlayedFleet(upgraded)
    upgraded.post("runs/7/cancel", b"")
    rerun = upgraded.post("runs/3/rerun", b"")["id"]
    fleet.do_whole_cells("passed")
    assert [point["cell"]["run_id"] for point in upgraded.api("cells/1/history")["points"]] == [2, rerun, 3, 1]


def test_agents_get_the_same_assignments(empty):
    fleet = PlayedFleet(empty)
    fleet.play()
    recorded = [assignment | {"lease_ms": 60_000} for assignment in FACTS["assignments"]]
    assert part_like(fleet.assignments, recorded) == recorded


def test_a_plan_is_the_same(empty):
    (empty.folder / "carried.yml").write_text(CARRIED)
    plan = json.loads(empty.succeed("plan", empty.folder / "carried.yml", "--json"))
    assert part_like(plan, FACTS["plan"]) == FACTS["plan"]


def test_an_agent_delivers_its_old_spool_with_its_old_credential(upgraded):
    data = shutil.copytree(RELEASE / "agent", upgraded.folder / "agent")
    credential = json.loads((data / "credential.json").read_text())
    credential["server"]["url"] = upgraded.url
    (data / "credential.json").write_text(json.dumps(credential))
    upgraded.start("agent", "--data", data, "--work-root", upgraded.folder / "work")
    wait_for(lambda: upgraded.api("runs/10")["verdict"])
    cell = upgraded.cell(upgraded.api("runs/10")["cells"][0]["id"])
    assert (cell["state"], cell["host"], len(cell["attempts"])) == ("passed", "desk", 2)
    assert "the last line" in cell["log"]


def test_a_job_that_waited_in_slurms_queue_still_builds(empty):
    job = shutil.copytree(RELEASE / "slurm-job", empty.folder / "job")
    for file in job.iterdir():
        file.write_text(file.read_text().replace(str(PLACE), str(empty.folder)))
    source = Path(json.loads((job / "order.json").read_text())["step_folder"])
    source.mkdir(parents=True)
    empty.succeed("node-job", job)
    assert json.loads((job / "result.json").read_text())["report"]["outcome"]["state"] == "built"
    assert (source / "built").exists()


def test_a_bundle_runs_and_its_report_is_taken(empty):
    run = empty.succeed("run", RELEASE / "tests.bundle", "--yes", "--json", "--report", empty.folder / "new.json")
    assert json.loads(run)["verdict"] == "passed"
    uploaded = json.loads(empty.succeed("upload", RELEASE / "report.json", "--server", empty.url, "--json"))
    assert (uploaded["verdict"], uploaded["provenance"]["trust"]) == ("passed", "contributed")


def test_the_packaged_configs_still_mean_the_same(empty):
    for name in ("server.yml", "agent.yml"):
        (empty.folder / name).write_text((RELEASE / name).read_text().replace("/var/lib", str(empty.folder)))
    make_certificate(empty.folder / "archgrid-server/tls", "localhost")
    server = empty.start("server", "--config", empty.folder / "server.yml", "--listen", "127.0.0.1:0")
    server.await_text("listening on https://")
    doctor = empty.archgrid("doctor", "--config", empty.folder / "agent.yml", "--json")
    assert json.loads(doctor.stdout)["agent"]["isolation"] == "on"
