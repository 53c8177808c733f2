"""A known failure excuses its test, and nothing else that went wrong in the step."""

import pytest

FILES = {
    "known.xml": '<testsuite><testcase name="known"><failure/></testcase></testsuite>',
    "suite": "cp known.xml out.xml; sleep 0.02; exit 8",
}


def run_of(lab, script, *options):
    return lab.run_locally({"test": script, "results": ["out.xml"], "expect": [{"test": "known"}]}, FILES, *options)


@pytest.mark.parametrize(
    "script",
    [
        "sh suite",
        "set -ux; rm absent || true\n(cd .; sh suite 2>&1 | tee log)  # the end\n",
        "run() { sh suite; }; trap 'echo cleaning' EXIT; if true; then run; else echo never; fi",
        "sh suite || status=$?\necho next\nexit $status",
        "sh suite || { cat known.xml; exit 1; }",
        "cd . && exec sh suite",
    ],
)
def test_a_step_that_ran_to_its_end_is_excused(empty, script):
    run = run_of(empty, script)
    assert (run["verdict"], run["cells"][0]["expected"], run["cells"][0]["warnings"]) == ("passed", True, [])


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("sh suite\ntouch LEDGER", "before it ran 'touch"),
        ("(sh suite; touch LEDGER)", "before it ran 'touch"),
        ("sh suite || exit 1\ntouch LEDGER", "before it ran 'touch"),
        ("for each in sh touch; do $each suite LEDGER; done", "before it ran 'for each"),
        ("sh suite >log \\\n  && touch LEDGER", "never ran what follows 'sh suite"),
        ("sh suite && touch LEDGER\necho done", "never ran what follows 'sh suite"),
        ("sh suite || true\ndiff known.xml suite", "failed at 'diff known.xml suite'"),
    ],
)
def test_commands_that_never_ran_or_failed_too_are_not_excused(empty, script, words):
    run = run_of(empty, script.replace("LEDGER", str(empty.folder / "ledger")))
    assert run["verdict"] == "failed" and words in run["cells"][0]["reason"]
    assert not (empty.folder / "ledger").exists()


def test_the_trace_works_in_a_sandbox_and_says_when_it_is_lost(empty):
    assert run_of(empty, "sh suite; echo next", "--isolation")["verdict"] == "failed"
    [warning] = run_of(empty, "trap 'echo own' ERR; sh suite; echo next")["cells"][0]["warnings"]
    assert "may have ended before its last command" in warning
