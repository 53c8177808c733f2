import getpass
import hashlib
import io
import json
import shutil
import socket
import subprocess
import tarfile

import pytest


def states(result):
    return [(*cell["values"].values(), cell["state"]) for cell in json.loads(result.stdout)["cells"]]


def test_a_bundle_runs_the_cells_that_fit_without_source_network_or_root(bundler):
    assert [state[-1] for state in states(bundler.pack(bundler.matrix, "--json"))] == ["built"] * 4
    shutil.rmtree(bundler.folder / "project")
    sandbox = ("bwrap", "--dev-bind", "/", "/", "--unshare-net", "--unshare-user", "--uid", "1234")
    result = bundler.run_bundle("--yes", "--json", launcher=sandbox)
    assert (result.returncode, states(result)) == (1, [("right", "sm_89", "passed"), ("wrong", "sm_89", "failed")])
    assert "as this machine lacks 1 card of sm_120" in result.stderr
    assert list((bundler.folder / "work").iterdir()) == []
    assert bundler.run_bundle("--yes", "--only", "answer=right", "--isolation").returncode == 0


@pytest.mark.parametrize(("typed", "runs"), [("", False), ("n\n", False), ("Y\r\n", True)])
def test_it_shows_what_it_will_run_and_asks_first(bundler, typed, runs):
    bundler.pack({"gpus": 0, "env": {"MODE": "a b"}, "test": f"touch {bundler.folder}/ran # \x1b[2K\rharmless"})
    result = bundler.run_bundle(typed=typed)
    shown = result.stderr.partition("Run them?")[0]
    assert f"touch {bundler.folder}/ran" in shown and "export MODE='a b'" in shown and "\x1b" not in shown
    assert hashlib.sha256(bundler.bundle.read_bytes()).hexdigest() in shown
    assert (result.returncode, (bundler.folder / "ran").exists(), bundler.report.exists()) == (
        0 if runs else 2,
        runs,
        runs,
    )


def test_a_machine_that_no_cell_fits_is_told_so(bundler):
    bundler.pack()
    (bundler.folder / "driver").write_text("580.65.06 0\n")
    result = bundler.run_bundle("--json")
    assert result.returncode == 3 and {state[-1] for state in states(result)} == {"unavailable"}
    assert not bundler.report.exists()


def test_the_report_names_neither_the_user_nor_the_machine(bundler):
    bundler.pack(
        {
            "test": 'echo "mark $(id -un)@$(hostname):$HOME/x $CUDA_VISIBLE_DEVICES" $(env | grep -c SECRET); false',
            "carry": [],
        }
    )
    bundler.environment |= {"HOME": str(bundler.folder / "home"), "MY_SECRET": "1"}
    assert bundler.run_bundle("--yes").returncode == 1
    report = json.loads(bundler.report.read_text())
    [cell] = report["cells"]
    assert "mark [user]@[host]:~/x [card] 0" in cell["log"] and report["format_version"] == 1
    told = json.dumps(cell).replace(str(bundler.folder), "").replace("[user]@[host]", "")
    assert [name for name in (getpass.getuser(), socket.gethostname(), bundler.card) if name in told] == []
    assert (cell["outcome"]["evidence"]["cards"][0]["name"], cell["outcome"]["evidence"]["driver"]) == (
        "Stand-in GPU 89",
        "580.65.06",
    )


@pytest.mark.parametrize("brings", [True, False])
def test_nvidias_libraries_are_brought_or_listed(bundler, brings):
    source = (
        "#include <cuda_runtime.h>\n__global__ void k() {}\nint main() { int v; return cudaRuntimeGetVersion(&v); }"
    )
    matrix = {"matrix": {"arch": ["sm_89"], "toolkit": ["12.8"]}, "carry": ["k"], "test": "./k"}
    matrix |= {"build": "nvcc $ARCHGRID_GENCODE -cudart shared k.cu -o k"}
    packed = bundler.pack(matrix, *([] if brings else ["--without-libraries"]), **{"k.cu": source})
    assert ("libcudart.so.12" in packed.stderr.partition("needs its own")[2]) != brings
    bundler.environment |= {"ARCHGRID_TOOLKIT_SEARCH": "named", "ARCHGRID_TOOLKITS": ""}
    result = bundler.run_bundle("--yes", "--json")
    [cell] = json.loads(result.stdout)["cells"]
    if brings:
        assert (cell["state"], cell["warnings"]) == ("passed", [])
        assert f"/{bundler.folder.name}/work/archgrid-" in cell["evidence"]["libraries"][0]
    else:
        assert (result.returncode, cell["state"]) == (3, "unavailable") and "lacks libcudart.so.12" in cell["reason"]


def test_a_bundle_holds_only_what_is_carried_and_says_what_is_missing(bundler):
    matrix = {
        "gpus": 0,
        "matrix": {"size": [1, 2]},
        "require": [{"size": 1}],
        "carry": ["out"],
        "test": "bash check.sh",
    }
    matrix |= {"build": "test $MATRIX_SIZE = 1; mkdir out data; touch 'data/é x'; ln -s $PWD/data out/link"}
    result = bundler.pack(matrix, exit_code=1, **{"check.sh": "true", "private.c": ""})
    assert "the tests name check.sh, which 'carry' leaves out" in result.stdout
    assert "Left out, as it is build-failed: size=2" in result.stderr
    bundler.pack(
        matrix | {"test": "find . ! -type d | sort | xargs -d '\\n' echo all:; test -e 'out/link/é x'"},
        "--only",
        "size=1",
    )
    assert bundler.run_bundle("--yes").returncode == 0
    assert "all: ./data/é x ./out/link" in json.loads(bundler.report.read_text())["cells"][0]["log"]


@pytest.mark.parametrize("place", [0, 700, 0.5, -600, -10, "cut"])
def test_a_damaged_bundle_is_refused(bundler, place):
    bundler.pack()
    content = bytearray(bundler.bundle.read_bytes())
    if place == "cut":
        del content[len(content) // 2 :]
    else:
        content[len(content) // 2 if place == 0.5 else place] ^= 1
    bundler.bundle.write_bytes(content)
    result = bundler.run_bundle("--yes")
    assert result.returncode == 2 and "damaged" in result.stderr and "testing" not in result.stderr


def tar_of(members):
    """Each is a name with the bytes of a file, or with a type and the target of a link."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name, content in members:
            info = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                info.size = len(content)
            else:
                (info.type, info.linkname), content = content, b""
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def forge(bundle, members, alter):
    """Rewrites a bundle of one cell, with every checksum right."""
    with tarfile.open(bundle) as archive:
        manifest = json.load(archive.extractfile("archgrid-bundle.json"))
    packed = subprocess.run(["zstd"], input=tar_of(members), capture_output=True, check=True).stdout
    digest = hashlib.sha256(packed).hexdigest()
    manifest["cells"][0]["artifact"]["archive"] = {"sha256": digest, "bytes": len(packed), "unpacked_bytes": 100}
    alter(manifest, manifest["cells"][0]["artifact"])
    content = tar_of([("archgrid-bundle.json", json.dumps(manifest).encode()), (f"archives/{digest}.tar.zst", packed)])
    bundle.write_bytes(content + f"\narchgrid-bundle sha256 {hashlib.sha256(content).hexdigest()}\n".encode())


LINK = tarfile.SYMTYPE


@pytest.mark.parametrize(
    ("members", "alter", "reason"),
    [
        ([("fine", b"x"), ("link", (LINK, "fine"))], None, None),
        ([("../../../outside", b"x")], None, "leaves its folder"),
        ([("FOLDER/outside", b"x")], None, "leaves its folder"),
        ([("link", (LINK, "../../..")), ("link/outside", b"x")], None, "goes through a link"),
        ([("link", (LINK, "/etc"))], None, "the link 'link' leaves its folder"),
        ([("here", (LINK, ".")), ("link", (LINK, "here/.."))], None, "the link 'link' leaves its folder"),
        ([("hard", (tarfile.LNKTYPE, "/etc/hostname"))], None, "is not a file"),
        ([("pipe", (tarfile.FIFOTYPE, ""))], None, "is not a file"),
        ([("bomb", bytes(1 << 20))], None, "unpacks past the 100 bytes"),
        ([], lambda _, artifact: artifact["archive"].update(unpacked_bytes=1 << 50), "past the limit of 32 GiB"),
        ([], lambda _, artifact: artifact.update(folder="/etc"), "is not a work folder"),
        ([], lambda _, artifact: artifact.update(folder="/etc/archgrid-" + "0" * 16), "add --work-root /etc"),
        ([], lambda manifest, _: manifest.update(step_folder="../.."), "leaves the source"),
        ([], lambda manifest, _: manifest.update(format_version=2), "has format 2"),
    ],
)
def test_a_forged_bundle_stays_in_its_folder_and_its_size(bundler, members, alter, reason):
    bundler.pack({"gpus": 0, "carry": [], "test": f"touch {bundler.folder}/ran"})
    members = [(name.replace("FOLDER", str(bundler.folder)), content) for name, content in members]
    forge(bundler.bundle, members, alter or (lambda *_: None))
    result = bundler.run_bundle("--yes")
    assert (result.returncode, (bundler.folder / "ran").exists()) == ((2, False) if reason else (0, True)), (
        result.stderr
    )
    assert (reason or "") in result.stderr and not (bundler.folder / "outside").exists()
