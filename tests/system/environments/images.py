"""Real registries on loopback, and a Podman with storage of its own. The images are made of this machine's files."""

import base64
import json
import os
import re
import socket
import subprocess
import tarfile
from pathlib import Path

from lab import Process, free_port, pinned_toolkits, wait_for

IS_ROOT = os.geteuid() == 0
PROGRAMS = "bash sh env grep readlink getconf ldd cat cp chmod id ls mkdir sleep touch"
COMPILER_PACKAGES = "(gcc|g\\+\\+|cpp|libgcc-.*-dev|libstdc\\+\\+-.*-dev|binutils|libc6|linux-libc-dev).*"
HTPASSWD = "owner:$2b$04$cHnDLahF/J7cd0Z2JgiLDepxFcydN1TK7L6zJ61bPR5JBFpQ1/8Qy"  # sesame


def with_libraries(files):
    programs = [file for file in files if file.is_file() and os.access(file, os.X_OK)]
    listing = subprocess.run(["ldd", *programs], capture_output=True, text=True).stdout
    return [*files, *map(Path, set(re.findall(r"(/\S+) \(0x", listing)))]


def shell_files():
    return with_libraries([Path("/usr/bin") / name for name in PROGRAMS.split()])


def compiler_files():
    """The system's own GCC, and no other release."""
    major = subprocess.check_output(["/usr/bin/g++", "-dumpversion"], text=True).strip()
    packages = subprocess.check_output(["dpkg-query", "-Wf", "${Package}\n"], text=True).split()
    packages = [name for name in packages if re.fullmatch(COMPILER_PACKAGES, name)]
    packages = [name for name in packages if re.findall(r"-(\d+)\b", name) in ([], [major])]
    names = subprocess.check_output(["dpkg-query", "-L", *packages], text=True).splitlines()
    wanted = [name for name in names if re.match("(/usr)?/(bin|lib|libexec|include)/", name)]
    files = [Path(name) for name in wanted if not re.search(r"lto1|lto-dump|san\.|gold|dwp|gprof|gconv", name)]
    return with_libraries([*(file for file in files if file.is_file()), Path("/usr/bin/rm")])


def add_files(archive, files):
    """With all that their links lead to."""
    added = set()
    while files:
        file = files.pop()
        file = file.parent.resolve() / file.name
        if file not in added and file.exists():
            added.add(file)
            archive.add(file, recursive=False)
            files += [file.parent / file.readlink()] if file.is_symlink() else []
    for name in ("/bin", "/lib", "/lib64"):
        if Path(name).is_symlink():
            archive.add(name)


def add_toolkit(archive):
    """The compiler of CUDA 13.0, at a path that the host does not have."""
    root = Path(pinned_toolkits()[1])
    parts = ["nvcc", "nvcc.profile", "ptxas", "cudafe++", "fatbinary", "nvlink", "crt"]
    patterns = [f"{folder}/{part}" for folder in ("bin", "targets/*/bin") for part in parts]
    patterns += [top + part for top in ("", "targets/*/") for part in ("nvvm", "include", "lib/libcuda[rd]*.a")]

    for path in (path for pattern in patterns for path in root.glob(pattern)):
        archive.add(path, Path("opt/in-image") / path.relative_to(root))


class Images:
    def __init__(self, folder):
        self.folder = folder
        self.registries = []
        self.public = self.start_registry("public", {})
        (folder / "htpasswd").write_text(HTPASSWD)
        self.private = self.start_registry(
            "private", {"auth": {"htpasswd": {"realm": "r", "path": f"{folder}/htpasswd"}}}
        )
        login = {self.private: {"auth": base64.b64encode(b"owner:sesame").decode()}}
        files = {
            "REGISTRY_AUTH_FILE": json.dumps({"auths": login}),
            "CONTAINERS_CONF": '[containers]\ndefault_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]\n'
            '[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\nevents_logger = "file"\n',
            "CONTAINERS_REGISTRIES_CONF": f'[[registry]]\nlocation = "{self.public}"\ninsecure = true\n'
            + f'[[registry]]\nlocation = "{self.private}"\ninsecure = true\n',
            "CONTAINERS_STORAGE_CONF": f'[storage]\ndriver = "overlay"\ngraphroot = "{folder}/storage"\n'
            f'rootless_storage_path = "{folder}/storage"\nrunroot = "{folder}/run"\n',
        }
        for name, text in files.items():
            (folder / name).write_text(text)
        self.environment = {name: str(folder / name) for name in files} | {"no_proxy": "127.0.0.1"}

    def start_registry(self, name, settings):
        port = free_port()
        storage = {"filesystem": {"rootdirectory": str(self.folder / name)}}
        config = {"version": "0.1", "storage": storage, "http": {"addr": f"127.0.0.1:{port}"}} | settings
        (self.folder / f"{name}.yml").write_text(json.dumps(config))
        command = ["docker-registry", "serve", self.folder / f"{name}.yml"]
        self.registries.append(Process(command, self.folder / f"{name}.log"))

        def is_listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        wait_for(is_listening)
        return f"127.0.0.1:{port}"

    def close(self):
        self.podman("rm", "--all", "--force")
        self.podman("rmi", "--all", "--force")
        subprocess.run(["umount", self.folder / "storage/overlay"], capture_output=True)
        for registry in self.registries:
            registry.kill()
            registry.wait()

    def podman(self, *arguments):
        result = subprocess.run(
            ["podman", *arguments], env=os.environ | self.environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def make(self, name, files, *settings, add_more=lambda _: None):
        """It has an entry point and a user that would spoil any step."""
        (self.folder / "os-release").write_text('PRETTY_NAME="Test Linux 1"\n')
        with tarfile.open(self.folder / "root.tar", "w") as archive:
            add_files(archive, files)
            archive.add(self.folder / "os-release", "etc/os-release")
            add_more(archive)
        settings = ["ENTRYPOINT /nowhere", "USER 4321", "ENV NVIDIA_VISIBLE_DEVICES=all", *settings]
        self.podman("import", *(f"--change={setting}" for setting in settings), self.folder / "root.tar", name)
        (self.folder / "root.tar").unlink()
        return name

    def publish(self, name, *settings, files=None):
        """Returns the registry's digest. The host keeps no copy."""
        self.make(name, files or shell_files(), *settings)
        self.podman("push", f"--digestfile={self.folder}/digest", name)
        self.podman("rmi", name)
        return (self.folder / "digest").read_text()

    def containers(self):
        return self.podman("ps", "--all", "--quiet").split()
