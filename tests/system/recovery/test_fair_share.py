from collections import Counter

NIGHTLY = f"{{gpus: 0, build: make, matrix: {{size: {list(range(20))}}}}}"


def finish(lab, assignment):
    lab.post(f"leases/{assignment['build_lease']}/report", {"outcome": {"state": "built"}})
    return assignment["run_id"]


def test_projects_get_as_many_hosts_each_however_many_runs_they_queue(empty):
    greedy = [empty.queue("greedy", NIGHTLY, ref=f"refs/heads/{number}")["id"] for number in range(4)]
    modest = empty.queue("modest", NIGHTLY)["id"]
    runs = Counter(empty.claim(f"host-{number}")["run_id"] for number in range(8))
    assert runs == dict.fromkeys(greedy, 1) | {modest: 4}


def test_projects_take_turns_on_one_host(empty):
    runs = [empty.queue(name, NIGHTLY)["id"] for name in ("first", "second")]
    assert {finish(empty, empty.claim()) for _ in range(2)} == set(runs)


def test_a_pull_request_does_not_wait_for_the_whole_nightly_matrix(empty):
    nightly = empty.queue(matrix=NIGHTLY)["id"]
    assert [finish(empty, empty.claim()) for _ in range(3)] == [nightly] * 3
    pull_request = empty.queue(matrix=NIGHTLY, ref="refs/pull/7/merge", pull_request=7)["id"]
    assert {finish(empty, empty.claim()) for _ in range(2)} == {nightly, pull_request}
