"""An agent on a login node, which has no card, with a real Slurm. Jobs see the stand-in driver."""

import json
import os
import shutil
import signal
import time
from pathlib import Path

import pytest
from lab import BUILD, pinned_toolkits, wait_for
from rig import Rig, has_died
from witness.witness_lab import SOURCES, build_program, build_stand_ins


class Cluster(Rig):
    def write_site(self, **keys):
        setup = [f"export LD_LIBRARY_PATH={BUILD}/stand_in_driver STAND_IN_DRIVER_FILE={self.folder}/node"]
        setup += [f"export STAND_IN_HIDES_PROCESSES={self.environment['STAND_IN_HIDES_PROCESSES']}"]
        site = {"setup": setup, "poll": "1s", "time": "10m", "build": {"partition": "cpu", "cores": 3}}
        site |= {"cards": [{"gpu": "sm_89", "partition": "gpu", "type": "l40s", "per-node": 2}]} | keys
        (self.folder / "slurm.yml").write_text(json.dumps(site))
        return self.folder / "slurm.yml"

    def start_login_agent(self, *options, **keys):
        return self.start_agent("login", "--slurm", self.write_site(**keys), *options)

    def jobs(self, fields="%i"):
        return self.slurm("squeue", "--noheader", f"--format={fields}").split()

    def fail_node(self):
        self.slurm("scontrol", "update", "nodename=node1", "state=down", "reason=test")
        self.slurm("scontrol", "update", "nodename=node1", "state=resume")


@pytest.fixture
def cluster(tmp_path, slurm):
    with Cluster(tmp_path, "--lease-seconds", "20") as lab:
        lab.slurm = slurm
        lab.environment["SLURM_CONF"] = slurm.conf
        lab.set_cards(0)
        lab.node_cards = lab.set_cards(2, "node")
        yield lab
    slurm("scancel", "--me")
    wait_for(lambda: not lab.jobs())


def test_a_cell_is_built_on_a_cpu_node_and_passes_on_the_card_that_its_job_got(cluster):
    cluster.environment |= {"LOGIN_ONLY": "1", "DATA_KEY": "sesame-123"}
    cluster.start_login_agent("--secret", "DATA_KEY", account="lab")
    show = 'echo "$SLURM_JOB_PARTITION $SLURM_JOB_ACCOUNT cores=$ARCHGRID_JOBS cards=$CUDA_VISIBLE_DEVICES $DATA_KEY."'
    keep = f"env > {cluster.folder}/step; tr '\\0' '\\n' < /proc/$PPID/environ > {cluster.folder}/job"
    cell = cluster.run_cell({"gpus": 1, "build": f"{show}; touch made", "test": f"{show}; {keep}; test -e made"})
    assert cell["state"] == "passed"
    assert "cpu lab cores=3 cards= ***." in cell["log"] and "gpu lab cores=1 cards=0 ***." in cell["log"]
    assert [card["uuid"] for card in cell["evidence"]["cards"]] == cluster.node_cards[:1]
    assert cell["evidence"]["driver"] == "580.65.06"
    for name in ("step", "job"):
        environment = (cluster.folder / name).read_text()
        assert "SLURM_JOB_ID" in environment and cluster.token not in environment and "LOGIN_ONLY" not in environment


def test_a_job_that_times_out_keeps_its_outputs(cluster):
    cluster.start_login_agent()
    cell = cluster.run_cell(
        {"test": "echo $SLURM_JOB_PARTITION > where; sleep 600", "timeout": "1s", "outputs": "where"}
    )
    assert cluster.fetch(f"/api/v1/cells/{cell['id']}/output?path=where") == (200, "cpu\n")


def test_the_sites_lines_choose_the_toolkit_and_a_failure_is_the_codes(cluster):
    toolkits = json.loads(cluster.succeed("doctor", "--json"))["toolkits"]
    nvccs = {release: next(t["nvcc"] for t in toolkits if t["version"].startswith(release)) for release in ("12", "13")}
    cluster.start_login_agent(
        toolkits=[f"export MODULE={key} PATH=$(dirname {nvcc}):$PATH" for key, nvcc in nvccs.items()]
    )
    build = "echo '__global__ void k() {} int main() { return 1; }' > k.cu; nvcc $ARCHGRID_GENCODE k.cu -o k"
    axes = {"arch": ["sm_89"], "toolkit": ["12"]}
    cell = cluster.run_cell({"gpus": 1, "matrix": axes, "build": build, "test": "echo module-$MODULE; ./k"})
    assert cluster.tries(cell["id"]) == [("login", "failed")] and "module-12" in cell["log"]
    assert (cell["evidence"]["nvcc"], cell["evidence"]["binaries"][0]["verdict"]) == (nvccs["12"], "native")


def test_jobs_run_side_by_side_keep_slurms_cards_and_say_why_they_wait(cluster):
    cluster.start_login_agent()
    cells = cluster.start_cells(cells=3, gpus=1)
    assert {cards for _, cards in cluster.starts(2)} == {"0", "1"}
    wait_for(lambda: any("is pending: Resources" in cluster.cell(cell)["reason"] for cell in cells))
    cluster.go()
    ended = [cluster.await_end(cell) for cell in cells]
    assert [cell["state"] for cell in ended] == ["passed"] * 3
    assert {cell["evidence"]["cards"][0]["uuid"] for cell in ended} == set(cluster.node_cards)


def test_cells_that_start_together_take_turns_at_a_slow_first_fetch(cluster):
    git = cluster.folder / "bin/git"
    git.parent.mkdir()
    git.write_text(f'#!/bin/sh\ncase $* in *fetch*) sleep 1; esac\nexec {shutil.which("git")} "$@"\n')
    git.chmod(0o755)
    cluster.environment["PATH"] = f"{git.parent}:{cluster.environment['PATH']}"
    cluster.start_login_agent()
    cluster.go()
    for cell in cluster.start_cells(cells=3):
        assert [attempt["outcome"]["state"] for attempt in cluster.await_end(cell)["attempts"]] == ["built", "passed"]


def test_isolated_steps_get_the_jobs_card_by_uuid_and_no_credential(cluster):
    cluster.start_login_agent("--isolation")
    test = f'echo "cards=$CUDA_VISIBLE_DEVICES."; test ! -e {cluster.folder}/agent-1/agent-id'
    cell = cluster.run_cell({"gpus": 1, "test": test})
    assert (cluster.folder / "agent-1/agent-id").exists()
    assert cell["state"] == "passed" and f"cards={cluster.node_cards[0]}." in cell["log"]


def test_the_witness_works_on_the_node(cluster):
    build_stand_ins(cluster.folder)
    build_program(cluster.folder, "traps", pinned_toolkits()[1], SOURCES / "traps.cu")
    cluster.environment["STAND_IN_HIDES_PROCESSES"] = ""
    cluster.start_login_agent()
    matrix = {"gpus": 1, "build": f"cp {cluster.folder}/traps ."}
    test = f"export STAND_IN_DRIVER_FILE={cluster.folder}/node CUDA_VISIBLE_DEVICES={cluster.node_cards[0]}"
    test += "; ./traps allocate"
    work = cluster.run_cell(matrix | {"test": f"{test} fill"})["gpu_work"]
    assert (work["witnessed"], work["kernels_run"], work["kernels_built"]) == (True, 1, 3)
    assert cluster.run_cell(matrix | {"test": test})["cause"] == "gpu-not-used"


def test_a_cell_for_a_card_that_the_cluster_lacks_is_rehearsed_on_a_node(cluster):
    build_stand_ins(cluster.folder, "h100")
    target = "-gencode=arch=compute_120,code=[sm_120,compute_120]"
    build_program(cluster.folder, "limits", pinned_toolkits()[1], SOURCES / "limits.cu", target=target)
    cluster.start_login_agent("--toolkit-path", pinned_toolkits()[1])
    matrix = {"gpus": 1, "matrix": {"arch": ["sm_120"], "toolkit": [13]}, "build": f"cp {cluster.folder}/limits ."}
    test = f"CUDA_VISIBLE_DEVICES={cluster.node_cards[0]} ./limits fixed tile"
    cell = cluster.run_cell(matrix | {"test": test}, "--rehearse")
    assert (cell["state"], cell["rehearsal"]["cause"]) == ("built", "launch-resources")


def test_a_job_that_gets_another_card_is_refused(cluster):
    (cluster.folder / "node").write_text(f"580.65.06 0\n{cluster.card} 80 0\n")
    cluster.start_login_agent()
    cell = cluster.await_end(cluster.start_cells(gpus=1)[0])
    assert cell["state"] == "error" and "(sm_80), and the cell needs 1 card of sm_89" in cell["reason"]
    assert cluster.starts() == [] and cell["evidence"]["cards"][0]["capability"] == "sm_80"


def test_open_mpi_starts_several_ranks_in_a_job(cluster):
    cluster.start_login_agent()
    ranks = "mpirun.openmpi --allow-run-as-root -n 3 printenv OMPI_COMM_WORLD_RANK | sort | paste -sd, | grep -x 0,1,2"
    assert cluster.run_cell({"gpus": 1, "test": ranks})["state"] == "passed"


def test_a_cell_waits_at_the_submit_limit(cluster):
    full = Path(cluster.slurm.conf).with_name("full")
    full.touch()
    try:
        cluster.start_login_agent()
        cluster.go()
        [cell] = cluster.start_cells()
        cluster.await_cell(cell, "building", "AssocMaxSubmitJobLimit")
    finally:
        full.unlink()
    assert [attempt["outcome"]["state"] for attempt in cluster.await_end(cell)["attempts"]] == ["built", "passed"]


def test_without_gres_jobs_share_out_their_nodes_cards_themselves(cluster):
    cluster.start_login_agent(cards=[{"gpu": "sm_89", "partition": "gpu", "gres": False}])
    cells = cluster.start_cells(cells=2, gpus=1)
    assert {cards for _, cards in cluster.starts(2)} == set(cluster.node_cards)
    assert set(cluster.jobs("%b")) == {"N/A"}
    cluster.go()
    assert [cluster.await_end(cell)["state"] for cell in cells] == ["passed"] * 2


def test_the_check_at_the_start_sees_what_jobs_see(cluster):
    cluster.environment |= {"MODULEPATH": f"{pinned_toolkits()[1]}/bin", "LOGIN_ONLY": pinned_toolkits()[1]}
    site = cluster.write_site(toolkits=["export PATH=${LOGIN_ONLY:?}/bin:$PATH"])
    assert (
        cluster.archgrid("agent", "--server", cluster.url, "--data", cluster.folder / "a", "--slurm", site).returncode
        == 2
    )
    cluster.start_login_agent(toolkits=["export PATH=${MODULEPATH:?}:$PATH"])
    assert cluster.run_cell({"matrix": {"toolkit": ["13"]}, "test": "nvcc --version"})["state"] == "passed"


@pytest.mark.skipif(os.geteuid() != 0, reason="Slurm lets only its operators suspend a job")
def test_a_suspension_does_not_count_against_a_steps_limit(cluster):
    cluster.start_login_agent()
    wait = f"echo $$ >> {cluster.folder}/starts; until [ -e {cluster.folder}/go ]; do sleep 0.05; done; sleep 0.5"
    [cell] = cluster.start_cells(test=[{"run": wait, "timeout": "8s"}])
    cluster.starts(1)
    [job] = cluster.jobs()
    cluster.slurm("scontrol", "suspend", job)
    cluster.await_cell(cell, "testing", "is suspended")
    time.sleep(12)
    cluster.go()
    cluster.slurm("scontrol", "resume", job)
    cluster.await_end(cell)
    assert cluster.tries(cell) == [("login", "passed")]


def test_a_cancel_ends_the_job(cluster):
    cluster.start_login_agent()
    cluster.start_cells(gpus=1)
    [(pid, _)], [job] = cluster.starts(1), cluster.jobs()
    cluster.succeed("cancel", "1", "--server", cluster.url)
    wait_for(lambda: has_died(pid) and not cluster.jobs() and not list(cluster.folder.glob("work/*")))
    assert "JobState=CANCELLED" in cluster.slurm("scontrol", "show", "job", job)


@pytest.mark.parametrize(("event", "reason"), [("requeue", "requeued"), ("scancel", "CANCELLED"), ("node", "requeued")])
def test_what_slurm_does_to_a_job_is_the_hosts_fault(cluster, event, reason):
    cluster.start_login_agent()
    [cell] = cluster.start_cells(gpus=1)
    cluster.starts(1)
    [job] = cluster.jobs()
    if event == "node":
        cluster.fail_node()
    else:
        cluster.slurm(*{"requeue": ["scontrol", "requeue"], "scancel": ["scancel"]}[event], job)
    cluster.go(cluster.starts(2)[1][0])
    ended = cluster.await_end(cell)
    assert cluster.tries(cell) == [("login", "error"), ("login", "passed")]
    assert reason in ended["attempts"][1]["outcome"]["reason"]
    wait_for(lambda: not cluster.jobs())


@pytest.mark.parametrize("ends_meanwhile", [False, True])
def test_a_restarted_agent_finds_its_job_again(cluster, ends_meanwhile):
    agent = cluster.start_login_agent()
    cluster.commit("project", {"kept": ""})
    wait = f"until [ -e {cluster.folder}/go ]; do sleep 0.05; done"
    test = f"echo before-$((1+1)); {wait}; test -e kept; echo after-$((1+1))"
    [cell] = cluster.start_cells(test, gpus=1)
    wait_for(lambda: "before-2" in cluster.cell(cell)["log"])
    agent.send_signal(signal.SIGKILL)
    if ends_meanwhile:
        cluster.go()
        wait_for(lambda: not cluster.jobs())
    cluster.start_again(agent).await_text("cell 1 of run 1")
    cluster.go()
    ended = cluster.await_end(cell)
    assert cluster.tries(cell) == [("login", "passed")] and len(cluster.starts()) == 1
    assert (ended["log"].count("before-2"), ended["log"].count("after-2")) == (1, 1)


def test_a_job_whose_cell_was_cancelled_while_the_agent_was_away_is_cancelled(cluster):
    agent = cluster.start_login_agent()
    cluster.start_cells(gpus=1)
    [(pid, _)] = cluster.starts(1)
    agent.kill()
    cluster.succeed("cancel", "1", "--server", cluster.url)
    assert not has_died(pid)
    cluster.start_again(agent)
    wait_for(lambda: has_died(pid) and not cluster.jobs())


@pytest.mark.parametrize(
    ("keys", "words"),
    [({"build": {"partition": "gone"}}, "invalid partition"), ({"setup": "module-x load"}, "failed: module-x load")],
)
def test_a_sites_mistake_is_named_and_not_blamed_on_the_code(cluster, keys, words):
    cluster.start_login_agent(**keys)
    cell = cluster.run_cell({"test": "true"})
    assert cell["state"] == "error" and words in cell["reason"] + str(cell["excerpt"])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"partiton": "gpu"}, "did you mean 'partition'"),
        ({"time": "30"}, "expected a time"),
        ({"sbatch": ["--export=ALL"]}, "cannot follow its jobs"),
        ({"cards": [{"type": "l40s"}]}, "'gpu' is missing"),
        ({"toolkits": ["false"]}, "gives no nvcc"),
        ({"cluster": "a,b"}, "one cluster"),
        ({"cards": [{"gpu": "sm_89", "sbatch": ["--gpus=1"]}]}, "gres: off"),
    ],
)
def test_a_bad_slurm_file_is_refused_at_the_start(cluster, keys, words):
    place = ["--data", cluster.folder / "agent", "--slurm", cluster.write_site(**keys)]
    result = cluster.archgrid("agent", "--server", cluster.url, *place)
    assert result.returncode == 2 and "slurm.yml:" in result.stderr and words in result.stderr
