"""A lab whose server follows a repository, with a real mail server and a receiver of webhooks."""

import contextlib
import http.server
import json
import sqlite3
import threading
import urllib.request

from lab import ROOT, free_port, make_certificate, wait_for
from rig import Rig


class Mailpit:
    """Takes mail only after a login, and with the TLS that its options ask for."""

    def __init__(self, lab, tls="--smtp-require-starttls"):
        self.certificate = make_certificate(lab.folder / "mail-tls", "127.0.0.1")
        self.smtp, self.http = (f"127.0.0.1:{free_port()}" for _ in range(2))
        (lab.folder / "mail-users").write_text("archgrid:s3cret-word\n")
        (lab.folder / "mail-password").write_text("s3cret-word\r\n")
        self.options = ["--smtp-url", f"smtp://{self.smtp}", "--mail-from", "ci@example.test"]
        self.options += ["--smtp-user", "archgrid", "--smtp-password-file", lab.folder / "mail-password"]
        self.options += ["--notify-ca-file", self.certificate]
        command = [ROOT / "build/conda/bin/mailpit", "--smtp", self.smtp, "--listen", self.http]
        command += ["--database", lab.folder / "mail.db", "--disable-version-check", "--smtp-disable-rdns"]
        command += ["--smtp-auth-file", lab.folder / "mail-users"]
        key = self.certificate.with_name("key.pem")
        command += (
            [tls, "--smtp-tls-cert", self.certificate, "--smtp-tls-key", key] if tls else ["--smtp-auth-allow-insecure"]
        )
        self.process = lab.launch(command, "mailpit")
        self.process.await_text("accessible via")

    def get(self, path):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            f"http://{self.http}/api/v1/{path}"
        ) as answer:
            return answer.read()

    def mails(self):
        """Oldest first."""
        return [
            json.loads(self.get(f"message/{each['ID']}")) for each in json.loads(self.get("messages"))["messages"][::-1]
        ]


class Receiver(http.server.ThreadingHTTPServer):
    def __init__(self):
        self.posts = []
        self.status = 200
        self.refusals = 0
        receiver = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                status = receiver.status
                if status == 200:
                    receiver.posts.append(
                        {"path": self.path, "headers": self.headers, "bytes": body} | {"json": json.loads(body)}
                    )
                else:
                    receiver.refusals += 1
                self.send_response(status)
                self.end_headers()

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()


class HistoryLab(Rig):
    """Its repository is `project`."""

    def __init__(self, folder):
        super().__init__(folder)
        self.receiver = Receiver()
        self.options = ()

    def __exit__(self, *error):
        self.receiver.shutdown()
        self.receiver.server_close()
        super().__exit__(*error)

    def follow(self, *options, **rule):
        rule = {"url": f"file://{self.folder}/project", "notify": [f"{self.receiver.url}/secret-path"]} | rule
        (self.folder / "repositories.yml").write_text(json.dumps([rule]))
        self.options = ("--repositories", self.folder / "repositories.yml", *options)
        self.restart_server(*self.options)

    def change(self, subject, files=None, branch="main", author="Ada Example"):
        """`archgrid.yml` may be given as a matrix, which needs no card unless it says so."""
        files = {
            name: json.dumps({"gpus": 0} | text) if isinstance(text, dict) else text
            for name, text in (files or {}).items()
        }
        self.commit("project", files | {f"notes/{subject.encode().hex()[:40]}": subject}, branch)
        self.git_in("project", "commit", "-q", "--amend", "-m", subject, f"--author={author} <ada@example.test>")
        return self.git_in("project", "rev-parse", "HEAD")

    def changes(self, count, files_by_number):
        """Returns their ids, by their numbers from 1."""
        return {number: self.change(f"Change {number}", files_by_number.get(number)) for number in range(1, count + 1)}

    def failing_cell(self, *options):
        return next(cell["id"] for cell in self.trigger("project", *options)["cells"] if cell["reproduce"])

    def bisect(self, cell_id, exit_code=0):
        result = self.archgrid("bisect", str(cell_id), "--server", self.url, "--json")
        assert result.returncode == exit_code, result.stdout + result.stderr
        return json.loads(result.stdout)

    def notices(self, count=0):
        """What the webhook has got, once that is `count`. A trial shows that nothing else is on its way."""

        def got():
            return [post["json"] for post in self.receiver.posts if post["json"]["kind"] != "trial"]

        wait_for(lambda: len(got()) >= count)
        for _ in range(2):
            self.succeed("notify", "--data", self.data)
        return got()

    def await_review(self):
        wait_for(lambda: not self.query("SELECT 1 FROM runs WHERE awaits_review"))

    def query(self, sql):
        with contextlib.closing(sqlite3.connect(self.data / "archgrid.sqlite")) as database:
            return database.execute(sql).fetchall()
