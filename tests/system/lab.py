"""A real server, agent and git repositories on this machine. Only the driver is a stand-in."""

import functools
import itertools
import json
import os
import re
import socket
import ssl
import subprocess
import time
import urllib.error
import urllib.request
import uuid
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("ARCHGRID_BUILD", ROOT / "build")).resolve()
IS_PORTABLE = BUILD.name not in ("dev", "asan", "tsan")  # those use the system's compiler
HOSTILE = '<img>"onerror="alert(1){{title}}&amp;|`'


def wait_for(find):
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


@functools.cache
def pinned_toolkits():
    """The roots of the two releases that scripts/test installs. A newer one would need a newer driver."""
    toolkits = json.loads(subprocess.check_output([BUILD / "archgrid", "toolkit", "list", "--json"]))["toolkits"]
    toolkits.sort(key=lambda toolkit: -len(toolkit["libraries"]))
    return [next(t["root"] for t in toolkits if t["version"].startswith(release)) for release in ("12.8.", "13.0.")]


def make_certificate(folder, *names):
    subprocess.run([ROOT / "packaging/archgrid-make-certificate", folder, *names], check=True)
    return folder / "certificate.pem"


def put_on_path(lab, name, script):
    program = lab.folder / "bin" / name
    program.parent.mkdir(exist_ok=True)
    program.write_text(f"#!/bin/bash\n{script}\n")
    program.chmod(0o755)
    lab.environment["PATH"] = f"{program.parent}:{lab.environment['PATH']}"
    return program


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Process(subprocess.Popen):
    def __init__(self, command, log, **options):
        self.log = log
        with log.open("w") as output:
            super().__init__(command, stdout=output, stderr=output, **options)

    def await_text(self, pattern):
        def find():
            has_ended = self.poll() is not None
            match = re.search(pattern, self.log.read_text())
            assert match or not has_ended, self.log.read_text()
            return match

        return wait_for(find)


class Lab:
    def __init__(self, folder, *server_options, program=BUILD / "archgrid"):
        self.folder = folder
        self.program = program
        self.log_numbers = itertools.count()
        self.data = folder / "data"
        self.processes = []
        self.card = f"GPU-{uuid.uuid4()}"
        self.environment = os.environ | {
            "LD_LIBRARY_PATH": str(BUILD / "stand_in_driver"),
            "STAND_IN_DRIVER_FILE": str(folder / "driver"),
            "STAND_IN_HIDES_PROCESSES": "1",
            "no_proxy": "127.0.0.1",
            "ARCHGRID_TOOLKIT_SEARCH": "named",
            "ARCHGRID_TOOLKITS": ":".join(pinned_toolkits()),
        }
        # These tests may themselves run on GitHub.
        for name in [name for name in self.environment if re.match("CUDA_VISIBLE_DEVICES|GITHUB_|ACTIONS_", name)]:
            del self.environment[name]
        self.tls = None
        self.set_driver("580.65.06")
        self.token = self.archgrid("token", "create", "--data", self.data, "--role", "admin").stdout.strip()
        self.environment["ARCHGRID_TOKEN"] = self.token
        self.start_server(*server_options)

    def start_server(self, *options, listen="127.0.0.1:0"):
        self.server = self.start("server", "--data", self.data, "--listen", listen, *options)
        self.url = self.server.await_text(r"listening on (\S+)\n")[1]

    def restart_server(self, *options):
        self.server.kill()
        self.server.wait()
        self.start_server(*options, listen=self.url.split("/")[2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self.processes):
            process.kill()
            process.wait()
        for process in self.processes:
            log = process.log.read_text(errors="replace")
            assert not re.search(r"SUMMARY: \w+Sanitizer|:\d+: runtime error:", log), log

    def archgrid(self, *arguments, cwd=None, launcher=(), typed=""):
        options = {"env": self.environment, "cwd": cwd, "input": typed, "capture_output": True, "text": True}
        return subprocess.run([*launcher, self.program, *arguments], timeout=600, **options)

    def succeed(self, *arguments):
        result = self.archgrid(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def new_token(self, role, *options):
        return self.succeed("token", "create", "--data", self.data, "--role", role, *options)

    def invite(self, *options):
        return self.succeed("invite", "--data", self.data, *options).split()[2]

    def start(self, *arguments, launcher=()):
        return self.launch([*launcher, self.program, *arguments], arguments[0])

    def launch(self, command, name):
        process = Process(command, self.folder / f"{name}-{next(self.log_numbers)}.log", env=self.environment)
        self.processes.append(process)
        return process

    def start_again(self, process):
        """Kills it if it still runs."""
        process.kill()
        process.wait()
        return self.launch(process.args, process.log.stem.rpartition("-")[0])

    def start_agent(self, name, *options, url=None, **settings):
        place = ["--data", self.folder / f"agent-{len(self.processes)}"]
        place += [] if "--work-root" in options else ["--work-root", self.folder / "work"]
        allowed = ["--allow-repo", f"file://{self.folder}/*"]
        agent = self.start("agent", "--server", url or self.url, "--name", name, *place, *allowed, *options, **settings)
        self.await_host(name, agent)
        return agent

    def await_host(self, name, agent):
        def is_registered():
            assert agent.poll() is None, agent.log.read_text()
            return name in [host["name"] for host in self.api("hosts")["hosts"]]

        wait_for(is_registered)

    def set_driver(self, version):
        (self.folder / "draft").write_text(f"{version} 0\n{self.card} 89 0\n")
        (self.folder / "draft").rename(self.folder / "driver")

    def commit(self, project, files, branch="main"):
        """Returns the commit's id. A file whose text is None is removed."""
        folder = self.folder / project
        folder.mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).unlink() if text is None else (folder / name).write_text(text)
        for step in (["init", "-q"], ["checkout", "-qB", branch], ["add", "-A"], ["commit", "-qm", "Change"]):
            self.git_in(project, *step)
        return self.git_in(project, "rev-parse", "HEAD")

    def git_in(self, project, *arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test", *arguments]
        return subprocess.check_output(command, cwd=self.folder / project, text=True).strip()

    def run_locally(self, matrix, files=None, *options):
        """Commits a matrix that needs no card unless it says so, and returns what `archgrid run` makes of it."""
        self.commit(
            "project", (files or {}) | {"archgrid.yml": json.dumps({"gpus": 0} | matrix), "change": str(uuid.uuid4())}
        )
        places = ("--data", self.folder / "local", "--work-root", self.folder / "work")
        result = self.archgrid("run", "--json", *places, *options, cwd=self.folder / "project")
        assert result.stdout, result.stderr
        return json.loads(result.stdout)

    def badge(self, path):
        """Its colour and its words."""
        svg = self.fetch(path + "/badge.svg")[1]
        colours = {"#d3f2dc": "green", "#fbdcdc": "red", "#dfe9fb": "blue", "#fdeec4": "amber", "#eceef2": "grey"}
        colours["#d2f0f3"] = "teal"
        return next(name for fill, name in colours.items() if fill in svg), re.search("<title>(.*)</title>", svg)[1]

    def trigger(self, project, *options):
        folder = self.folder / project
        result = self.archgrid(
            "trigger", "--server", self.url, "--repo", f"file://{folder}", "--json", *options, cwd=folder
        )
        assert result.returncode in (0, 1, 3) and result.stdout, result.stderr
        return json.loads(result.stdout)

    def run_cell(self, matrix, *options):
        """Commits a matrix that needs no card unless it says so, and returns its first cell with its `log`."""
        self.commit("project", {"archgrid.yml": json.dumps({"gpus": 0} | matrix), "change": str(uuid.uuid4())})
        return self.cell(self.trigger("project", *options)["cells"][0]["id"])

    def cell(self, cell_id):
        cell = self.api(f"cells/{cell_id}")
        logs = [self.fetch(f"/api/v1/attempts/{attempt['id']}/log")[1] for attempt in cell["attempts"]]
        return cell | {"log": "".join(logs)}

    def fetch(self, path, body=None, token=None, headers=None):
        """Returns the status and the text. A body makes it a POST. The token is the admin's, unless it is given."""
        token = self.token if token is None else token
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        authorization = {"Authorization": f"Bearer {token}"} if token else {}
        request = urllib.request.Request(self.url + path, body, authorization | (headers or {}))
        handlers = [
            urllib.request.ProxyHandler({}),
            urllib.request.HTTPSHandler(context=self.tls or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)),
        ]
        try:
            response = urllib.request.build_opener(*handlers).open(request, timeout=120)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.read().decode()

    def post(self, path, body, token=None):
        status, text = self.fetch("/api/v1/" + path, body, token)
        assert status < 300, text
        return json.loads(text or "null")

    def queue(self, repository="solver", matrix="{gpus: 0, build: make}", token=None, **provenance):
        """Starts a run of a repository that does not exist, for a test that plays the agent."""
        source = {"repository": f"https://example.test/{repository}", "digest": "a" * 40, "matrix_path": "archgrid.yml"}
        body = {"source": source, "matrix_text": matrix, "provenance": {"ref": "refs/heads/main"} | provenance}
        return self.post("runs", body, token)

    def claim(self, host="box", token=None):
        agent = {"protocol": 1, "host": host, "agent_id": host}
        self.post("hosts", agent | {"inventory": {"allowed_repositories": ["example.test/*"]}}, token)
        return self.post("claims", agent | {"claim_id": str(uuid.uuid4())}, token)

    def build(self, log="compiled"):
        lease = self.claim()["build_lease"]
        self.post(f"leases/{lease}/log", log.encode())
        self.post(f"leases/{lease}/report", {"outcome": {"state": "built"}})

    def api(self, path):
        status, text = self.fetch("/api/v1/" + path)
        assert status == 200, text
        return json.loads(text)
