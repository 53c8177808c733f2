"""Records what a release stores and answers, for test_release.py. Run it once for each release, after scripts/test:

PYTHONPATH=tests/system build/python/bin/python tests/system/compatibility/record.py CHECKOUT_OF_RELEASE NEW_FOLDER

The checkout must have been built.
"""

import json
import re
import shutil
import sqlite3
import sys
from pathlib import Path

from lab import Lab, wait_for
from released import CARRIED, PlayedFleet, answers_of, interface_of

PLACE = Path("/tmp/archgrid-recording")
API_PATHS = """projects runs hosts fleet tokens admin-actions identity projects/1/matrix projects/1/tests
    projects/1/compare?from=1&to=2 projects/1/check?card=sm_120 projects/3/matrix runs/1 runs/2 runs/3 runs/4 runs/5
    runs/6 runs/7 runs/8 runs/2/tests runs/2/changes runs/4/changes cells/3 cells/13 cells/14 cells/3/history
    cells/7/history cells/9/history cells/3/tests attempts/2/log attempts/2/lines"""
PATHS = [f"/api/v1/{path}" for path in API_PATHS.split()] + ["/runs/2/results.csv", "/runs/2/junit.xml"]


def save_json(file, value):
    """One line for each entry."""
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(entry)}" for key, entry in value.items())
    file.write_text(f"{{\n{lines}\n}}\n")


def record_bundle(lab, out):
    matrix = {"gpus": 0, "build": "echo 42 > answer", "test": "grep -x 42 answer", "carry": ["answer"]}
    lab.commit("bundled", {"archgrid.yml": json.dumps(matrix)})
    lab.succeed("pack", PLACE / "bundled/archgrid.yml", "--data", PLACE / "local", "--out", out / "tests.bundle")
    lab.succeed("run", out / "tests.bundle", "--yes", "--report", out / "report.json")
    lab.succeed("upload", out / "report.json", "--server", lab.url)


def start_joined_agent(lab, name, *options, **settings):
    data = PLACE / name
    lab.succeed("join", lab.invite(), "--server", lab.url, "--name", name, "--data", data)
    options += ("--data", data, "--work-root", PLACE / "work", "--allow-repo", f"file://{PLACE}/{name}-project")
    lab.await_host(name, agent := lab.start("agent", *options, **settings))
    return agent


def record_slurm_job(lab, out):
    """A build that is in Slurm's queue as archgrid is upgraded."""
    (PLACE / "bin").mkdir()
    for command, script in (("sbatch", f"touch {PLACE}/submitted; sleep 600"), ("squeue", "")):
        (PLACE / "bin" / command).write_text(f"#!/bin/sh\n{script}\n")
        (PLACE / "bin" / command).chmod(0o755)
    (PLACE / "slurm.yml").write_text("partition: short\n")
    launcher = ("env", f"PATH={PLACE}/bin:/usr/bin:/bin")
    agent = start_joined_agent(lab, "cluster", "--slurm", PLACE / "slurm.yml", launcher=launcher)
    lab.commit("cluster-project", {"archgrid.yml": "{gpus: 0, build: touch built, test: test -e built}"})
    lab.trigger("cluster-project", "--no-wait")
    wait_for((PLACE / "submitted").exists)
    agent.kill()
    [job] = PLACE.glob("cluster/spool/*/build-*")
    shutil.copytree(job, out / "slurm-job", ignore=shutil.ignore_patterns("job.sh"))


def record_spool(lab, out):
    """A result that the agent could not deliver. The server is gone afterwards."""
    agent = start_joined_agent(lab, "desk")
    test = f"touch {PLACE}/started; until [ -e {PLACE}/go ]; do sleep 0.1; done; echo the last line"
    lab.commit("desk-project", {"archgrid.yml": json.dumps({"gpus": 0, "test": test})})
    lab.trigger("desk-project", "--no-wait")
    wait_for(lambda: lab.api("runs/10")["cells"][0]["state"] == "testing" and (PLACE / "started").exists())
    answers = answers_of(lab, PATHS)
    lab.server.kill()
    (PLACE / "go").touch()
    wait_for(lambda: list(PLACE.glob("desk/spool/*/test.json")))
    agent.kill()
    shutil.copytree(PLACE / "desk", out / "agent", ignore=shutil.ignore_patterns("repositories", "cache", "*.lock"))
    return answers


def record_data_folder(lab, out):
    database = sqlite3.connect(lab.data / "archgrid.sqlite")
    [version] = database.execute("PRAGMA user_version").fetchone()
    (out / "database.sql").write_text("\n".join([*database.iterdump(), f"PRAGMA user_version = {version};\n"]))
    shutil.copytree(lab.data / "artifacts", out / "artifacts")


def record(checkout, out):
    program = checkout / "build/archgrid"
    out.mkdir()
    PLACE.mkdir()
    interface = interface_of(program, checkout)
    routes = re.findall(r'\{"(GET|POST)",\s+"(\S+)"', next(checkout.glob("server/**/routes.cpp")).read_text())
    save_json(out / "interface.json", interface | {"routes": routes})
    for config in ("agent.yml", "server.yml"):
        shutil.copy(checkout / "packaging" / config, out)
    with Lab(PLACE, "--lease-seconds", "600", program=program) as lab:
        lab.environment |= {"ARCHGRID_TOOLKITS": "", "LD_LIBRARY_PATH": ""}
        (PLACE / "carried.yml").write_text(CARRIED)
        plan = json.loads(lab.succeed("plan", PLACE / "carried.yml", "--json"))
        fleet = PlayedFleet(lab)
        fleet.play()
        record_bundle(lab, out)
        record_slurm_job(lab, out)
        save_json(out / "answers.json", record_spool(lab, out))
        save_json(out / "facts.json", {"token": lab.token, "plan": plan, "assignments": fleet.assignments})
        record_data_folder(lab, out)
    shutil.rmtree(PLACE)


if __name__ == "__main__":
    record(*(Path(argument).resolve() for argument in sys.argv[1:]))
