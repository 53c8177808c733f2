import json

import pytest
from lab import Lab, free_port
from stand_in import REPOSITORY_ID, TOKEN, GitHub


class LinkedLab(Lab):
    """A server that knows the stand-in's repository."""

    def link(self, *more_rules, **rule):
        rules = [{"url": self.github.clone_url, "repository-id": REPOSITORY_ID} | rule, *more_rules]
        (self.folder / "repositories.yml").write_text(json.dumps(rules))
        (self.folder / "github-token").write_text(f"\ufeff{TOKEN}\r\n")
        (self.folder / "webhook-secret").write_text("It's a Secret to Everybody\n")
        self.server.kill()
        self.server.wait()
        self.resume()

    def resume(self):
        self.start_server(
            *("--public-url", f"http://{self.address}", "--private-projects"),
            *("--repositories", self.folder / "repositories.yml"),
            *("--github-url", self.github.url, "--github-ca-file", self.github.certificate),
            *("--github-token-file", self.folder / "github-token"),
            *("--github-webhook-secret-file", self.folder / "webhook-secret"),
            listen=self.address,
        )

    def start_host(self, *options):
        return self.start_agent("box", "--allow-repo", self.github.clone_url, *options)

    def gated_matrix(self):
        """Its test leaves `started`, and waits for `go`."""
        return {"gpus": 0, "test": f"touch {self.folder}/started; until [ -e {self.folder}/go ]; do sleep 0.05; done"}

    def runs(self):
        return self.api("runs")["runs"][::-1]


@pytest.fixture
def lab(tmp_path):
    github = GitHub(tmp_path / "github")
    try:
        with LinkedLab(tmp_path) as linked:
            linked.github, linked.address = github, f"127.0.0.1:{free_port()}"
            linked.environment["GIT_SSL_CAINFO"] = str(github.certificate)
            linked.link()
            yield linked
    finally:
        github.close()
    assert github.breaches == []
