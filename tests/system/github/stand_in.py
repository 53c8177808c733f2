"""A GitHub Enterprise Server on loopback, with one repository: git, OIDC, releases and a little of the REST API.

It refuses what GitHub documents that it refuses, and lists in `breaches` what GitHub only asks clients not to do.
"""

import base64
import contextlib
import http.server
import json
import os
import re
import ssl
import subprocess
import threading
import time
import urllib.parse

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from lab import make_certificate

TOKEN = "ghp_server"
REPOSITORY = "lab/solver"
REPOSITORY_ID = "4711"


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self):
        address = urllib.parse.urlsplit(self.path)
        self.query = dict(urllib.parse.parse_qsl(address.query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.github.answer(self, address.path, address.query)
        if answer is None:
            return
        status, body, headers = (*answer, {})[:3]
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        with contextlib.suppress(OSError):
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


class GitHub:
    def __init__(self, folder):
        self.folder = folder
        self.certificate = make_certificate(folder / "tls")
        self.keys = {"first": new_key()}
        self.statuses, self.comments, self.pulls, self.jobs, self.releases = [], {}, {}, {}, {}
        self.breaches, self.writers = [], {"maintainer"}
        self.git_token = None  # makes every repository private
        self.paths_with_token = set()
        self.name = REPOSITORY  # after a rename, the old one is redirected
        self.down = set()  # of "api", "keys" and "tokens"
        self.limit_next_write = None  # the headers to refuse it with
        self.loses_next_comment_answer = False
        self.paused_until = 0
        self.servers = [http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2)]
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.certificate, folder / "tls/key.pem")
        self.servers[0].socket = tls.wrap_socket(self.servers[0].socket, server_side=True)
        for server in self.servers:
            server.github = self
            threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        self.url = f"https://127.0.0.1:{self.servers[0].server_port}"
        self.token_url = f"http://127.0.0.1:{self.servers[1].server_port}/token?api-version=2.0"
        self.clone_url = f"{self.url}/{REPOSITORY}"
        self.work = folder / "git" / REPOSITORY
        self.work.mkdir(parents=True)
        self.git("init", "-qb", "main")
        for setting in ("allowAnySHA1InWant", "allowFilter"):
            self.git("config", f"uploadpack.{setting}", "true")

    def close(self):
        for server in self.servers:
            server.shutdown()
            server.server_close()

    def git(self, *arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test", *arguments]
        return subprocess.check_output(command, cwd=self.work, text=True).strip()

    def commit(self, files, ref="refs/heads/main"):
        """Adds to the ref, or starts it from main."""
        for start in (ref, "refs/heads/main"):
            if self.git("for-each-ref", start):
                self.git("checkout", "-q", "--detach", start)
                break
        for name, text in (files | {"change": os.urandom(8).hex()}).items():
            (self.work / name).parent.mkdir(exist_ok=True)
            (self.work / name).write_text(text if isinstance(text, str) else json.dumps(text))
        self.git("add", "-A")
        self.git("commit", "-qm", "Change")
        self.git("update-ref", ref, "HEAD")
        self.git("symbolic-ref", "HEAD", "refs/heads/main")
        self.git("reset", "-q", "--hard")
        return self.git("rev-parse", ref)

    def push_to_pull_request(self, number, files, fork=False):
        """Returns the event's payload, and the merge commit."""
        head = self.commit(files, f"refs/pull/{number}/head" if fork else f"refs/heads/topic-{number}")
        tree = self.git("merge-tree", "--write-tree", "main", head)
        merge = self.git("commit-tree", tree, "-p", "main", "-p", head, "-m", "Merge")
        self.git("update-ref", f"refs/pull/{number}/merge", merge)
        owner = "stranger/solver" if fork else REPOSITORY
        self.pulls[number] = {"head": {"sha": head, "repo": {"full_name": owner}}, "base": {"ref": "main"}}
        return {"pull_request": self.pulls[number]}, merge

    def sign(self, claims, key=None, key_id=None):
        now, key_id = int(time.time()), key_id or list(self.keys)[-1]
        standard = {"iss": f"{self.url}/_services/token", "iat": now, "nbf": now - 600, "exp": now + 300}
        own = {"repository": self.name, "repository_id": REPOSITORY_ID, "actor": "maintainer", "run_id": "1"}
        return jwt.encode(standard | own | claims, key or self.keys[key_id], "RS256", {"kid": key_id})

    def states(self, commit):
        return [status["state"] for status in self.statuses if status["sha"] == commit]

    def answer(self, request, path, query):
        if path == "/token":
            claims = self.jobs.get(request.headers["Authorization"].removeprefix("Bearer "))
            if "tokens" in self.down or not claims:
                return 503 if claims else 401, {}
            return 200, {"value": self.sign(claims | {"aud": request.query["audience"]})}
        if path.startswith("/_services/token/.well-known/"):
            to_jwk = jwt.algorithms.RSAAlgorithm.to_jwk
            keys = [to_jwk(key.public_key(), as_dict=True) | {"kid": name} for name, key in self.keys.items()]
            discovery = {"jwks_uri": f"{self.url}/_services/token/.well-known/jwks"}
            return 503 if "keys" in self.down else 200, {"keys": keys} if path.endswith("jwks") else discovery
        if path in self.releases:
            return 200, self.releases[path]
        old_api, moved_api = f"/api/v3/repos/{REPOSITORY}/", f"/api/v3/repositories/{REPOSITORY_ID}/"
        if self.name != REPOSITORY and path.startswith(old_api):
            location = self.url + request.path.replace(old_api, moved_api)
            return 301 if request.command == "GET" else 307, {"message": "Moved Permanently"}, {"Location": location}
        if path.startswith((old_api, moved_api)):
            return self.answer_api(request, f"{request.command} {path.removeprefix(old_api).removeprefix(moved_api)}")
        if self.name != REPOSITORY and path.startswith(f"/{REPOSITORY}/"):
            return 301, b"", {"Location": self.url + request.path.replace(REPOSITORY, self.name)}
        if self.git_token and not self.has_git_token(request, path):
            return 401, {}, {"WWW-Authenticate": 'Basic realm="GitHub"'}
        if "/info/lfs/" in path:
            return self.answer_lfs(request, path)
        return self.answer_git(request, path.replace(self.name, REPOSITORY), query)

    def has_git_token(self, request, path):
        login = base64.b64decode(request.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        if has_token := login.endswith(f":{self.git_token}"):
            self.paths_with_token.add("/".join(path.split("/")[1:3]).removesuffix(".git"))
        return has_token

    def answer_lfs(self, request, path):
        if not path.endswith("/objects/batch"):
            [file] = self.work.glob(f".git/lfs/objects/*/*/{path.split('/')[-1]}")
            return 200, file.read_bytes()
        objects = json.loads(request.body)["objects"]
        for each in objects:
            each["actions"] = {"download": {"href": self.url + path.replace("batch", each["oid"])}}
        return 200, {"objects": objects}, {"Content-Type": "application/vnd.git-lfs+json"}

    def answer_git(self, request, path, query):
        variables = {
            **{"GIT_PROJECT_ROOT": self.folder / "git", "GIT_HTTP_EXPORT_ALL": "1", "PATH_INFO": path},
            **{"QUERY_STRING": query, "REQUEST_METHOD": request.command, "PATH": os.environ["PATH"]},
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
        }
        output = subprocess.run(["git", "http-backend"], input=request.body, env=variables, capture_output=True).stdout
        head, body = output.split(b"\r\n\r\n", 1)
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200").split()[0]), body, headers

    def answer_api(self, request, call):
        if time.time() < self.paused_until:
            self.breaches.append(f"{call} during a rate limit")
        if "api" in self.down:
            return 502, {}
        if request.headers["Authorization"] != f"Bearer {TOKEN}" or not request.headers["User-Agent"]:
            return 401, {"message": "Bad credentials"}
        if request.command != "GET" and (headers := self.limit_next_write):
            self.limit_next_write = None
            self.paused_until = headers.get("x-ratelimit-reset") or time.time() + headers["retry-after"]
            return 403, {"message": "You have exceeded a rate limit"}, headers
        body = json.loads(request.body or "{}")
        if len(body.get("description", "")) > 140 or len(body.get("body", "")) > 65536:
            self.breaches.append(f"{call} is too long")
            return 422, {}

        if match := re.fullmatch(r"POST statuses/(\w{40})", call):
            if body["state"] not in ("error", "failure", "pending", "success"):
                return 422, {}
            self.statuses.append(body | {"sha": match[1]})
            return 201, body
        if match := re.fullmatch(r"GET git/commits/(\w+)", call):
            return 200, {"parents": [{"sha": sha} for sha in self.git("rev-parse", f"{match[1]}^@").split()]}
        if match := re.fullmatch(r"GET collaborators/(.+)/permission", call):
            return 200, {"permission": "write" if match[1] in self.writers else "read"}
        if (match := re.fullmatch(r"GET pulls/(\d+)", call)) and int(match[1]) in self.pulls:
            return 200, self.pulls[int(match[1])]
        if re.fullmatch(r"GET issues/\d+/comments", call):
            size = min(100, int(request.query.get("per_page", 30)))
            start = size * (int(request.query.get("page", 1)) - 1)
            return 200, [{"id": id, "body": text} for id, text in self.comments.items()][start : start + size]
        if re.fullmatch(r"POST issues/\d+/comments", call):
            self.comments[comment_id := time.time_ns() // 1000] = body["body"]
            is_lost, self.loses_next_comment_answer = self.loses_next_comment_answer, False
            return None if is_lost else (201, {"id": comment_id})
        if (match := re.fullmatch(r"PATCH issues/comments/(\d+)", call)) and int(match[1]) in self.comments:
            self.comments[int(match[1])] = body["body"]
            return 200, {}
        return 404, {"message": "Not Found"}
