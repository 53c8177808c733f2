"""A lab with short leases, whose cells run until they are told to go on."""

import json
import os
import uuid
from pathlib import Path

from lab import Lab, wait_for

LEASE_SECONDS = 3
SERVER_OPTIONS = ("--lease-seconds", str(LEASE_SECONDS))


def has_died(pid):
    return not os.path.exists(f"/proc/{pid}")


class Rig(Lab):
    def start_cells(self, script="", cells=1, gpus=0, **keys):
        """Each test notes its start, runs `script`, and waits for `go`. Returns the cells' ids."""
        test = f"""echo "$$ $CUDA_VISIBLE_DEVICES" >> {self.folder}/starts
            {script}
            until [ -e {self.folder}/go -o -e {self.folder}/go-$$ ]; do sleep 0.05; done"""
        axes = {"size": list(range(cells))} | ({"gpu": ["sm_89"]} if gpus else {})
        matrix = {"gpus": gpus, "matrix": axes, "test": test} | keys
        self.commit("project", {"archgrid.yml": json.dumps(matrix), "change": str(uuid.uuid4())})
        return [cell["id"] for cell in self.trigger("project", "--no-wait")["cells"]]

    def starts(self, at_least=0):
        """The process id and the cards of each test so far."""
        file = self.folder / "starts"
        file.touch()
        wait_for(lambda: file.read_text().count("\n") >= at_least)
        return [tuple(line.split(" ")) for line in file.read_text().splitlines()]

    def go(self, pid=None):
        (self.folder / (f"go-{pid}" if pid else "go")).touch()

    def await_cell(self, cell_id, state, reason=""):
        wait_for(lambda: (cell := self.api(f"cells/{cell_id}"))["state"] == state and reason in cell["reason"])
        return self.cell(cell_id)

    def await_end(self, cell_id):
        wait_for(lambda: self.api(f"cells/{cell_id}")["state"] not in ("queued", "building", "testing"))
        return self.cell(cell_id)

    def tries(self, cell_id):
        """The host and the ending of each go at the tests."""
        attempts = self.api(f"cells/{cell_id}")["attempts"]
        return [(each["host"], each["outcome"]["state"]) for each in attempts if each["phase"] == "test"]

    def set_cards(self, count, file="driver"):
        cards = [f"GPU-{uuid.uuid4()}" for _ in range(count)]
        (self.folder / file).write_text("580.65.06 0\n" + "".join(f"{card} 89 0\n" for card in cards))
        return cards

    def start_other_host(self, name, *options):
        self.set_cards(1, name)
        return self.start_agent(name, *options, launcher=("env", f"STAND_IN_DRIVER_FILE={self.folder / name}"))

    def card_file(self, aspect, card=None):
        """See tests/stand_in_driver/card_files.hpp."""
        return self.folder / f"driver.{card or self.card}.{aspect}"

    def cards(self):
        return {entry["card"]["uuid"]: entry for host in self.api("hosts")["hosts"] for entry in host["cards"]}

    def on_small_disk(self, folder, mebibytes):
        """A launcher under which `folder` is a disk of that size, with what it has now."""
        folder.mkdir(exist_ok=True)
        seed = folder.rename(self.folder / "seed")
        folder.mkdir()
        mount = [
            "bwrap",
            "--die-with-parent",
            "--dev-bind",
            "/",
            "/",
            "--size",
            str(mebibytes << 20),
            "--tmpfs",
            folder,
        ]
        return [*mount, "sh", "-c", f'cp -a {seed}/. {folder}; echo $$ > {self.folder}/inside; exec "$@"', "sh"]

    def inside(self, path):
        return Path(f"/proc/{(self.folder / 'inside').read_text().strip()}/root{path}")
