"""A real server, agent and git repositories on this machine. Only the driver is a stand-in."""

import json
import os
import re
import subprocess
import time
import urllib.error
import urllib.request
import uuid
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("ARCHGRID_BUILD", ROOT / "build")).resolve()
HOSTILE = '<img>"onerror="alert(1){{title}}&amp;|`'


def wait_for(find):
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class Lab:
    def __init__(self, folder):
        self.folder = folder
        self.data = folder / "data"
        self.processes = []
        self.card = f"GPU-{uuid.uuid4()}"
        self.environment = os.environ | {
            "LD_LIBRARY_PATH": str(BUILD / "stand_in_driver"),
            "STAND_IN_DRIVER_FILE": str(folder / "driver"),
            "no_proxy": "127.0.0.1",
        }
        self.environment.pop("CUDA_VISIBLE_DEVICES", None)
        self.set_driver("580.65.06")
        self.token = self.archgrid("token", "create", "--data", self.data, "--role", "admin").stdout.strip()
        self.environment["ARCHGRID_TOKEN"] = self.token
        log = self.start("server", "--data", self.data, "--listen", "127.0.0.1:0")
        self.url = wait_for(lambda: re.search(r"http://[\d.]+:\d+", log.read_text()))[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self.processes):
            process.kill()
            process.wait()

    def archgrid(self, *arguments, cwd=None):
        command = [BUILD / "archgrid", *arguments]
        return subprocess.run(command, env=self.environment, cwd=cwd, capture_output=True, text=True, timeout=600)

    def start(self, *arguments):
        log = self.folder / f"{arguments[0]}.log"
        with log.open("w") as output:
            command = [BUILD / "archgrid", *arguments]
            self.processes.append(subprocess.Popen(command, env=self.environment, stdout=output, stderr=output))
        return log

    def start_agent(self, name):
        allowed = f"file://{self.folder}/*"
        self.start(
            "agent", "--server", self.url, "--data", self.folder / "agent", "--name", name, "--allow-repo", allowed
        )
        wait_for(lambda: self.api("hosts")["hosts"])

    def set_driver(self, version):
        (self.folder / "draft").write_text(f"{version} 0\n{self.card} 89 0\n")
        (self.folder / "draft").rename(self.folder / "driver")

    def commit(self, project, files, branch="main"):
        """Returns the commit's id. A file whose text is None is removed."""
        folder = self.folder / project
        folder.mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / name).unlink() if text is None else (folder / name).write_text(text)
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test"]
        for step in (["init", "-q"], ["checkout", "-qB", branch], ["add", "-A"], ["commit", "-qm", "Change"]):
            subprocess.run(git + step, cwd=folder, check=True)
        return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=folder, text=True).strip()

    def trigger(self, project, *options):
        folder = self.folder / project
        result = self.archgrid(
            "trigger", "--server", self.url, "--repo", f"file://{folder}", "--json", *options, cwd=folder
        )
        assert result.returncode in (0, 1), result.stderr
        return json.loads(result.stdout)

    def fetch(self, path, body=None):
        """Returns the status and the text. A body makes it a POST."""
        request = urllib.request.Request(self.url + path, body, {"Authorization": f"Bearer {self.token}"})
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.read().decode()

    def api(self, path):
        status, text = self.fetch("/api/v1/" + path)
        assert status == 200, text
        return json.loads(text)
