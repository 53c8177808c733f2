"""A card behind a broken driver gives `error`. A host that has only the driver's library still builds."""

import json

import pytest

MATRIX = {"matrix": {"gpu": ["sm_89"]}, "test": "true"}
NOT_LOADED, MISMATCH = "9", "18"


def run_on(lab, driver, *arguments, pci=None, device_file=False):
    """In a view of this machine that has only the devices which are named."""
    (lab.folder / "driver").write_text(f"580.65.06 {driver}\n")
    lab.commit("project", {"archgrid.yml": json.dumps(MATRIX)})
    view = ["bwrap", "--dev-bind", "/", "/", "--dev", "/dev", *(["--dir", "/dev/nvidia0"] if device_file else [])]
    device = lab.folder / "bus/pci/devices/0000:01:00.0"
    device.mkdir(parents=True)
    for name, text in zip(("vendor", "class"), pci or (), strict=False):
        (device / name).write_text(text + "\n")
    view += ["--bind", lab.folder / "bus", "/sys/bus"]
    places = ("--data", lab.folder / "local", "--work-root", lab.folder / "work")
    result = lab.archgrid(*arguments, "--json", *places, cwd=lab.folder / "project", launcher=view)
    return result.returncode, json.loads(result.stdout)["cells"][0]["state"]


@pytest.mark.parametrize(
    ("driver", "devices"),
    [
        (MISMATCH, {}),
        ("crash", {}),
        ("0\nGPU-lost 89 15", {}),
        (NOT_LOADED, {"device_file": True}),
        (NOT_LOADED, {"pci": ("0x10de", "0x030200")}),
    ],
)
def test_a_card_that_cannot_be_read_is_an_error_with_a_fresh_data_folder(empty, driver, devices):
    assert run_on(empty, driver, "run", **devices) == (3, "error")


@pytest.mark.parametrize(
    ("driver", "arguments", "pci"),
    [
        (NOT_LOADED, ["run"], None),
        (NOT_LOADED, ["run"], ("0x10de", "0x040300")),
        (MISMATCH, ["run", "--card", "none"], None),
        ("crash", ["run", "--card", "none"], None),
        (MISMATCH, ["pack", "--out", "../bundle"], None),
    ],
)
def test_a_host_that_lends_no_card_still_builds(empty, driver, arguments, pci):
    assert run_on(empty, driver, *arguments, pci=pci) == (0, "built")


def test_another_host_does_not_build_in_its_place_and_the_cell_runs_once_it_is_mended(rig):
    (rig.folder / "driver").write_text(f"580.65.06 {MISMATCH}\n")
    rig.start_agent("box")
    rig.start_agent("builder", "--card", "none")
    [cell] = rig.start_cells(gpus=1)
    rig.await_cell(cell, "queued", "host box has a card that its driver cannot read")
    rig.go()
    rig.set_driver("580.65.06")
    assert rig.await_end(cell)["state"] == "passed"
