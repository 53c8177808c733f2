"""An agent's own token for git: where it goes, and where it does not."""

import json
import shutil
import subprocess

import pytest
from lab import ROOT

TOKEN = "github_pat_agent"


@pytest.fixture(params=["installed git", "oldest git"])
def private(request, lab):
    lab.github.git_token = TOKEN
    lab.credentials = lab.folder / "shared/git-credentials"
    lab.credentials.parent.mkdir()
    lab.host = lab.github.url.removeprefix("https://")
    lab.credentials.write_text(f"\ufeff# Read-only\r\n{lab.host}  {TOKEN} \r\n")
    if request.param == "oldest git":
        (lab.folder / "bin").mkdir()
        (lab.folder / "bin/git").symlink_to(ROOT / "build/oldest-git/bin/git")
        lab.environment["PATH"] = f"{lab.folder}/bin:{lab.environment['PATH']}"
    return lab


def start_host(lab, *options):
    lab.start_host("--git-credentials", lab.credentials, "--allow-transport", "https", *options)


def cell_of(lab, test, *options, files=None):
    lab.github.commit({"archgrid.yml": {"gpus": 0, "test": test}} | (files or {}))
    trigger = ("trigger", "--server", lab.url, "--repo", lab.github.clone_url, "--json", *options)
    return lab.cell(json.loads(lab.archgrid(*trigger, cwd=lab.github.work).stdout)["cells"][0]["id"])


def add_submodule(lab, repository, url):
    commit = lab.github.commit({"library.txt": ""})
    shutil.copytree(lab.github.work, lab.github.folder / "git" / repository)
    lab.github.git("update-index", "--add", "--cacheinfo", f"160000,{commit},third party")
    (lab.github.work / "third party").mkdir()
    (lab.github.work / ".gitmodules").write_text(f'[submodule "a.b"]\npath = third party\nurl = {url}\n')
    lab.github.git("add", ".gitmodules")
    lab.github.git("commit", "-qm", "Add")


def test_without_a_token_the_cell_says_how_to_give_one(private):
    private.start_host()
    cell = cell_of(private, "true")
    assert cell["state"] == "error" and "--git-credentials" in cell["fix"]


def test_no_isolated_step_can_read_the_token(private):
    start_host(private, "--isolation", "--allow-forks", "--share", private.credentials.parent)
    places = f"/proc/*/environ /proc/*/cmdline {private.credentials} .git/config"
    search = f"! {{ env; cat {places} || true; }} | grep -a pat_a[g]"
    assert cell_of(private, search)["state"] == "passed"
    assert subprocess.run(["grep", "-rq", TOKEN, *private.folder.glob("agent-?")]).returncode == 1


def test_a_fork_gets_no_token(private):
    start_host(private, "--isolation", "--allow-forks")
    assert cell_of(private, "true", "--fork")["state"] == "error" and private.github.paths_with_token == set()


@pytest.mark.parametrize(
    ("repository", "url", "state"),
    [
        ("lab/library", "../library", "passed"),
        ("lab/library", "https://{host}/lab/library", "passed"),
        ("other/library", "https://{host}/other/library", "error"),
        ("other/library", "https://{host}/lab/../other/library", "error"),
    ],
)
def test_a_submodule_gets_the_token_only_if_it_is_allowed(private, repository, url, state):
    start_host(private, "--allow-repo", f"{private.github.url}/lab/*")
    add_submodule(private, repository, url.format(host=private.host))
    assert cell_of(private, "test -e 'third party/library.txt'")["state"] == state
    assert private.github.paths_with_token == {"lab/solver"} | ({repository} if state == "passed" else set())


def test_a_submodules_ssh_address_is_fetched_over_https(lab):
    # An ssh address cannot name the stand-in's port, so the owner's git settings add it.
    settings = lab.folder / "gitconfig"
    settings.write_text(f'[url "{lab.github.url}/"]\ninsteadOf = https://forge.test/\n')
    lab.environment["GIT_CONFIG_GLOBAL"] = str(settings)
    lab.start_host("--allow-transport", "https")
    add_submodule(lab, "lab/library", "git@forge.test:lab/library")
    assert cell_of(lab, "test -e 'third party/library.txt'")["state"] == "passed"


@pytest.mark.parametrize(("store", "state"), [(None, "passed"), ("other/store", "error")])
def test_large_files_get_the_token_only_at_an_allowed_address(private, store, state):
    start_host(private)
    private.github.git("lfs", "install", "--local")
    files = {".gitattributes": "*.dat filter=lfs -text\n", "grid.dat": "mesh\n"}
    if store:
        files[".lfsconfig"] = f"[lfs]\nurl = {private.github.url}/{store}.git/info/lfs\n"
    assert cell_of(private, "grep -x mesh grid.dat", files=files)["state"] == state
    assert private.github.paths_with_token == {"lab/solver"}


@pytest.mark.parametrize("text", ["", TOKEN, f"github.com a b {TOKEN}", f"github.com a\nGitHub.com {TOKEN}"])
def test_a_bad_file_is_refused_without_being_quoted(lab, text):
    (lab.folder / "tokens").write_text(text)
    result = lab.archgrid("doctor", "--git-credentials", lab.folder / "tokens")
    assert result.returncode == 2 and "tokens" in result.stderr and TOKEN not in result.stderr
