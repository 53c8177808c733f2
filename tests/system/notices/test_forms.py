"""What mail servers and chats are sent."""

import email
import email.policy
import hashlib
import hmac

import pytest
from history import Mailpit
from lab import free_port, wait_for

NAME = "sölver Bcc: x@example.test =?utf-8?Q?a?= <!channel> @everyone ``` & [a](https://example.test)"
SUBJECT = ".\r.\rBcc: x@example.test " + "très long " * 30


def break_project(lab, name):
    lab.start_agent("box")
    lab.change(SUBJECT, {"archgrid.yml": {"name": name, "test": "false"}})
    lab.trigger("project")


@pytest.mark.parametrize("name", [NAME, "a =?utf-8?Q?b?= c"])
def test_users_text_stays_text_in_a_mail(history, name):
    mailpit = Mailpit(history)
    history.follow(*mailpit.options, notify="mailto:team@example.test")
    break_project(history, name)
    [listed] = wait_for(mailpit.mails)
    raw = mailpit.get(f"message/{listed['ID']}/raw")
    assert raw.isascii()
    assert max(len(line) for line in raw.splitlines() if not line.startswith(b"Received")) <= 100
    mail = email.message_from_bytes(raw, policy=email.policy.strict)
    assert mail["Subject"] == listed["Subject"] == " ".join(name.split()) + " on main is broken in 1 of 1 cell"
    assert (mail["To"], listed["Bcc"]) == ("team@example.test", [])
    assert "très long très long" in mail.get_content()


def test_each_webhook_gets_its_form_signed(history):
    (history.folder / "secret").write_text("\ufeffa secret\r\n")
    url = history.receiver.url
    addresses = [f"{form}+{url}/{form}" for form in ("slack", "discord")] + [f"{url}/hooks/{'a1' * 13}", f"{url}/json"]
    history.follow("--notify-secret-file", history.folder / "secret", "--notify", addresses[0], notify=addresses)
    break_project(history, NAME)
    wait_for(lambda: len(history.receiver.posts) == 4)
    for post in history.receiver.posts:
        signature = hmac.new(b"a secret", post["bytes"], hashlib.sha256).hexdigest()
        assert post["headers"]["X-Archgrid-Signature-256"] == "sha256=" + signature
    slack, discord, mattermost, plain = (post["json"] for post in history.receiver.posts)
    for text in (slack["text"], discord["content"], mattermost["text"]):
        before, _, link = text.split("```")
        assert (before, link) == ("", f"\n{history.url}/cells/1")
    assert "&lt;!channel&gt;" in slack["text"]
    assert discord["allowed_mentions"] == {"parse": []}
    assert "<!channel>" not in mattermost["text"]
    assert "@everyone" not in mattermost["text"]
    assert (plain["kind"], plain["ref"], plain["project_id"]) == ("broken", "refs/heads/main", 1)


def test_a_trial_says_what_each_address_answered(history):
    assert history.archgrid("notify", "--server", history.url).returncode == 2
    mailpit = Mailpit(history)
    (history.folder / "mail-password").write_text("wrong")
    closed = f"127.0.0.1:{free_port()}"
    history.follow(
        *mailpit.options, notify=["mailto:team@example.test", history.receiver.url, f"http://{closed}/token"]
    )
    result = history.archgrid("notify", "--server", history.url)
    assert result.returncode == 3
    mail, good, bad = result.stdout.splitlines()
    assert mail.startswith("team@example.test: failed")
    assert "535" in mail
    assert good.endswith(": sent")
    assert f"{closed}: failed" in bad
    assert "token" not in bad
    assert history.fetch("/api/v1/trial-notices", {}, history.new_token("trigger"))[0] == 403


@pytest.mark.parametrize(
    ("tls", "start", "words"),
    [
        ("--smtp-require-tls", "smtps://127.0.0.1", "sent"),
        (None, "smtp://127.0.0.1", "sent"),
        (None, "smtp://127.1", "STARTTLS not supported"),  # the same address, which does not look like loopback
    ],
)
def test_only_loopback_may_do_without_tls(history, tls, start, words):
    mailpit = Mailpit(history, tls)
    url = f"{start}:{mailpit.smtp.split(':')[1]}"
    history.follow("--smtp-url", url, *mailpit.options[2:], notify="mailto:team@example.test")
    assert words in history.archgrid("notify", "--data", history.data).stdout
    assert len(mailpit.mails()) == (words == "sent")


def test_mail_is_not_sent_to_a_server_that_is_not_trusted(history):
    mailpit = Mailpit(history)
    history.follow(*mailpit.options[:-2], notify="mailto:team@example.test")
    assert "certificate" in history.archgrid("notify", "--data", history.data).stdout
    assert mailpit.mails() == []


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("http://chat.example.test/hook", "needs https://"),
        ("http://127.0.0.1.example.test/hook", "needs https://"),
        ("mailto:a@example.test,b@example.test", "not one mailbox"),
        ("mailto:a@example.test?bcc=b@example.test", "not one mailbox"),
        ("file:///etc/hostname", "expected mailto:"),
        ("mailto: a@example.test", "needs --smtp-url"),
    ],
)
def test_a_bad_address_stops_the_server_with_its_reason(history, address, words):
    rules = history.folder / "rules.yml"
    rules.write_text(f"- url: file://{history.folder}/project\n  notify:\n    - {address}\n")
    result = history.archgrid("server", "--data", history.folder / "other", "--repositories", rules)
    assert result.returncode == 2
    assert words in result.stderr
