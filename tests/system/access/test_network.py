"""TLS, proxies and the limits on connections."""

import contextlib
import json
import re
import select
import shutil
import socket
import socketserver
import ssl
import threading

import pytest
from lab import Lab, Process, free_port, make_certificate, wait_for
from playwright.sync_api import expect


@pytest.fixture
def secure(tmp_path):
    certificate = make_certificate(tmp_path / "tls", "server.test")
    with Lab(tmp_path, "--tls-certificate", certificate, "--tls-key", tmp_path / "tls/key.pem") as lab:
        lab.certificate = certificate
        lab.tls = ssl.create_default_context(cafile=certificate)
        yield lab


def connect(lab):
    return socket.create_connection(("127.0.0.1", int(lab.url.split(":")[2])), timeout=60)


def test_clients_verify_the_certificate(secure):
    listing = ["token", "list", "--server", secure.url]
    for options in ([], ["--ca-file", make_certificate(secure.folder / "other")]):
        refused = secure.archgrid(*listing, *options)
        assert (refused.returncode, "cannot trust" in refused.stderr, "--ca-file" in refused.stderr) == (2, True, True)
    assert "admin" in secure.succeed(*listing, "--ca-file", secure.certificate)
    assert "use https://" in secure.archgrid("token", "list", "--server", secure.url.replace("https", "http")).stderr


def test_the_invitations_command_trusts_its_own_server_and_no_other(secure):
    join = secure.succeed("invite", "--data", secure.data).split()[1:]
    other_key = "sha256//" + "A" * 43 + "="
    refused = secure.archgrid(*join[:-1], other_key, "--data", secure.folder / "agent")
    assert (refused.returncode, "cannot trust" in refused.stderr) == (2, True), refused.stderr
    assert secure.archgrid(*join[:-1], secure.certificate, "--data", secure.folder / "agent").returncode == 2
    secure.succeed(*join, "--data", secure.folder / "agent")


def test_a_renewed_certificate_is_used_without_a_restart_and_a_broken_one_is_not(secure):
    renewed = make_certificate(secure.folder / "renewed")
    shutil.copy(renewed, secure.certificate)
    assert secure.fetch("/healthz")[0] == 200
    shutil.copy(renewed.with_name("key.pem"), secure.certificate.with_name("key.pem"))
    secure.tls = ssl.create_default_context(cafile=renewed)
    assert secure.fetch("/healthz")[0] == 200


def test_a_key_that_does_not_fit_is_refused_by_name(empty):
    first, second = make_certificate(empty.folder / "first"), make_certificate(empty.folder / "second")
    options = ["--tls-certificate", first, "--tls-key", second.with_name("key.pem")]
    refused = empty.archgrid("server", "--data", empty.folder / "more", "--listen", "127.0.0.1:0", *options)
    assert (refused.returncode, "is not the key of" in refused.stderr) == (2, True)


@contextlib.contextmanager
def proxy_to(lab):
    """Takes every request to the lab's server, whatever host it names. Yields the requests' first lines."""
    seen = []

    class Tunnel(socketserver.BaseRequestHandler):
        def handle(self):
            head = self.request.recv(65536)
            seen.append(head.decode().splitlines()[0])
            with connect(lab) as server:
                if head.startswith(b"CONNECT"):
                    self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    server.sendall(head.replace(b"http://server.test", b"", 1))
                while data := (source := select.select([server, self.request], [], [])[0][0]).recv(65536):
                    (self.request if source is server else server).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        for name in ("http_proxy", "https_proxy"):
            lab.environment[name] = f"http://user:hunter2@127.0.0.1:{proxy.server_address[1]}"
        try:
            yield seen
        finally:
            proxy.shutdown()


def test_clients_honour_a_proxy_and_check_the_name(secure):
    with proxy_to(secure) as seen:
        doctor = secure.succeed("doctor", "--server", "https://server.test", "--ca-file", secure.certificate)
        assert re.search(r"(?s)clock +0 s.*disk +\d+ GiB free.*from https_proxy.*role 'admin'", doctor)
        assert "hunter2" not in doctor and seen[0].startswith("CONNECT server.test:443")
        refused = secure.archgrid("doctor", "--server", "https://other.test", "--ca-file", secure.certificate)
        assert (refused.returncode, "other.test" in refused.stdout) == (3, True)


def test_a_token_is_not_sent_in_the_clear_unless_told_to(empty):
    with proxy_to(empty) as seen:
        refused = empty.archgrid("token", "list", "--server", "http://server.test")
        assert (refused.returncode, "--allow-plain-http" in refused.stderr, seen) == (2, True, [])
        assert "admin" in empty.succeed("token", "list", "--server", "http://server.test", "--allow-plain-http")
        empty.environment["ARCHGRID_ALLOW_PLAIN_HTTP"] = "1"
        assert "admin" in empty.succeed("token", "list", "--server", "http://server.test")


@pytest.mark.parametrize("upstream_path", ["", "/"], ids=["prefix kept", "prefix removed"])
def test_a_browser_signs_in_behind_nginx_under_a_prefix(tmp_path, open_page, upstream_path):
    port = free_port()
    public = f"http://127.0.0.1:{port}/lab/archgrid"
    with Lab(tmp_path, "--public-url", public + "/", "--private-projects") as lab:
        lab.queue()
        lab.build()
        temporary = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; {temporary}"
            f"server {{ listen 127.0.0.1:{port};"
            f"location /lab/archgrid/ {{ proxy_pass {lab.url}{upstream_path}; }} }} }}"
        )
        nginx = ["/usr/sbin/nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]
        lab.processes.append(Process(nginx, tmp_path / "nginx.log"))
        wait_for((tmp_path / "pid").exists)

        page = open_page(public + "/cells/1")
        page.get_by_role("link", name="sign in").click()
        page.get_by_label("Token").fill(lab.new_token("agent"))
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("can sign in")
        page.get_by_label("Token").fill(f" {lab.token} ")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Log", exact=True).click()
        expect(page.locator(".log")).to_contain_text("compiled")
        assert page.locator(".bar").evaluate("bar => getComputedStyle(bar).display") == "flex"

        page.get_by_role("link", name="Hosts").click()
        page.get_by_role("button", name="Make a join command").click()
        command = page.locator("pre").inner_text().split()
        assert f"Joined {public}" in lab.succeed(*command[1:], "--data", tmp_path / "agent")

        [cookie] = page.context.cookies()
        assert (cookie["httpOnly"], cookie["path"]) == (True, "/lab/archgrid/")
        session = {"Cookie": f"{cookie['name']}={cookie['value']}"}
        assert lab.fetch("/api/v1/runs/1", None, "", session)[0] == 200
        assert lab.fetch("/api/v1/runs/1/rerun", {}, "", session)[0] == 401
        assert lab.fetch("/hosts", {}, "", session | {"Sec-Fetch-Site": "same-site"})[0] == 401
        page.get_by_role("link", name="Account").click()
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("main")).to_contain_text("The projects here are private")
        assert lab.fetch("/api/v1/runs/1", None, "", session)[0] == 404


def test_revoking_a_token_ends_its_sessions(empty, open_page):
    page = open_page(empty.url + "/account?next=//elsewhere.test/")
    page.get_by_label("Token").fill(empty.new_token("read"))
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Account").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Signed in")
    empty.post("tokens/2/revoke", {})
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in")


def test_a_connection_past_the_limit_is_told_so(tmp_path):
    with Lab(tmp_path, "--max-connections", "2") as lab:
        with connect(lab), connect(lab):
            status, text = lab.fetch("/healthz")
            assert (status, json.loads(text)["error"]) == (503, "the server is at its limit of 2 connections")
        wait_for(lambda: lab.fetch("/healthz")[0] == 200)


def test_an_idle_connection_is_closed_and_a_slow_one_is_told_why(secure):
    key = secure.certificate.with_name("key.pem")
    secure.restart_server("--idle-seconds", "1", "--tls-certificate", secure.certificate, "--tls-key", key)
    with connect(secure) as idle, secure.tls.wrap_socket(connect(secure), server_hostname="localhost") as slow:
        slow.sendall(b"GET / HTTP/1.1\r\n")
        assert re.match(rb"(?s)HTTP/1.1 408.*did not arrive within 1 s", slow.makefile("rb").read())
        assert idle.recv(1) == b""
