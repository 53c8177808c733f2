"""The packages, unpacked outside the checkout and run as an ordinary user."""

import json
import os
import shutil
import subprocess

import pytest
from lab import Process, free_port

USER = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def output(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def with_package(unpacked):
    return {"PATH": f"{unpacked}/deb/usr/bin:/usr/bin:/bin"}


def test_the_packages_hold_the_same_files(unpacked):
    for kind in ("deb", "rpm"):
        output("diff", "-r", unpacked / "tarball", unpacked / kind / "usr")
    assert "bubblewrap" in output("dpkg-deb", "--field", *unpacked.glob("*.deb"), "Depends")
    described = output("rpm", "--query", "--requires", "--scripts", "--package", *unpacked.glob("*.rpm"))
    assert "bubblewrap" in described and "archgrid-set-up" in described


def test_pip_installs_the_command(unpacked, tmp_path):
    output("/usr/bin/python3", "-m", "pip", "install", "--no-index", "--target", tmp_path, *unpacked.glob("*.whl"))
    output("cmp", tmp_path / "bin/archgrid", unpacked / "tarball/bin/archgrid")
    assert output(tmp_path / "bin/archgrid", "--version").startswith("archgrid ")


def test_systemd_accepts_the_units(unpacked, tmp_path):
    for unit in (unpacked / "deb/usr/lib/systemd/system").iterdir():
        (tmp_path / unit.name).write_text(
            unit.read_text()
            .replace("=archgrid ", f"={unpacked}/deb/usr/bin/archgrid ")
            .replace("Pre=archgrid", f"Pre={unpacked}/deb/usr/bin/archgrid")
        )
    units = list(tmp_path.iterdir())
    result = subprocess.run(["systemd-analyze", "verify", "--man=no", *units], capture_output=True, text=True)
    assert (len(units), result.returncode, "archgrid" in result.stderr) == (2, 0, False), result.stderr


def test_set_up_stops_with_advice_where_archgrid_does_not_start(unpacked):
    programs = unpacked / "tarball/bin"
    as_root = ["bwrap", "--unshare-user", "--uid", "0", "--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", "/run"]
    broken = ["--ro-bind", shutil.which("false"), programs / "archgrid"]
    result = subprocess.run([*as_root, *broken, programs / "archgrid-set-up"], capture_output=True, text=True)
    assert (result.returncode, "glibc 2.28" in result.stderr) == (3, True), result.stderr


def test_each_command_has_a_man_page_without_warnings(unpacked):
    pages = unpacked / "deb/usr/share/man/man1"
    result = subprocess.run(["man", "--warnings", "-l", *pages.iterdir()], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    for text in ("archgrid-token-revoke", "--allow-repo", "archgrid join [OPTIONS] INVITATION --server"):
        assert text in result.stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("tok", "token"), ("token ''", "create list revoke"), ("agent --iso", "--isolation"), ("agent --data ''", "")],
)
def test_bash_completes_commands_and_options(unpacked, typed, offered):
    script = f"""source {unpacked}/deb/usr/share/bash-completion/completions/archgrid
        COMP_WORDS=(archgrid {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _archgrid; echo "${{COMPREPLY[*]}}" """
    assert output("bash", "-c", script, env=with_package(unpacked)).strip() == offered


def test_the_packaged_settings_take_a_project_to_passed_over_tls(unpacked):
    home = unpacked / "home"
    home.mkdir()
    if USER:
        shutil.chown(home, USER["user"], USER["group"])
    as_user = {"cwd": home, "env": with_package(unpacked) | {"HOME": str(home)}, **USER}
    for service in ("server", "agent"):
        text = (unpacked / f"deb/usr/share/archgrid/{service}.yml").read_text()
        (home / f"{service}.yml").write_text(text.replace("/var/lib/archgrid-", ""))

    def shell(script):
        return output("bash", "-ec", script, **as_user)

    shell("""archgrid-make-certificate server/tls; git init -q solver; cd solver
        echo "{gpus: 0, test: '! cat $HOME/agent/credential.json'}" > archgrid.yml
        git add .; git -c user.name=test -c user.email=test@example.test commit -qm Start""")
    address = f"127.0.0.1:{free_port()}"
    allowed = ["--allow-repo", home / "solver", "--allow-transport", "file"]
    server = Process(["archgrid", "server", "--config", "server.yml", "--listen", address], home / "s.log", **as_user)
    agent = Process(["archgrid", "agent", "--config", "agent.yml", *allowed], home / "a.log", **as_user)
    try:
        server.await_text("listening on https")
        shell(shell("archgrid invite --data server").strip() + " --data agent")
        agent.await_text("with isolation")
        run = json.loads(
            shell(f"""export ARCHGRID_TOKEN=$(archgrid token create --data server --role trigger)
            export ARCHGRID_CA_FILE=server/tls/certificate.pem
            archgrid trigger solver/archgrid.yml --server https://{address} --json""")
        )
        assert (run["verdict"], run["project"]["is_private"]) == ("passed", True)
    finally:
        for process in (agent, server):
            process.kill()
            process.wait()
