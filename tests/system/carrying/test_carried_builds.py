"""One agent builds, and another, which has the card, tests."""

import hashlib
import json
import os
import re
import threading
import time
from pathlib import Path

import pytest
from faulty_proxy import FaultyProxy, Request
from lab import wait_for
from rig import SERVER_OPTIONS

NO_TOOLKIT = ("env", "ARCHGRID_TOOLKIT_SEARCH=named", "ARCHGRID_TOOLKITS=")
COMPILE_LIBRARY = "echo 'int f() { return 0; }' | gcc -shared -x c -"
COMPILE_PROGRAM = "echo 'int f(); int main() { return f(); }' | gcc -o made -x c -"
SIMPLE = {"gpus": 1, "build": "echo $RANDOM$RANDOM > made; touch left-behind", "carry": ["made"]}
SIMPLE |= {"test": "cat made; test ! -e left-behind"}


def start_builder(rig, *options, **settings):
    return rig.start_agent("builder", "--card", "none", *options, **settings)


def places(cell):
    return [(each["phase"], each["host"], each["outcome"]["state"]) for each in cell["attempts"]]


def run_cells(rig, matrix, *options):
    rig.commit("project", {"archgrid.yml": json.dumps(matrix), "change": str(time.time())})
    return [rig.cell(cell["id"]) for cell in rig.trigger("project", *options)["cells"]]


def test_a_cell_has_the_outputs_of_both_hosts_and_its_probes_are_carried_too(rig):
    start_builder(rig)
    rig.start_agent("tester", launcher=NO_TOOLKIT)
    matrix = SIMPLE | {"witness": "off", "matrix": {"toolkit": ["13"]}, "outputs": ["left-behind", "tested"]}
    matrix["test"] = "touch tested; test ! -e bug"
    [cell] = run_cells(rig, matrix)
    assert places(cell) == [("build", "builder", "built"), ("test", "tester", "passed")]
    assert [file["path"] for file in rig.api(f"cells/{cell['id']}/outputs")["files"]] == ["left-behind", "tested"]
    culprit = rig.commit("project", {"bug": ""})
    [cell] = run_cells(rig, matrix)
    assert json.loads(rig.succeed("bisect", str(cell["id"]), "--server", rig.url, "--json"))["first_bad"] == culprit


def build_and_hold(rig, matrix, *options):
    """Returns the cell, built and waiting, and its build's folder. The tester goes on after `resume`."""
    gate = f"until [ -e {rig.folder}/go ]; do sleep 0.05; done"
    [cell] = run_cells(rig, matrix | {"build": f'{matrix["build"]}; echo "in $PWD."; {gate}'}, "--no-wait", *options)
    rig.await_cell(cell["id"], "building")
    rig.succeed("pause", "tester", "--server", rig.url)
    rig.go()
    log = rig.await_cell(cell["id"], "queued", "paused")["log"]
    return cell["id"], Path(re.search(r"^in (.*)\.$", log, re.MULTILINE)[1])


def resume(rig, cell_id):
    rig.succeed("resume", "tester", "--server", rig.url)
    return rig.await_end(cell_id)


@pytest.mark.parametrize(("glibc", "gets_the_build"), [("2.28", False), ("2.99", True)])
def test_a_host_whose_glibc_is_too_old_for_a_build_makes_its_own(rig, glibc, gets_the_build):
    start_builder(rig)
    agent = {"protocol": 1, "host": "tester", "agent_id": "tester"}
    inventory = rig.api("hosts")["hosts"][0]["inventory"]
    inventory["platform"]["glibc"] = glibc
    inventory["driver"] = {"version": "580.65.06", "cards": [{"uuid": "GPU-tester", "capability": "sm_89"}]}
    rig.post("hosts", agent | {"inventory": inventory})
    rig.commit("project", {"archgrid.yml": json.dumps(SIMPLE | {"build": "echo 'int main() {}' | gcc -o made -x c -"})})
    [cell] = rig.trigger("project", "--no-wait")["cells"]
    assignment = wait_for(lambda: rig.post("claims", agent | {"claim_id": "the-only-one"}))
    assert rig.cell(cell["id"])["attempts"][0]["host"] == "builder"
    assert (bool(assignment["artifact"]), bool(assignment["build_lease"])) == (gets_the_build, not gets_the_build)


def test_the_carried_binary_runs_and_not_one_left_at_its_path(rig):
    start_builder(rig)
    rig.start_agent("tester", launcher=NO_TOOLKIT)
    source = '#include <cstdio>\n__global__ void kernel() {}\nint main() { std::puts("the carried one"); }'
    project = "cmake_minimum_required(VERSION 3.25)\nproject(p CUDA)\nadd_executable(probe probe.cu)\n"
    rig.commit(
        "project",
        {"probe.cu": source, "CMakeLists.txt": project + "enable_testing()\nadd_test(NAME probe COMMAND probe)"},
    )
    matrix = {"matrix": {"arch": ["sm_89"], "toolkit": ["13"]}, "build": "cmake -B build -G Ninja; cmake --build build"}
    cell_id, folder = build_and_hold(
        rig, matrix | {"carry": ["build/probe", "build/CTestTestfile.cmake"], "test": "ctest --test-dir build -V"}
    )

    wait_for(lambda: not folder.parent.exists())
    (folder / "build").mkdir(parents=True)
    (folder / "build/probe").write_text("#!/bin/sh\necho the stale one")
    (folder / "build/probe").chmod(0o755)
    cell = resume(rig, cell_id)
    assert places(cell) == [("build", "builder", "built"), ("test", "tester", "passed")]
    assert f"Test command: {folder}/build/probe" in cell["log"]
    assert "the carried one" in cell["log"] and "stale" not in cell["log"]
    evidence = cell["evidence"]
    assert evidence["toolkit"].startswith("13") and evidence["cards"][0]["uuid"] == rig.card
    assert (
        hashlib.sha256((rig.data / "artifacts" / evidence["artifact"]).read_bytes()).hexdigest() == evidence["artifact"]
    )


@pytest.mark.parametrize("has_builder", [True, False])
def test_one_build_serves_every_card_and_driver(rig, has_builder):
    if has_builder:
        start_builder(rig)
    rig.start_agent("ada")
    (rig.folder / "hopper").write_text("570.86.10 0\nGPU-hopper 90 0\n")
    rig.start_agent("hopper", launcher=("env", f"STAND_IN_DRIVER_FILE={rig.folder}/hopper"))
    cards = [{"gpu": "sm_89"}, {"gpu": "sm_90"}, {"gpu": "any", "driver": "570"}]
    axes = {"include": [card | {"size": size} for size in (1, 2) for card in cards]}
    cells = run_cells(rig, SIMPLE | {"matrix": axes, "build": f"echo $MATRIX_SIZE | tee -a {rig.folder}/builds > made"})
    assert [(cell["state"], cell["host"]) for cell in cells] == [
        ("passed", host) for host in ["ada", "hopper", "hopper"] * 2
    ]
    assert sorted((rig.folder / "builds").read_text().split()) == ["1", "2"]
    assert (
        len({cell["attempts"][0]["id"] for cell in cells}) == len({cell["evidence"]["artifact"] for cell in cells}) == 2
    )


def test_a_cell_whose_card_no_host_has_is_only_built(rig):
    rig.start_agent("tester")
    cells = run_cells(rig, SIMPLE | {"matrix": {"gpu": ["sm_89", "sm_120"]}})
    assert cells[0]["state"] == "passed" and places(cells[1]) == [("build", "tester", "built")]


def test_a_shared_build_is_inspected_for_each_card_and_fails_once(rig):
    start_builder(rig)
    (rig.folder / "driver").write_text(f"580.65.06 0\n{rig.card} 89 0\nGPU-hopper 90 0\n")
    rig.start_agent("tester")
    matrix = SIMPLE | {"matrix": {"toolkit": ["13"], "gpu": ["sm_89", "sm_90"]}, "test": "true"}
    build = "echo '__global__ void k() {} int main() {}' > k.cu; nvcc -gencode=arch=compute_89,code=sm_89 k.cu -o made"
    assert [places(cell)[1][2] for cell in run_cells(rig, matrix | {"build": build})] == ["passed", "wrong-binary"]
    cells = run_cells(rig, matrix | {"build": "echo broken-$((1+1)); false"})
    assert [cell["state"] for cell in cells] == ["build-failed"] * 2
    assert cells[0]["attempts"] == cells[1]["attempts"] and "broken-2" in cells[1]["log"]


@pytest.mark.parametrize("options", [(), ("--isolation",)])
def test_cells_that_share_a_build_see_its_path_and_not_each_other(rig, options):
    start_builder(rig)
    (rig.folder / "driver").write_text(f"580.65.06 0\n{rig.card} 89 0\nGPU-hopper 90 0\n")
    rig.start_agent("tester", *options)
    test = 'test "$(pwd -P)" = "$(cat made)"; mkdir mine; sleep 3'
    cells = run_cells(rig, SIMPLE | {"matrix": {"gpu": ["sm_89", "sm_90"]}, "build": "pwd > made", "test": test})
    assert [cell["state"] for cell in cells] == ["passed"] * 2


@pytest.fixture
def needs_library(rig):
    """A matrix whose program loads a library from a folder that only hosts with this launcher search."""
    (rig.folder / "lib").mkdir()
    compile_library = f"{COMPILE_LIBRARY} -o {rig.folder}/lib/librare.so"
    build = f"{compile_library}; {COMPILE_PROGRAM} -L{rig.folder}/lib -lrare"
    launcher = ("env", f"LD_LIBRARY_PATH={rig.environment['LD_LIBRARY_PATH']}:{rig.folder}/lib")
    return SIMPLE | {"matrix": {"toolkit": ["13"]}, "binaries": [], "build": build, "test": "./made"}, launcher


def test_a_library_that_the_tester_lacks_is_named_and_another_tester_is_tried(rig, needs_library):
    matrix, launcher = needs_library
    start_builder(rig, launcher=launcher)
    rig.start_agent("bare", launcher=NO_TOOLKIT)
    [cell] = run_cells(rig, matrix)
    assert cell["state"] == "unavailable" and cell["reason"].startswith("bare lacks librare.so,")
    assert cell["tests"]["failed"] == 0

    rig.start_agent("tester", launcher=(*NO_TOOLKIT, *launcher))
    cell_id, _ = build_and_hold(rig, matrix)
    assert [place[1:] for place in places(resume(rig, cell_id))[1:]] == [("bare", "unavailable"), ("tester", "passed")]


@pytest.mark.parametrize("version", ["GLIBC_2.99", "GLIBC_ABI_WITHOUT_NUMBER"])
def test_a_glibc_that_is_too_old_is_named(rig, version):
    """The builder's loader is given a part of glibc with a version that no real one has."""
    (rig.folder / "lib").mkdir()
    (rig.folder / "versions").write_text(version + " { f; };")
    newer = f"{rig.folder}/lib/libresolv.so.2"
    build = f"{COMPILE_LIBRARY} -o {newer} -Wl,-soname,libresolv.so.2,--version-script={rig.folder}/versions"
    build += f"; {COMPILE_PROGRAM} -x none {newer}"
    start_builder(rig, "--wrapper", f'LD_LIBRARY_PATH={rig.folder}/lib "$@"')
    rig.start_agent("tester", launcher=NO_TOOLKIT)
    [cell] = run_cells(rig, SIMPLE | {"matrix": {"toolkit": ["13"]}, "binaries": [], "build": build, "test": "./made"})
    assert cell["state"] == "unavailable" and re.search(f"lacks {version}.*: its glibc is 2", cell["reason"])


def test_a_tester_that_lacks_a_program_builds_for_itself_if_it_can(rig):
    (rig.folder / "bin").mkdir()
    (rig.folder / "bin/rare-tool").symlink_to("/bin/true")
    start_builder(rig, launcher=("env", f"PATH={rig.folder}/bin:{os.environ['PATH']}"))
    rig.start_agent("tester")
    [cell] = run_cells(rig, SIMPLE | {"test": "if [ ! -e left-behind ]; then rare-tool; fi"})
    assert [place[1:] for place in places(cell)] == [
        ("builder", "built"),
        *[("tester", state) for state in ("unavailable", "built", "passed")],
    ]
    assert cell["attempts"][1]["outcome"]["reason"] == "tester lacks the program rare-tool, which the tests need"


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        ("true", "there is no made after the build"),
        ("ln -s /etc/hostname made", "made is a link that leaves the source"),
    ],
)
def test_what_cannot_be_carried_fails_the_build(rig, build, reason):
    start_builder(rig)
    rig.start_agent("tester")
    [cell] = run_cells(rig, SIMPLE | {"build": build})
    assert (cell["state"], cell["reason"]) == ("build-failed", f"carry: {reason}")


@pytest.mark.parametrize("harm", ["damage", "loss"])
def test_an_artifact_that_is_damaged_or_lost_is_built_again(rig, harm):
    start_builder(rig)
    rig.start_agent("tester")
    cell_id, _ = build_and_hold(rig, SIMPLE)
    file = rig.data / "artifacts" / rig.cell(cell_id)["evidence"]["artifact"]
    file.unlink() if harm == "loss" else file.write_bytes(file.read_bytes()[::-1])
    states = [place[2] for place in places(resume(rig, cell_id))]
    assert states == ["built", *(["error"] if harm == "damage" else []), "built", "passed"]


def test_a_large_artifact_goes_on_after_cuts_and_a_restart_in_little_memory(rig):
    size = 200 << 20
    counts = {"GET": 0, "POST": 0}
    is_halfway = threading.Event()

    def spoil(request):
        if "/artifact" not in request.path:
            return request.pass_on()
        counts[request.command] += 1
        if counts["POST"] == 25:
            is_halfway.set()
        if counts[request.command] == 2:
            return request.wfile.write(b"HTTP/1.1 200 OK\r\n")
        return (Request.cut if counts[request.command] % 10 == 5 else Request.pass_on)(request)

    def peak_bytes(process):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) << 10

    with FaultyProxy(rig.url) as proxy:
        rig.restart_server("--lease-seconds", "30")
        builder, tester = start_builder(rig, url=proxy.url), rig.start_agent("tester", url=proxy.url)
        proxy.fault = spoil
        build = f"head -c {size} /dev/urandom > made; sha256sum made > sum"
        [cell] = run_cells(
            rig, SIMPLE | {"build": build, "carry": ["made", "sum"], "test": "sha256sum -c sum"}, "--no-wait"
        )
        assert is_halfway.wait(300)
        builder = rig.start_again(builder)
        assert places(rig.await_end(cell["id"])) == [("build", "builder", "built"), ("test", "tester", "passed")]
    assert max(counts.values()) < 65  # 51 chunks, and those that were cut
    if "san" not in rig.program.parent.name:  # sanitizers keep what is freed
        assert max(peak_bytes(process) for process in (builder, tester, rig.server)) < size / 2


def test_artifacts_expire_by_size_and_age_but_not_while_they_are_wanted(rig):
    def stored():
        return {file.name for file in (rig.data / "artifacts").iterdir() if len(file.name) == 64}

    rig.restart_server(*SERVER_OPTIONS, "--artifact-disk", "1M")
    start_builder(rig)
    rig.start_agent("tester")
    large = SIMPLE | {"build": "head -c 600K /dev/urandom > made", "test": "true"}
    digests = [run_cells(rig, large)[0]["evidence"]["artifact"] for _ in range(2)]
    wait_for(lambda: stored() == {digests[1]})
    [cell] = run_cells(rig, large | {"build": "head -c 2M /dev/urandom > made"})
    assert cell["state"] == "error" and "--artifact-disk" in cell["reason"]

    cell_id, _ = build_and_hold(rig, SIMPLE)
    wanted = rig.cell(cell_id)["evidence"]["artifact"]
    os.utime(rig.data / "artifacts" / wanted, (0, 0))
    rig.restart_server(*SERVER_OPTIONS, "--keep-artifacts", "1s")
    wait_for(lambda: stored() == {wanted})
    assert len(resume(rig, cell_id)["attempts"]) == 2
    wait_for(lambda: not stored())


def test_a_forks_build_never_reaches_a_trusted_run(rig):
    start_builder(rig, "--isolation", "--allow-forks")
    rig.start_agent("tester", "--isolation", "--allow-forks")
    rig.commit("project", {"archgrid.yml": json.dumps(SIMPLE)})
    cells = [rig.cell(rig.trigger("project", *options)["cells"][0]["id"]) for options in (["--fork"], [])]
    assert [places(cell) for cell in cells] == [[("build", "builder", "built"), ("test", "tester", "passed")]] * 2
    assert cells[0]["evidence"]["artifact"] != cells[1]["evidence"]["artifact"]


def test_naming_a_stored_digest_is_not_enough_to_get_it(rig):
    builder = start_builder(rig)
    rig.start_agent("tester", "--allow-repo", "example.test/*")
    digest = run_cells(rig, SIMPLE)[0]["evidence"]["artifact"]
    builder.kill()
    agent = {"protocol": 1, "host": "other", "agent_id": "other"}
    inventory = {"allowed_repositories": ["example.test/*"], "work_root": str(rig.folder / "work")}
    rig.post("hosts", agent | {"inventory": inventory})
    rig.queue(matrix=json.dumps(SIMPLE))
    path = f"/api/v1/leases/{rig.post('claims', agent | {'claim_id': 'one'})['build_lease']}"
    assert rig.fetch(f"{path}/artifact")[0] == 400
    assert rig.fetch(f"{path}/artifact", b"guess")[0] == 200
    artifact = {"archive": {"sha256": digest, "bytes": 5}}
    assert (
        "does not have its SHA-256"
        in rig.fetch(f"{path}/report", {"outcome": {"state": "built"}, "artifact": artifact})[1]
    )


@pytest.mark.parametrize("options", [("--carried-builds", "off"), ("--work-root", "other-root")])
def test_a_host_that_cannot_take_a_carried_build_makes_its_own(rig, options):
    start_builder(rig)
    rig.start_agent("tester", options[0], options[1].replace("other-root", str(rig.folder / "other")))
    [cell] = run_cells(rig, SIMPLE | {"test": "test -e left-behind"})
    assert places(cell) == [("build", "tester", "built"), ("test", "tester", "passed")]
