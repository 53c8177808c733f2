"""A project for `archgrid run` and `archgrid shell`, and a terminal to type at."""

import fcntl
import json
import os
import re
import select
import struct
import subprocess
import termios
import uuid

from lab import wait_for


def write_project(lab, matrix, files=None):
    """Commits a matrix that needs no card unless it says so, and returns the arguments that name it and its places."""
    files = (files or {}) | {"archgrid.yml": json.dumps({"gpus": 0} | matrix), "change": str(uuid.uuid4())}
    lab.commit("project", files)
    return [lab.folder / "project/archgrid.yml", "--data", lab.folder / "local", "--work-root", lab.folder / "work"]


def until_file(lab, name="go"):
    return f"until [ -e {lab.folder}/{name} ]; do sleep 0.05; done"


def is_card_locked(lab):
    with open(f"/var/tmp/archgrid-card-{lab.card}.lock") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


class Terminal:
    """Runs archgrid in the foreground of a new terminal."""

    def __init__(self, lab, *arguments, launcher=()):
        self.keyboard, self.device = os.openpty()
        self.resize(30, 120)
        self.first_modes = self.modes()
        self.unread = ""
        streams = {"stdin": self.device, "stdout": self.device, "stderr": self.device}
        command = ["setsid", "--ctty", *launcher, lab.program, *arguments]
        self.process = subprocess.Popen(command, env=lab.environment | {"TERM": "xterm"}, **streams)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.device)

    def modes(self):
        return termios.tcgetattr(self.device)

    def resize(self, rows, columns):
        fcntl.ioctl(self.keyboard, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def read(self):
        while select.select([self.keyboard], [], [], 0)[0]:
            self.unread += os.read(self.keyboard, 65536).decode(errors="replace")
        return self.unread

    def expect(self, pattern):
        """Waits for it, and forgets the screen up to its end."""

        def find():
            has_ended = self.process.poll() is not None
            match = re.search(pattern, self.read())
            assert match or not has_ended, self.unread
            return match

        match = wait_for(find)
        self.unread = self.unread[match.end() :]
        return match

    def await_prompt(self):
        self.expect(r"\[archgrid\] source [$#] ")

    def enter(self, line):
        self.await_prompt()
        self.type(line + "\r")

    def exit_code(self):
        wait_for(lambda: (self.read(), self.process.poll())[1] is not None)
        return self.process.returncode


def check_keys_and_job_control(terminal):
    """Ends the shell. Each answer differs from the echo of what was typed."""
    job = "bash -c 'echo started-$((6*7)); exec sleep 1000'"
    terminal.enter(job)
    terminal.expect("started-42")
    terminal.type("\x03")
    terminal.enter("echo status=$?")
    terminal.expect("status=130")
    terminal.enter(job)
    terminal.expect("started-42")
    terminal.type("\x1a")
    terminal.expect("Stopped")
    terminal.enter("kill -9 %1; wait; shopt -s checkwinsize; echo resize-$((6*7))")
    terminal.expect("resize-42")
    terminal.resize(33, 99)
    terminal.enter("until [ $COLUMNS = 99 ]; do sleep 0.05; done; echo size=$LINES,$COLUMNS")
    terminal.expect("size=33,99")
    terminal.enter("jobs; exit 7")
    assert terminal.exit_code() == 7
    assert terminal.modes() == terminal.first_modes
