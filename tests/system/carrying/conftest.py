import json

import pytest
from lab import Lab

MATRIX = {
    "name": "solver",
    "matrix": {"gpu": ["sm_89", "sm_120"], "answer": ["right", "wrong"]},
    "build": 'echo "$MATRIX_ANSWER" > made',
    "carry": ["made"],
    "test": "grep right made",
}


class Bundler(Lab):
    def pack(self, matrix=MATRIX, *options, exit_code=0, **files):
        self.commit("project", {"archgrid.yml": json.dumps(matrix)} | files)
        self.bundle = self.folder / "tests.bundle"
        place = ["--work-root", self.folder / "work", "--data", self.folder / "local"]
        result = self.archgrid("pack", "--out", self.bundle, *place, *options, cwd=self.folder / "project")
        assert result.returncode == exit_code, result.stderr
        return result

    def run_bundle(self, *options, **settings):
        self.report = self.folder / "report.json"
        return self.archgrid(
            "run", self.bundle, "--work-root", self.folder / "work", "--report", self.report, *options, **settings
        )


@pytest.fixture
def bundler(tmp_path):
    with Bundler(tmp_path) as lab:
        lab.matrix = MATRIX
        yield lab
