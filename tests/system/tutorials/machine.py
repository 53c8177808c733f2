"""A new user's machine: an empty home folder, CUDA 13, and terminals. Only the driver is a stand-in."""

import itertools
import os
import re
import signal
import subprocess
import uuid
from pathlib import Path

from lab import BUILD, Process, pinned_toolkits
from tutorial import Tutorial

NOT_INHERITED = "ACTIONS_|ARCHGRID_|CCACHE_|CMAKE_|CUDA|GIT_|GITHUB_|NVCC_|XDG_"


def press_ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)
    return process.wait(60)


class Terminal:
    """Keeps its folder and its exported variables from one block to the next."""

    def __init__(self, machine):
        self.machine = machine
        self.state = machine.new_file("state")
        self.state.touch()

    def start(self, commands):
        keep_state = f"""trap '{{ export -p; printf "cd %q\\n" "$PWD"; }} > {self.state}' EXIT"""
        script = f"source {self.state}\n{keep_state}\n{commands}"
        options = {"cwd": self.machine.home, "env": self.machine.environment, "stdin": subprocess.DEVNULL}
        process = Process(["bash", "-ec", script], self.machine.new_file("log"), start_new_session=True, **options)
        self.machine.processes.append(process)
        return process

    def run(self, commands, exit_code=0):
        process = self.start(commands)
        assert process.wait(120) == exit_code, process.log.read_text()
        return process.log.read_text()


class Machine:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        self.home.mkdir(parents=True)
        (self.home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.test\n")
        self.file_numbers = itertools.count()
        self.processes = []
        self.card = f"GPU-{uuid.uuid4()}"
        (folder / "driver").write_text("580.65.06 0\n")
        self.environment = {name: value for name, value in os.environ.items() if not re.match(NOT_INHERITED, name)}
        self.environment |= {
            "HOME": str(self.home),
            "TMPDIR": str(folder),
            "LD_LIBRARY_PATH": str(BUILD / "stand_in_driver"),
            "STAND_IN_DRIVER_FILE": str(folder / "driver"),
            "no_proxy": "127.0.0.1",
            "ARCHGRID_TOOLKIT_SEARCH": "named",
            "ARCHGRID_TOOLKITS": pinned_toolkits()[1],
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self.processes):
            if process.poll() is None:
                try:
                    press_ctrl_c(process)  # so that it removes its work folders
                except subprocess.TimeoutExpired:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
        for lock in Path("/var/tmp").glob(f"archgrid-card-{self.card}.*"):
            lock.unlink()

    def new_file(self, kind):
        return self.folder / f"{next(self.file_numbers)}.{kind}"

    def install(self, tarball):
        """Follows the first tutorial until archgrid is installed, and returns the rest of it."""
        page = Tutorial("local")
        (self.home / tarball.name).symlink_to(tarball)
        Terminal(self).run(page.commands("tar -xf"))
        self.set_path = page.commands("export PATH")
        return page

    def open_terminal(self):
        terminal = Terminal(self)
        terminal.run(self.set_path)
        return terminal

    def add_h100(self, stand_ins):
        """CMake then links programs to the stand-in for CUDA, which runs no kernel but tells the witness of each."""
        (self.folder / "driver").write_text(f"580.65.06 0\n{self.card} 90 0\n")
        libraries = f"-Wl,--no-as-needed,--disable-new-dtags,-rpath={stand_ins}"
        libraries += f" {stand_ins}/libcuda.so.1 {stand_ins}/libcupti.so.0"
        toolchain = self.folder / "stand-in.cmake"
        toolchain.write_text(
            f'set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)\nset(CMAKE_EXE_LINKER_FLAGS_INIT "{libraries}")\n'
        )
        self.environment["CMAKE_TOOLCHAIN_FILE"] = str(toolchain)
