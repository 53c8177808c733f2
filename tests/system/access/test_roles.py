"""Every route, with every kind of caller."""

import json
import re
import time

import pytest
from lab import ROOT, Lab

ROUTES = re.findall(r'\{"(GET|POST)",\s+"([^"]+)"', (ROOT / "server/routes/routes.cpp").read_text())
ROLES = ["admin", "agent", "trigger", "upload", "read"]
TOKENS = {*ROLES, *[f"{role} elsewhere" for role in ROLES], "host"}
EVERYONE = TOKENS | {"nobody", "invitation"}
READERS = {"admin", "trigger", "read"}
ANY_READER = READERS | {f"{role} elsewhere" for role in READERS}

# Who gets in, where project 1 is private. "elsewhere" is a scope without that project. A new route must be added here.
RULES = {
    r"GET /(api/v1/)?(projects|runs|cells|attempts)/\{id\}.*|POST /projects/\{id\}/check": READERS,
    r"GET /(|healthz|account|upload|static/.*|api/v1/(openapi.yaml|projects|runs|troubles))|POST /account": EVERYONE,
    r"GET /(hosts|metrics|api/v1/(hosts|fleet))": ANY_READER,
    r"GET /api/v1/identity": TOKENS,
    r"POST /api/v1/runs(/\{id\}/(cancel|rerun))?": {"admin", "trigger"},
    r"POST /(api/v1/)?cells/\{id\}/bisection": {"admin", "trigger"},
    r"POST /api/v1/trial-notices|GET /api/v1/deliveries": {"admin"},
    r"POST /api/v1/(hosts|claims)": {"admin", "admin elsewhere", "agent", "agent elsewhere"},
    r"POST /api/v1/reports": {"admin", "admin elsewhere", "upload", "upload elsewhere"},
    r"\w+ /api/v1/leases/.*": {"admin", "host"},
    r"POST /api/v1/host-states": {"admin", "host"},
    r"POST /api/v1/webhooks/github": set(),
    r"POST /api/v1/joins": {"invitation"},
    r"POST /hosts|\w+ /api/v1/(tokens.*|admin-actions|retirements|projects/\{id\}/privacy|runs/\{id\}/remove)": {
        "admin"
    },
}


@pytest.fixture
def private(tmp_path):
    """Project 1 has a run, whose first cell the joined host "box" is building."""
    with Lab(tmp_path, "--private-projects") as lab:
        lab.succeed("join", lab.invite(), "--server", lab.url, "--data", tmp_path / "box", "--name", "box")
        lab.host_token = json.loads((tmp_path / "box/credential.json").read_text())["server"]["token"]
        lab.queue("classified", "{name: classified, gpus: 0, matrix: {size: [1, 2]}, build: make}")
        lab.lease = lab.claim("box", lab.host_token)["build_lease"]
        yield lab


def callers(lab):
    def token(**fields):
        return lab.post("tokens", fields)["secret"]

    tokens = {role: token(role=role) for role in ROLES}
    tokens |= {f"{role} elsewhere": token(role=role, scope=["example.test/other"]) for role in ROLES}
    return tokens | {"nobody": "", "invitation": token(is_invitation=True), "host": lab.host_token}


@pytest.mark.parametrize(("method", "route"), ROUTES)
def test_each_route_lets_in_exactly_its_callers(private, method, route):
    [allowed] = [names for pattern, names in RULES.items() if re.fullmatch(pattern, f"{method} {route}")]
    tokens = callers(private)
    spare_token = private.post("tokens", {})["token"]["id"]
    files = {"static": "style.css", "cells": "junit.xml"}
    path = route.format(
        id=spare_token if "tokens" in route else 1,
        lease=private.lease,
        file=files.get(route.split("/")[1], "badge.svg"),
    )
    source = {"repository": "https://example.test/classified", "digest": "a" * 40, "matrix_path": "archgrid.yml"}
    body = {
        **{"source": source, "matrix_text": "build: make", "protocol": 1, "host": "shared", "agent_id": "one"},
        **{"name": "box", "state": "draining", "is_private": True, "claim_id": "x", "credential_sha256": "0" * 64},
    }
    # Those who are refused go first, as the others may change things.
    for name in sorted(tokens, key=lambda name: (name in allowed, name)):
        status, text = private.fetch(path, body if method == "POST" else None, tokens[name])
        assert status < 500
        lacks_only_a_part = "has not kept" in text or "no bisection" in text
        assert (status not in (401, 403, 404) or lacks_only_a_part) == (name in allowed), (name, status, text)
        assert name in READERS or status == 403 or "classified" not in text, (name, text)


def test_a_private_project_cannot_be_reached_through_a_public_one(private):
    private.queue("open")
    private.succeed("project", "public", "2", "--data", private.data)
    assert private.fetch("/runs/2", token="")[0] == 200
    for path in ("/projects/2/compare?from=1", "/api/v1/projects/2/compare?to=1", "/?project=1", "/runs/1"):
        assert private.fetch(path, token="")[0] == 404, path
    assert json.loads(private.fetch("/api/v1/runs?project=1", token="")[1]) == {"runs": []}
    assert "there is no run 1" in private.fetch("/runs/1", token="")[1]

    outsider = private.new_token("trigger", "--project", "example.test/open")
    fleet = json.loads(private.fetch("/api/v1/fleet", token=outsider)[1])
    assert {entry["run_id"] for entry in fleet["work"] + fleet["queue"]} == {2}
    assert "example.test" not in private.fetch("/api/v1/hosts", token=outsider)[1]

    def request(repository):
        source = {"repository": f"https://example.test/{repository}", "digest": "a" * 40, "matrix_path": "a.yml"}
        return {"request_id": "guessed", "source": source, "matrix_text": "build: make"}

    private.post("runs", request("classified"))
    assert private.fetch("/api/v1/runs", request("open"), outsider)[0] == 409

    private.succeed("export", private.folder / "site", "--data", private.data)
    site = "".join(file.read_text() for file in (private.folder / "site").iterdir())
    assert "example.test/open" in site and "classified" not in site


def test_a_scope_limits_writes_to_public_projects_too(empty):
    empty.queue("solver")
    outsider = empty.new_token("trigger", "--project", "https://example.test/solver-gpu.git")
    assert empty.fetch("/api/v1/runs/1", token=outsider)[0] == 200
    assert empty.fetch("/api/v1/runs/1/cancel", {}, outsider)[0] == 403
    assert empty.queue("solver-gpu", token=outsider)["id"] == 2


def test_an_agent_gets_only_cells_in_its_scope(empty):
    empty.queue("solver")
    assert empty.claim(token=empty.new_token("agent", "--project", "example.test/other")) is None
    cell = empty.api("cells/1")
    assert (cell["state"], "scope" in cell["reason"]) == ("unavailable", True)


def test_an_agent_writes_only_to_its_own_leases(empty):
    own, other = empty.new_token("agent"), empty.new_token("agent")
    empty.queue()
    lease = empty.claim("box", own)["build_lease"]
    for action in ("heartbeat", "log", "report"):
        assert empty.fetch(f"/api/v1/leases/{lease}/{action}", {"outcome": {"state": "built"}}, other)[0] == 403
    assert (empty.cell(1)["state"], empty.cell(1)["log"]) == ("building", "")
    empty.post(f"leases/{lease}/report", {"outcome": {"state": "built"}}, own)
    assert empty.cell(1)["state"] == "built"


def test_tokens_expire_and_are_listed_revoked_and_recorded(empty):
    brief = empty.new_token("read", "--expires", "1s")
    nightly = empty.new_token("trigger", "--name", "nightly", "--project", "builtin:kernels", "--expires", "90d")
    empty.succeed("token", "revoke", "3", "--server", empty.url)
    time.sleep(1.1)
    assert "this token has expired" in empty.fetch("/api/v1/identity", token=brief)[1]
    assert "this token was revoked" in empty.fetch("/api/v1/identity", token=nightly)[1]
    listing = empty.succeed("token", "list", "--data", empty.data)
    assert re.search(r"3 +trigger +nightly +builtin:kernels .* was revoked", listing) and nightly not in listing
    audit = empty.succeed("audit", "--server", empty.url).splitlines()
    assert re.search(r"token 1 +revoked token 3 \(nightly\)", audit[1])
    assert re.search(r"on the server's machine +created token 3 \(nightly\): trigger, for builtin:kernels", audit[2])


def test_failed_logins_are_limited_by_the_address_that_a_trusted_proxy_saw(tmp_path):
    with Lab(tmp_path, "--trusted-proxy", "127.0.0.1") as lab:

        def status(token, address):
            return lab.fetch("/api/v1/identity", token=token, headers={"X-Forwarded-For": address})[0]

        assert status(lab.token, "192.0.2.1") == 200
        assert [status("wrong", f"claimed-{n}, 192.0.2.1") for n in range(12)] == [401] * 10 + [429] * 2
        assert lab.fetch("/account", b"token=wrong", "", {"X-Forwarded-For": "192.0.2.1"})[0] == 429
        assert (status(lab.token, "192.0.2.1"), status("wrong", "192.0.2.2")) == (200, 401)
        lab.restart_server()
        assert [status("wrong", f"192.0.2.{n}") for n in range(11)] == [401] * 10 + [429]
