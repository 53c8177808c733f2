import subprocess
import sys

import pytest
from lab import ROOT


def run_formatter(file, *options):
    return subprocess.run([sys.executable, ROOT / "scripts/lib/format_templates.py", *options, file]).returncode


@pytest.mark.parametrize(
    "template",
    ["<ul><li>a</li></ul>", "{{#a}}<p>\n</p>\n{{/a}}", "<p>\n{{#a}}\n</p>\n{{/a}}", "<p>", f"<p>{'a' * 120}</p>"],
)
def test_a_dense_or_unbalanced_template_is_refused(tmp_path, template):
    (tmp_path / "a.html").write_text(template)
    assert run_formatter(tmp_path / "a.html", "--fix") == 1


def test_indentation_is_checked_and_mended(tmp_path):
    file = tmp_path / "a.html"
    file.write_text("<ul>\n{{#a}}\n<li><img> {{.}}</li>\n{{/a}}\n</ul>\n")
    assert [run_formatter(file), run_formatter(file, "--fix"), run_formatter(file)] == [1, 0, 0]
    assert file.read_text() == "<ul>\n  {{#a}}\n    <li><img> {{.}}</li>\n  {{/a}}\n</ul>\n"
