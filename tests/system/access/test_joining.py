import json
import time


def join(lab, invitation, folder, name="box"):
    return lab.archgrid("join", invitation, "--server", lab.url, "--data", lab.folder / folder, "--name", name)


def credential(lab, folder):
    return json.loads((lab.folder / folder / "credential.json").read_text())["server"]["token"]


def test_an_invitation_works_once_and_briefly(empty):
    invitation, brief = empty.invite(), empty.invite("--expires", "1s")
    assert join(empty, invitation, "first").returncode == 0
    assert (empty.folder / "first/credential.json").stat().st_mode & 0o077 == 0
    time.sleep(1.1)
    for token, reason in ((invitation, "has been used"), (brief, "has expired"), (empty.token, "needs an invitation")):
        refused = join(empty, token, "second", "other")
        assert (refused.returncode, reason in refused.stderr) == (2, True), refused.stderr
    assert list((empty.folder / "second").iterdir()) == []
    assert "at most 7 days" in empty.archgrid("invite", "--data", empty.data, "--expires", "8d").stderr


def test_a_join_whose_answer_was_lost_can_be_repeated(empty):
    invitation, body = empty.invite(), {"host": "box", "credential_sha256": "1" * 64}
    assert empty.post("joins", body, invitation) == empty.post("joins", body, invitation)


def test_a_host_speaks_only_for_itself_and_only_an_admin_can_replace_it(empty):
    join(empty, empty.invite(), "first")
    for host, token in (("other", credential(empty, "first")), ("box", empty.new_token("agent"))):
        assert empty.fetch("/api/v1/hosts", {"protocol": 1, "host": host, "agent_id": "x"}, token)[0] == 403
    assert "invite --host box" in join(empty, empty.invite(), "second").stderr
    assert "as box" in join(empty, empty.invite("--host", "box"), "second", "ignored").stdout
    statuses = [empty.fetch("/api/v1/identity", token=credential(empty, folder))[0] for folder in ("first", "second")]
    assert statuses == [401, 200]


def test_a_waiting_agent_starts_with_a_join_and_stops_when_it_is_retired(empty):
    agent = empty.start("agent", "--data", empty.folder / "box", "--wait-for-join")
    agent.await_text("waiting for 'archgrid join'")
    join(empty, empty.invite(), "box")
    empty.await_host("box", agent)
    empty.succeed("retire", "box", "--server", empty.url)
    agent.await_text(r"(?s)this token was revoked.*waiting for 'archgrid join'")
    assert empty.api("hosts")["hosts"] == []
    join(empty, empty.invite(), "box")
    empty.await_host("box", agent)


def test_an_agent_without_a_credential_says_what_to_do(empty):
    refused = empty.archgrid("agent", "--data", empty.folder / "box")
    assert (refused.returncode, "run 'archgrid join'" in refused.stderr) == (2, True)
