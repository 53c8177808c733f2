"""The files that cells keep."""

import hashlib
import os
import re
import struct
import urllib.request
import zlib

import pytest
from lab import BUILD, HOSTILE, wait_for

SECRET = "hunter2-hunter2"


def fetched(lab, cell_id, *store):
    """The files by path, and what was left out."""
    out = lab.folder / f"out-{next(lab.log_numbers)}"
    result = lab.archgrid("fetch", str(cell_id), "--out", out, *(store or ("--server", lab.url)))
    assert result.returncode == 0, result.stderr
    return {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*") if path.is_file()}, result.stderr


def headers_of(lab, path):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(lab.url + path) as answer:
        return answer.headers


def png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", 3, 1, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(bytes(4))) + chunk(b"IEND", b"")


def test_files_folders_and_patterns_of_a_local_run_come_back_at_their_paths(empty):
    matrix = {
        "source": "sub",
        "build": "mkdir -p a/b/c 'r s'; echo 1 > a/b/c/deep.log; echo 2 > top.log; : > 'r s/.é'; echo 3 > failure.txt",
        "test": "echo 4 > 'r s/late'",
        "outputs": ["**/*.log", "./r s/", "absent.txt", {"path": "failure.txt", "when": "failure"}],
    }
    [cell] = empty.run_locally(matrix, {"sub/README": ""})["cells"]
    files, left_out = fetched(empty, cell["id"], "--data", empty.folder / "local")
    prefix = os.path.dirname(next(name for name in files if name.endswith("top.log")))
    wanted = {"a/b/c/deep.log": b"1\n", "top.log": b"2\n", "r s/.é": b"", "r s/late": b"4\n"}
    assert files == {os.path.join(prefix, name): content for name, content in wanted.items()}
    assert left_out == "left out: absent.txt: there is no such file\n"


@pytest.mark.parametrize("options", [(), ("--isolation",)])
@pytest.mark.parametrize(
    "step", [{"build": "echo 1 > core; false"}, {"test": "echo 1 > core; sleep 600", "timeout": "1s"}]
)
def test_a_step_that_fails_or_times_out_keeps_its_files(empty, step, options):
    empty.start_agent("box", *options)
    cell = empty.run_cell(step | {"outputs": {"path": "core*", "when": "failure"}})
    assert fetched(empty, cell["id"])[0] == {"core": b"1\n"}


def test_the_logs_of_cmake_and_configure_are_kept_unasked(empty):
    empty.start_agent("box")
    project = "cmake_minimum_required(VERSION 3.20)\nproject(a C)\n"
    empty.commit("project", {"CMakeLists.txt": project})
    cell = empty.run_cell(
        {"build": "mkdir lib; echo why > lib/config.log; cmake -B out -DCMAKE_C_FLAGS=--no-such-flag"}
    )
    files = fetched(empty, cell["id"])[0]
    assert files.pop("lib/config.log") == b"why\n"
    assert any(b"--no-such-flag" in content for content in files.values())
    assert fetched(empty, empty.run_cell({"build": "echo fine > config.log"})["id"])[0] == {}


def test_no_link_leads_out_of_the_source(empty):
    outside = empty.folder / "outside"
    outside.mkdir()
    (outside / "private-name").write_text("private words")
    empty.start_agent("box", "--isolation")
    test = (
        f"mkdir r; ln -s {outside} r/folder; ln -s {outside}/private-name r/file; ln -s ../own r/inside; mkfifo r/pipe"
    )
    test += "; ln -s ../.git/config r/config; echo own > own"
    cell = empty.run_cell({"test": test, "outputs": ["r", "r/folder/*", "r/*/p*", "r/**/*", ".git"]})
    files, left_out = fetched(empty, cell["id"])
    assert files == {"r/inside": b"own\n"}
    assert all(f"r/{name}: " in left_out for name in ("folder", "file", "pipe", "config"))
    assert "private" not in left_out
    swapped = empty.run_cell({"build": f"cd ..; mv source old; ln -s {outside} source; false", "outputs": "*"})
    files, left_out = fetched(empty, swapped["id"])
    assert (files, "private" in left_out) == ({}, False)


def test_secrets_are_masked_and_a_binary_file_keeps_its_length(empty):
    empty.environment["KEY"] = SECRET
    empty.start_agent("box", "--secret", "KEY")
    test = "mkdir r; echo a $KEY b > r/text; : > r/$KEY; (head -c $((2**20 - 4)) /dev/zero; printf $KEY.) > r/binary"
    files = fetched(empty, empty.run_cell({"test": test, "outputs": "r"})["id"])[0]
    assert files == {"r/text": b"a *** b\n", "r/***": b"", "r/binary": bytes(2**20 - 4) + b"*" * len(SECRET) + b"."}


def test_pages_show_text_and_images_beside_another_cell_and_nothing_is_active(empty, open_page):
    (empty.folder / "plot").write_bytes(png())
    empty.start_agent("box")
    test = f"""mkdir r; cp {empty.folder}/plot r/plot.png; echo energy $MATRIX_SIZE > r/energy.txt
        echo '<script>alert(1)</script>' | tee r/page.html r/drawing.svg r/false.png r/code.js "r/$NAME" """
    empty.run_cell({"matrix": {"size": [1, 2]}, "env": {"NAME": HOSTILE}, "test": test, "outputs": "r"})
    for name in ("page.html", "drawing.svg", "false.png", "code.js"):
        headers = headers_of(empty, f"/api/v1/cells/1/output?path=r/{name}")
        assert headers["Content-Type"] == "text/plain; charset=utf-8"
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert "sandbox" in headers["Content-Security-Policy"]
    page = open_page(f"{empty.url}/cells/1")
    assert page.get_by_alt_text("r/plot.png").evaluate("image => image.decode().then(() => image.naturalWidth)") == 3
    assert page.get_by_role("link", name=f"r/{HOSTILE}").count() == 1
    page.get_by_role("link", name="r/energy.txt").click()
    page.get_by_role("button", name="Show").click()
    page.get_by_text("The two files differ").wait_for()
    assert page.locator("pre").all_inner_texts() == ["energy 1\n", "energy 2\n"]

    empty.post("projects/1/privacy", {"is_private": True})
    for path in ("/api/v1/cells/1/outputs", "/api/v1/cells/1/output?path=r/code.js", "/cells/1/outputs?path=r/code.js"):
        assert empty.fetch(path, token="")[0] == 404
    empty.commit("public", {"archgrid.yml": "{gpus: 0, test: 'mkdir r; : > r/code.js', outputs: r}"})
    empty.trigger("public")
    assert [empty.fetch(f"/cells/3/outputs?path=r/code.js&with={other}", token="")[0] for other in (3, 1)] == [200, 404]


def test_what_is_past_a_limit_is_named_and_costs_no_result(empty):
    empty.restart_server("--output-disk", "3M", "--lease-seconds", "4")
    empty.start_agent("box")
    many = empty.run_cell({"test": "mkdir r; touch r/{1..1001}", "outputs": "r"})
    outputs = empty.api(f"cells/{many['id']}/outputs")
    assert (len(outputs["files"]), "the limit is 1000 files" in outputs["left_out"][0]) == (1000, True)
    huge = empty.run_cell({"test": "truncate -s 5G core; echo 1 > small", "outputs": ["core", "small"]})
    files, left_out = fetched(empty, huge["id"])
    assert (files, "core: its 5.0 GiB are past the limit" in left_out) == ({"small": b"1\n"}, True)
    large = empty.run_cell({"test": "truncate -s 4M core", "outputs": "core"})
    assert (large["state"], "--output-disk" in fetched(empty, large["id"])[1]) == ("passed", True)

    older, newer = (empty.run_cell({"test": "truncate -s 2M core", "outputs": "core"})["id"] for _ in range(2))
    wait_for(lambda: sum(file.stat().st_size for file in (empty.data / "outputs").iterdir()) == 2 << 20)
    assert "to make room" in fetched(empty, older)[1]
    assert list(fetched(empty, newer)[0]) == ["core"]
    empty.restart_server("--keep-outputs", "1s", "--lease-seconds", "4")
    wait_for(lambda: not list((empty.data / "outputs").iterdir()))
    assert "because of their age" in fetched(empty, newer)[1]


def test_files_wait_in_the_spool_through_an_outage_and_the_death_of_the_agent(rig):
    agent = rig.start_agent("box")
    [cell_id] = rig.start_cells("seq 500000 > numbers", outputs="numbers")
    rig.starts(1)
    rig.server.kill()
    rig.go()
    agent.await_text(f"cell {cell_id}: passed")
    rig.start_again(agent)
    rig.restart_server()
    rig.await_cell(cell_id, "passed")
    assert fetched(rig, cell_id)[0]["numbers"].split() == [b"%d" % number for number in range(1, 500001)]


@pytest.mark.parametrize(
    "file", [{"path": "../x"}, {"path": "/x"}, {"path": ".git/hooks/x"}, {"sha256": "0" * 64}, {"bytes": -1}]
)
def test_files_that_an_agent_misdescribes_are_left_out(empty, file):
    empty.queue()
    lease = empty.claim()["build_lease"]
    empty.post(f"leases/{lease}/outputs", b"abc")
    files = [{"path": "x", "bytes": 3, "sha256": hashlib.sha256(b"abc").hexdigest()} | file]
    empty.post(f"leases/{lease}/report", {"outcome": {"state": "built"}, "outputs": {"files": files}})
    outputs = empty.api("cells/1/outputs")
    assert (empty.api("cells/1")["state"], outputs["files"], len(outputs["left_out"])) == ("built", [], 1)


@pytest.mark.skipif(BUILD.name in ("asan", "tsan"), reason="a sanitizer needs memory of its own")
def test_two_gibibytes_move_in_little_memory(empty):
    empty.environment["KEY"] = SECRET
    agent = empty.start_agent("box", "--secret", "KEY")
    cell = empty.run_cell({"test": "truncate -s 2G core; echo $KEY >> core", "outputs": "core"})
    fetch = empty.start("fetch", str(cell["id"]), "--out", empty.folder / "out", "--server", empty.url)
    peaks_kib = {}

    def has_fetched():
        with open(f"/proc/{fetch.pid}/status") as status:
            if peak := re.search(r"VmHWM:\s*(\d+)", status.read()):
                peaks_kib["fetch"] = int(peak[1])
        return fetch.poll() is not None

    wait_for(has_fetched)
    assert fetch.returncode == 0
    with (empty.folder / "out/core").open("rb") as core:
        core.seek(2**31)
        assert core.read() == b"*" * len(SECRET) + b"\n"
    (empty.folder / "out/core").unlink()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        f"{empty.url}/api/v1/cells/1/output?path=core"
    ) as whole:
        assert sum(map(len, iter(lambda: whole.read(1 << 20), b""))) == 2**31 + len(SECRET) + 1
    for name, process in {"agent": agent, "server": empty.server}.items():
        with open(f"/proc/{process.pid}/status") as status:
            peaks_kib[name] = int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])
    for file in (empty.data / "outputs").iterdir():
        file.unlink()
    assert len(peaks_kib) == 3
    assert max(peaks_kib.values()) * 1024 < 100e6, peaks_kib
