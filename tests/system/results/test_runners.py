"""What real test runners call a pass, against what they ran."""

import subprocess
import sys

import pytest

CMAKE = "cmake_minimum_required(VERSION 3.20)\nproject(x NONE)\nenable_testing()\n"
CTEST = {"build": "cmake -B b", "test": "ctest --test-dir b"}
CTEST_WITH_RESULTS = CTEST | {"test": "ctest --test-dir b --output-junit j.xml", "results": ["b/j.xml"]}
PYTEST = f"{sys.executable} -m pytest -p no:cacheprovider"
LINT = """echo '<testsuite><testcase name="lint"/></testsuite>' > lint.xml"""
both_ways = pytest.mark.parametrize("matrix", [CTEST, CTEST_WITH_RESULTS], ids=["steps", "results"])


def cell_of(lab, matrix, files=None, *options):
    return lab.run_locally(matrix, files, *options)["cells"][0]


@pytest.fixture(scope="module")
def gtest(tmp_path_factory):
    """Two tests, whose global environment skips unless CARD is set."""
    program = tmp_path_factory.mktemp("gtest") / "tests"
    source = """#include <gtest/gtest.h>
        struct Card : testing::Environment { void SetUp() override { if (!getenv("CARD")) GTEST_SKIP() << "none"; } };
        auto* card = testing::AddGlobalTestEnvironment(new Card);
        TEST(Solver, Starts) {}
        TEST(Solver, Skips) { GTEST_SKIP(); }"""
    subprocess.run(["g++", "-xc++", "-", "-lgtest", "-lgtest_main", "-o", program], input=source.encode(), check=True)
    return program


@pytest.mark.parametrize(
    "matrix",
    [
        CTEST,
        CTEST | {"test": "ctest"},
        CTEST | {"test": ["true", "ctest --test-dir b"]},
        CTEST | {"test": f"{LINT}; ctest --test-dir b", "results": ["lint.xml"]},
        CTEST | {"test": [LINT, "ctest -Q --test-dir b --output-junit j.xml"], "results": ["lint.xml", "b/j.xml"]},
        {"test": f"{PYTEST} || test $? = 5"},
        {"test": f"{sys.executable} -m unittest || test $? = 5"},
    ],
)
def test_a_runner_that_finds_no_tests_fails_the_cell(empty, matrix):
    cell = cell_of(empty, matrix, {"CMakeLists.txt": CMAKE})
    assert cell["state"] == "failed" and "no test" in cell["reason"]


@pytest.mark.parametrize(
    "matrix",
    [
        {"test": "$TESTS"},
        {"test": "$TESTS --gtest_brief=1 --gtest_color=yes"},
        {"test": "$TESTS --gtest_output=xml:j.xml > /dev/null", "results": ["j.xml"]},
        CTEST,
        CTEST_WITH_RESULTS,
    ],
)
def test_a_skip_in_the_global_environment_of_gtest_is_no_pass(empty, gtest, matrix):
    files = {"CMakeLists.txt": f"{CMAKE}add_test(solver {gtest})"}
    skipped = cell_of(empty, matrix | {"env": {"TESTS": str(gtest)}}, files)
    assert (skipped["state"], skipped["tests"]["passed"]) == ("failed", 0)
    ran = cell_of(empty, matrix | {"env": {"TESTS": str(gtest), "CARD": "1"}}, files)
    assert (ran["state"], ran["tests"]["passed"], ran["warnings"]) == ("passed", 1, [])


def test_pytest_that_ends_early_invents_no_pass(empty):
    matrix = {"test": f"{PYTEST} --junitxml=j.xml", "results": ["j.xml"]}
    leaves = "def test_b():\n    import pytest; pytest.exit('no GPU', returncode=0)\n"
    alone = cell_of(empty, matrix, {"test_a.py": leaves})
    assert (alone["state"], alone["tests"]["passed"]) == ("failed", 0)
    second = cell_of(empty, matrix, {"test_a.py": "def test_a(): pass\n" + leaves})
    assert second["tests"]["passed"] == 1 and "no GPU" in second["warnings"][0]


def test_failed_tries_of_pytest_are_no_passes(empty):
    tests = "import os\ndef test_never(): assert 0\ndef test_second(): os.path.isdir('d') or (os.mkdir('d'), 1 / 0)\n"
    matrix = {"test": f"{PYTEST} --reruns 2 -o junit_suite_name=solver --junitxml=j.xml", "results": ["j.xml"]}
    assert cell_of(empty, matrix, {"test_a.py": tests})["tests"] == {"passed": 1, "flaky": 1, "failed": 1, "skipped": 0}


@both_ways
@pytest.mark.parametrize("options", [(), ("--isolation",)])
def test_fail_if_sees_all_that_a_passing_test_of_ctest_printed(empty, matrix, options):
    files = {
        "CMakeLists.txt": CMAKE + 'add_test(solve sh -c "seq 9000; cat ../says; : fallback")\nadd_test(quiet true)'
    }
    matrix = matrix | {"fail_if": ["fallback"]}
    clean = cell_of(empty, matrix, files | {"says": "on the card"}, *options)
    assert (clean["state"], clean["warnings"]) == ("passed", [])
    cell = cell_of(empty, matrix, files | {"says": "fallback to CPU"}, *options)
    assert cell["state"] == "failed" and "solve" in cell["reason"]


@both_ways
def test_a_cell_says_when_fail_if_could_not_see_it_all(empty, matrix):
    files = {"CMakeLists.txt": CMAKE + 'add_test(solve sh -c "seq 9000; echo fallback")\nadd_test(quiet true)'}
    overwrites_log = matrix["test"] + "; ctest --test-dir b -R quiet"
    cell = cell_of(empty, matrix | {"fail_if": ["fallback"], "test": overwrites_log}, files)
    assert cell["state"] == "passed" and "from fail_if" in cell["warnings"][0]


def test_a_cell_says_when_pytest_hides_output_from_fail_if(empty):
    files = {"test_a.py": "def test_a(): print('fallback')"}
    assert "from fail_if" in cell_of(empty, {"test": PYTEST, "fail_if": "fallback"}, files)["warnings"][0]
    assert cell_of(empty, {"test": PYTEST + " -s", "fail_if": "other"}, files)["warnings"] == []


@both_ways
def test_a_pass_whose_tests_were_mostly_skipped_says_so(empty, matrix):
    skips = "".join(
        f"add_test({name} false)\nset_tests_properties({name} PROPERTIES SKIP_RETURN_CODE 1)\n" for name in "ab"
    )
    assert cell_of(empty, matrix, {"CMakeLists.txt": CMAKE + skips})["state"] == "failed"
    cell = cell_of(empty, matrix, {"CMakeLists.txt": CMAKE + skips + "add_test(c true)"})
    assert cell["state"] == "passed" and "1 passed, 2 skipped" in cell["warnings"][0]


def test_a_step_passes_only_if_its_last_try_was_clean(empty):
    tests = """add_test(first sh -c "echo >> a; test $(wc -l < a) != 1")
        add_test(second sh -c "echo >> b; test $(wc -l < b) != 2")"""
    files = {"CMakeLists.txt": CMAKE + tests}
    assert cell_of(empty, CTEST_WITH_RESULTS | {"retries": 1}, files)["failed_tests"] == ["second"]
    third = cell_of(empty, CTEST_WITH_RESULTS | {"retries": 2}, files)
    assert (third["state"], third["tests"]["flaky"]) == ("passed", 2)
