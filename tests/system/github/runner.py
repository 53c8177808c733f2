"""Runs the action's own steps as GitHub's runner does: its environment, files, signals and workflow commands."""

import itertools
import json
import re
import signal
import subprocess
import urllib.parse

import yaml
from lab import BUILD, ROOT, Process
from stand_in import REPOSITORY

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
RUN_IDS = itertools.count(100)


def expand(text, contexts):
    def value_of(match):
        value = contexts
        for name in match[1].split("."):
            value = value.get(name, {})
        return "" if value == {} else str(value)

    return re.sub(r"\$\{\{ *(\S+) *\}\}", value_of, text)


def read_commands(log):
    """Each as its name, properties and message."""
    for line in log.splitlines():
        if match := re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line) or re.search(r"##\[([\w-]+) ?(.*?)\](.*)", line):
            pairs = (pair.split("=", 1) for pair in match[2].split(",") if pair)
            yield match[1], {key: urllib.parse.unquote(value) for key, value in pairs}, urllib.parse.unquote(match[3])


class Job:
    """Starts at once. `workflow` names an example, whose steps, permissions and inputs are then used."""

    def __init__(self, lab, event_name, sha, event=None, ref="refs/heads/main", workflow="pull-request", **options):
        github, event = lab.github, event or {}
        self.run_id = options.get("run_id") or next(RUN_IDS)
        self.folder = lab.folder / f"job-{next(RUN_IDS)}"
        self.workspace = self.folder / "workspace"
        self.workspace.mkdir(parents=True)
        example = yaml.safe_load((ROOT / f"examples/workflows/{workflow}.yml").read_text())
        assert event_name in example[True] or options.get("is_miswritten")  # YAML 1.1 reads `on` as true
        [job] = example["jobs"].values()
        if any(step["uses"].startswith("actions/checkout") for step in job["steps"]):
            for step in (
                ["init", "-q"],
                ["remote", "add", "origin", f"{github.url}/{github.name}"],
                ["fetch", "-q", "--depth=1", "origin", sha],
                ["checkout", "-q", sha],
            ):
                subprocess.run(["git", *step], cwd=self.workspace, env=lab.environment, check=True)

        defaults = {name: value.get("default", "") for name, value in ACTION["inputs"].items()}
        inputs = (
            job["steps"][-1]["with"] | {"server": lab.url, "binary": BUILD / "archgrid"} | options.get("inputs", {})
        )
        assert set(inputs) <= set(defaults)
        self.contexts = {
            "inputs": defaults | inputs,
            "github": {"event": event, "action_repository": "lab/archgrid"},
            "steps": {},
        }
        claims = {
            "event_name": event_name,
            "sha": sha,
            "ref": ref,
            "run_id": str(self.run_id),
            "actor": options.get("actor", "maintainer"),
        }
        claims["base_ref"] = "main" if event_name == "pull_request" else ""
        claims["head_ref"] = options.get("head_ref", "")
        (self.folder / "event").write_text(json.dumps(event))
        self.environment = {name: value for name, value in lab.environment.items() if name != "ARCHGRID_TOKEN"}
        self.environment |= {f"GITHUB_{name.upper()}": value for name, value in claims.items()}
        self.environment |= {
            **{"GITHUB_ACTIONS": "true", "GITHUB_JOB": "gpu", "GITHUB_ACTION": "archgrid", "GITHUB_ACTION_PATH": ROOT},
            **{"GITHUB_RUN_ATTEMPT": str(options.get("attempt", 1)), "GITHUB_EVENT_PATH": self.folder / "event"},
            **{"GITHUB_SERVER_URL": github.url, "GITHUB_REPOSITORY": REPOSITORY, "GITHUB_WORKSPACE": self.workspace},
            **{"RUNNER_TEMP": self.folder, "XDG_DATA_HOME": self.folder, "CURL_CA_BUNDLE": github.certificate},
            **options.get("environment", {}),
        }
        is_fork = event_name == "pull_request" and event["pull_request"]["head"]["repo"]["full_name"] != REPOSITORY
        if example["permissions"].get("id-token") == "write" and not is_fork and options.get("has_oidc", True):
            github.jobs[self.folder.name] = claims
            self.environment["ACTIONS_ID_TOKEN_REQUEST_URL"] = github.token_url
            self.environment["ACTIONS_ID_TOKEN_REQUEST_TOKEN"] = self.folder.name

        *first_steps, last_step = ACTION["runs"]["steps"]
        if all(self.start(lab, step).wait(120) == 0 and self.keep_outputs(step) for step in first_steps):
            self.start(lab, last_step)

    def start(self, lab, step):
        assert "${{" not in step["run"], "inputs reach scripts through the environment only"
        self.step = step
        self.files = {name: self.folder / f"{step['id']}-{name}" for name in ("OUTPUT", "PATH", "STEP_SUMMARY")}
        for file in self.files.values():
            file.touch()
        environment = self.environment | {f"GITHUB_{name}": file for name, file in self.files.items()}
        environment |= {name: expand(value, self.contexts) for name, value in step["env"].items()}
        (self.folder / "script").write_text(step["run"])
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", self.folder / "script"]
        self.process = Process(command, self.folder / f"{step['id']}.log", env=environment, cwd=self.workspace)
        lab.processes.append(self.process)
        return self.process

    def keep_outputs(self, step):
        outputs = dict(line.split("=", 1) for line in self.files["OUTPUT"].read_text().splitlines())
        self.contexts["steps"][step["id"]] = {"outputs": outputs}
        return True

    def finish(self):
        self.exit_code = self.process.wait(300)
        self.keep_outputs(self.step)
        self.outputs = {name: expand(output["value"], self.contexts) for name, output in ACTION["outputs"].items()}
        self.log = self.process.log.read_text()
        self.summary = self.files["STEP_SUMMARY"].read_text()
        self.commands = list(read_commands(self.log))
        self.errors = [(properties, message) for name, properties, message in self.commands if name == "error"]
        assert len(self.summary.encode()) < 1 << 20 and len(self.errors) <= 10
        assert all(len(message) <= 4096 for _, _, message in self.commands)
        return self

    def cancel(self):
        """Only the step's first process is told, and GitHub is less gentle after 7.5 s."""
        self.process.send_signal(signal.SIGINT)
        self.process.wait(7.5)
        return self.finish()
