"""A whole build is used again only if nothing that went into it has changed. Its tests always run."""

import json
import os
import shutil
import sqlite3
import subprocess
import time

import pytest
from lab import Lab


class Workshop(Lab):
    def matrix(self, **changes):
        build = 'echo "$MATRIX_MODE" > made; rm -f doomed'
        test = 'test "$(cat made)" = "$MATRIX_MODE" -a ! -e doomed'
        return {"gpus": 0, "matrix": {"mode": ["a"]}, "build": build, "test": test} | changes

    def run(self, *options, **changes):
        """The file lies outside the source, so that changing it changes nothing else. Returns what was done."""
        (self.folder / "archgrid.yml").write_text(json.dumps(self.matrix(source="project", **changes)))
        places = ("--data", self.folder / "local", "--work-root", self.folder / "work", "--isolation")
        self.cells = json.loads(self.succeed("run", self.folder / "archgrid.yml", "--json", *places, *options))["cells"]
        done = []
        for cell in self.cells:
            log = self.logs_of(cell)
            done += [word for word, step in (("built", "build"), ("tested", "test")) if f"step: {step}" in log]
        return done

    def logs_of(self, cell):
        database = sqlite3.connect(self.folder / "local/archgrid.sqlite")
        query = "SELECT bytes FROM log_chunks JOIN attempts ON attempts.id = attempt_id WHERE cell_id = ?"
        return "".join(chunk.decode() for [chunk] in database.execute(query, [cell["id"]]))

    def script(self, name, text):
        file = self.folder / name
        file.write_text(f"#!/bin/sh\n{text}\n")
        file.chmod(0o755)
        return file


@pytest.fixture
def shop(tmp_path):
    with Workshop(tmp_path) as lab:
        lab.commit("project", {"solver.cu": "// one", "doomed": ""})
        yield lab


BUILT, REUSED = ["built", "tested"], ["tested"]


def test_a_build_is_reused_and_says_so_and_its_tests_run_again(shop):
    assert shop.run() == BUILT and shop.cells[0]["evidence"]["reused_build_at_ms"] is None
    assert shop.run() == REUSED and shop.cells[0]["state"] == "passed"
    assert shop.cells[0]["evidence"]["reused_build_at_ms"] < time.time() * 1000
    assert shop.run("--no-reuse") == BUILT and shop.cells[0]["evidence"]["reused_build_at_ms"] is None


@pytest.mark.parametrize("change", ["source", "tag", "steps", "values", "environment", "toolkit", "compiler", "age"])
def test_each_input_is_in_the_key(shop, change):
    nvcc = next(t["nvcc"] for t in json.loads(shop.succeed("doctor", "--json"))["toolkits"])
    options = ("--toolkit-path", shop.script("nvcc", f'exec {nvcc} "$@"'), "--share", shop.folder / "c++")
    shop.environment["NVCC_CCBIN"] = str(shop.script("c++", f'exec {shutil.which("g++")} "$@"'))
    shop.environment["ARCHGRID_TOOLKITS"] = ""
    keys = {"matrix": {"arch": ["sm_89"], "mode": ["a", "b"]}, "binaries": []}
    assert [shop.run(*options, "--only", "mode=a", **keys) for _ in range(2)] == [BUILT, REUSED]
    if change == "source":
        (shop.folder / "project/solver.cu").write_text("// two")
    elif change == "tag":
        subprocess.run(["git", "tag", "v1"], cwd=shop.folder / "project", check=True)
    elif change == "steps":
        keys["build"] = shop.matrix()["build"] + "; true"
    elif change == "environment":
        shop.environment["CXXFLAGS"] = "-O1"
    elif change == "toolkit":
        shop.script("nvcc", f'exec {nvcc} -O1 "$@"')
    elif change == "compiler":
        shop.script("c++", f'exec {shutil.which("g++")} -O1 "$@"')
    elif change == "age":
        [kept] = (shop.folder / "local/cache/builds").iterdir()
        os.utime(kept, (0, time.time() - 13 * 3600))
    assert shop.run(*options, "--only", "mode=b" if change == "values" else "mode=a", **keys) == BUILT


@pytest.mark.parametrize("carry", [{}, {"carry": ["solver.cu"]}])
def test_a_build_that_may_lie_outside_its_folder_is_never_reused(shop, carry):
    """As with `pip install`: reusing the build of one cell would test that of the other."""
    installed = shop.folder / "installed"
    keys = {"build": f"echo $MATRIX_MODE > {installed}", "test": f"test $(cat {installed}) = $MATRIX_MODE"}
    (shop.folder / "project/archgrid.yml").write_text(
        json.dumps({"gpus": 0, "matrix": {"mode": ["a", "b"]}} | keys | carry)
    )
    for _ in range(2):
        run = json.loads(
            shop.succeed("run", shop.folder / "project/archgrid.yml", "--json", "--data", shop.folder / "local")
        )
        assert [(cell["state"], cell["evidence"]["reused_build_at_ms"]) for cell in run["cells"]] == [
            ("passed", None)
        ] * 2


def test_a_failed_build_is_not_kept(shop):
    (shop.folder / "project/archgrid.yml").write_text(json.dumps({"build": f"test -e {shop.folder}/mended"}))
    run = ("run", shop.folder / "project/archgrid.yml", "--data", shop.folder / "local")
    assert [shop.archgrid(*run).returncode for _ in range(2)] == [1, 1]
    (shop.folder / "mended").touch()
    assert "reused" not in shop.succeed(*run)
    assert "built, build reused" in shop.succeed(*run)


def test_cells_that_differ_only_in_driver_share_a_build(shop):
    axes = {"mode": ["a"], "gpu": ["sm_89"], "driver": ["580", "580.65"]}
    assert shop.run(gpus=1, matrix=axes) == ["built", "tested", "tested"]


def test_a_sandboxed_build_is_kept_whole_without_secrets_and_never_for_a_fork(shop):
    shop.environment["DATA_KEY"] = "sesame-123"
    shop.start_agent("box", "--isolation", "--allow-forks", "--secret", "DATA_KEY")
    shop.run_cell({"build": "echo 1 > ~/installed; ln -s /usr/bin/true link", "test": "test -e ~/installed; ./link"})
    cells = [shop.trigger("project", *options)["cells"][0] for options in ([], ["--fork"], ["--fork"], ["--no-reuse"])]
    assert [cell["state"] for cell in cells] == ["passed"] * 4
    assert [cell["evidence"]["reused_build_at_ms"] is not None for cell in cells] == [True, False, False, False]
    assert "Reused build" in shop.fetch(f"/cells/{cells[0]['id']}")[1]
    assert "Reused build" not in shop.fetch(f"/cells/{cells[1]['id']}")[1]
    files = [file for file in (shop.folder / "agent-1/cache").rglob("*") if file.is_file() and not file.is_symlink()]
    assert files and not any(b"sesame-123" in file.read_bytes() for file in files)


def test_the_cache_stays_within_a_quarter_of_the_disk_that_is_lent(shop):
    axes = {"mode": list("abcdefgh")}
    shop.run("--disk", "40M", matrix=axes, build=shop.matrix()["build"] + "; head -c 3M /dev/urandom > ballast")
    assert len(list((shop.folder / "local/cache/builds").iterdir())) == 3
