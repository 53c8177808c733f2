import base64
import hashlib
import hmac
import json
import time

import pytest
from cryptography.hazmat.primitives import serialization
from lab import wait_for
from stand_in import new_key

COMMIT = "a" * 40


def claims_of(lab, **changes):
    return {"aud": lab.url, "event_name": "push", "ref": "refs/heads/topic", "sha": COMMIT} | changes


def start(lab, token, commit=COMMIT, repository=None, **fields):
    source = {"repository": repository or lab.github.clone_url, "digest": commit, "matrix_path": "archgrid.yml"}
    status, text = lab.fetch("/api/v1/runs", {"source": source, "matrix_text": "build: make"} | fields, token)
    return status, json.loads(text)


def encoded(data):
    return base64.urlsafe_b64encode(data if isinstance(data, bytes) else json.dumps(data).encode()).decode().strip("=")


def bad_tokens(lab):
    sign, now = lab.github.sign, int(time.time())
    header, claims, signature = sign(claims_of(lab)).split(".")
    other_claims = sign(claims_of(lab, ref="refs/heads/main")).split(".")[1]
    public_key = lab.github.keys["first"].public_key()
    public_pem = public_key.public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    with_hmac = f"{encoded({'alg': 'HS256', 'kid': 'first'})}.{claims}"
    return {
        "forged": sign(claims_of(lab), key=new_key()),
        "altered": f"{header}.{other_claims}.{signature}",
        "unsigned": f"{header}.{claims}.",
        "unknown key": sign(claims_of(lab), key=new_key(), key_id="mine"),
        "alg none": f"{encoded({'alg': 'none', 'kid': 'first'})}.{claims}.",
        "public key as a secret": f"{with_hmac}.{encoded(hmac.digest(public_pem, with_hmac.encode(), hashlib.sha256))}",
        "expired": sign(claims_of(lab, exp=now - 120)),
        "endless": sign(claims_of(lab, exp=None)),
        "early": sign(claims_of(lab, nbf=now + 600)),
        "wrong audience": sign(claims_of(lab, aud="https://other.test")),
        "wrong issuer": sign(claims_of(lab, iss="https://other.test")),
        "wrong repository": sign(claims_of(lab, repository_id="4712")),
        "no repository": sign(claims_of(lab, repository_id="")),
        "garbage": "a.b.c",
        "empty": "..",
        "not ASCII": f"{header}.{claims}.{signature}\u00ff",
        "short": f"{header}.{claims}.AAAA",
        "unknown algorithm": f"{encoded({'alg': 'RS1', 'kid': 'first'})}.{claims}.{signature}",
        "odd type": f"{encoded({'alg': 'RS256', 'kid': 'first', 'typ': 5})}.{claims}.{signature}",
    }


@pytest.mark.parametrize(
    "reasons",
    [
        dict.fromkeys(("forged", "altered", "unsigned"), "its signature is wrong")
        | {"unknown key": "GitHub has no key 'mine'", "alg none": "its algorithm is 'none'", "garbage": "base64url"}
        | {"public key as a secret": "its algorithm is 'HS256'"},
        {"expired": "it has expired", "endless": "exp: it is missing", "early": "not valid yet"}
        | {"wrong audience": "its audience is", "wrong issuer": "its issuer is", "no repository": "no entry with"}
        | {"wrong repository": "no entry with 'repository-id: 4712'"},
        dict.fromkeys(("empty", "not ASCII"), "base64url")
        | {"short": "its signature is wrong", "unknown algorithm": "its algorithm is 'RS1'", "odd type": "typ: "},
    ],
    ids=["signatures", "claims", "forms"],
)
def test_a_bad_token_is_refused_with_its_reason(lab, reasons):
    tokens = bad_tokens(lab)
    for name, reason in reasons.items():
        status, answer = start(lab, tokens[name])
        assert (status, reason in answer["error"]) == (401, True), (name, answer)
    assert lab.runs() == [] and start(lab, lab.github.sign(claims_of(lab)))[0] == 201


def test_a_new_key_is_fetched_and_a_withdrawn_one_ends(lab):
    old = lab.github.sign(claims_of(lab))
    assert start(lab, old)[0] == 201
    lab.github.keys = {"second": new_key()}
    time.sleep(2.1)  # the least time between two fetches
    assert (start(lab, lab.github.sign(claims_of(lab)))[0], start(lab, old)[0]) == (201, 401)


def test_trust_comes_from_the_claims(lab):
    token = lab.github.sign(claims_of(lab))
    assert start(lab, token, provenance={"ref": "refs/heads/main"})[1]["provenance"]["ref"] == "refs/heads/topic"
    assert start(lab, token, commit="b" * 40)[0] == start(lab, token, repository=lab.github.clone_url + "-2")[0] == 403
    assert lab.fetch("/api/v1/tokens", token=token)[0] == 403

    token = lab.github.sign(claims_of(lab, event_name="pull_request", ref="refs/pull/9/merge"))
    assert start(lab, token, provenance={"ref": "refs/heads/main"})[1]["provenance"]["pull_request"] == 9

    lab.github.pulls[9] = {"head": {"sha": COMMIT}, "base": {"ref": "main"}}
    wish = {"provenance": {"ref": "refs/heads/main", "pull_request": 9}, "github": {"approver": "maintainer"}}
    for event in ("pull_request_target", "issue_comment", "workflow_run", "an_event_of_the_future"):
        assert start(lab, lab.github.sign(claims_of(lab, event_name=event, actor="stranger")), **wish)[0] == 403
        assert start(lab, lab.github.sign(claims_of(lab, event_name=event)), **wish)[1]["provenance"]["trust"] == "fork"


def test_a_job_cannot_give_a_status_to_a_commit_that_it_did_not_test(lab):
    lab.github.commit({})
    _, merge = lab.github.push_to_pull_request(9, {})
    other = lab.github.commit({}, "refs/heads/other")
    token = lab.github.sign(claims_of(lab, event_name="pull_request", ref="refs/pull/9/merge", sha=merge))
    assert start(lab, token, merge, github={"head_commit": other})[0] == 201
    lab.server.await_text("its commit is not a merge of")
    wait_for(lambda: "archgrid_github_outbox 0" in lab.fetch("/metrics")[1])
    assert lab.github.statuses == []


def test_a_job_cancels_only_its_own_repositorys_run_of_a_bundled_suite(lab):
    lab.link({"url": lab.github.clone_url + "-2", "repository-id": 4712})
    own, other = (lab.github.sign(claims_of(lab, **changes)) for changes in ({}, {"repository_id": "4712"}))
    scoped = lab.new_token("trigger", "--project", "builtin:kernels", "--project", "example.test/other")
    request = {"matrix_text": "source: builtin:kernels", "supersedes": True}
    for token in (own, other):
        lab.post("runs", request, token)
    assert [lab.fetch("/api/v1/runs/1/cancel", {}, token)[0] for token in (other, scoped)] == [403, 403]
    assert lab.api("runs/1")["verdict"] is None
    assert lab.post("runs/1/cancel", {}, own)["verdict"] == lab.post("runs/2/cancel", {})["verdict"] == "incomplete"
