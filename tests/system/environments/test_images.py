"""Steps in a cell's own image, under real Podman."""

import json
import re
import signal
import socket
import uuid

import pytest
from images import compiler_files, shell_files
from lab import put_on_path, wait_for
from projects import FILES, SYSTEM_GCC, SYSTEM_GCC_NAME, cells_of, is_running, only_cell


def test_steps_get_the_images_environment_and_the_evidence_has_its_digest(lab, images):
    lab.environment |= {"CXX": "/host/g++", "ONLY_HERE": "1", "PASSED": "1", "KEY": "sesame-123"}
    check = 'test "$FROM_IMAGE $SET $PASSED $KEY" = "yes up 1 sesame-123" -a -z "$CXX$ONLY_HERE$ARCHGRID_TOKEN"'
    closed = f"test ! -e {lab.data}; if touch /usr/file; then exit 1; fi; touch /tmp/file ~/file"
    options = ("--secret", "KEY", "--pass-env", "PASSED")
    cell = only_cell(lab, *options, image=images.shell, setup="export SET=up", build=closed, test=check)
    assert cell["state"] == "passed"
    found = {"name": images.shell, "digest": images.shell_digest, "runtime": "podman", "system": "Test Linux 1"}
    assert cell["evidence"]["image"] == found | {"has_toolkit": False} and cell["evidence"]["platform"]["glibc"]


def test_a_step_that_fails_in_an_image_keeps_its_outputs(lab, images):
    cell = only_cell(lab, image=images.shell, test="echo $FROM_IMAGE > answer; false", outputs="answer")
    lab.succeed("fetch", str(cell["id"]), "--out", lab.folder / "out", "--data", lab.folder / "local")
    assert (lab.folder / "out/answer").read_text() == "yes\n"


def test_one_matrix_crosses_two_compilers_two_toolkits_and_an_image(lab, gcc_image):
    axes = {"toolkit": ["12.8", "13.0"], "compiler": [SYSTEM_GCC_NAME, "clang-19"], "image": ["none", gcc_image]}
    cells = cells_of(lab, axes, build="nvcc $ARCHGRID_GENCODE k.cu -o k", test="./k")
    for cell in cells:
        values, evidence = cell["values"], cell["evidence"]
        if (values["compiler"], values["image"]) == ("clang-19", gcc_image):
            assert (
                cell["state"] == "unavailable" and f"the image has no clang-19, only gcc {SYSTEM_GCC}" in cell["reason"]
            )
            continue
        assert cell["state"] == "passed" and evidence["binaries"][0]["toolkits"] == [values["toolkit"]]
        assert evidence["host_compiler"].startswith(values["compiler"].replace("-", " "))
        assert (evidence["image"] or {"name": "none"})["name"] == values["image"]
    assert len(cells) == 8


def test_the_images_toolkit_is_used_and_inspected_and_held_to_the_cell(lab, cuda_image):
    more = [{"arch": "sm_90", "toolkit": "12.8"}, {"arch": "sm_70"}, {"arch": "sm_75"}]
    build = "nvcc -arch=sm_89 -c k.cu"
    own, mismatch, dropped, ignored = cells_of(lab, {"include": more}, image=cuda_image, build=build)
    assert own["state"] == "built" and own["evidence"]["image"]["has_toolkit"]
    assert own["evidence"]["nvcc"].startswith("/opt/in-image/")
    assert (mismatch["state"], mismatch["cause"]) == ("error", "wrong-toolkit")
    assert dropped["state"] == "unsupported" and "cannot target sm_70" in dropped["reason"]
    assert ignored["state"] == "wrong-binary"
    lab.environment["ARCHGRID_TOOLKITS"] = ""
    assert cells_of(lab, {"toolkit": ["13"]}, image=cuda_image)[0]["state"] == "built"
    [lacking] = cells_of(lab, {}, image=cuda_image, needs=["cusolver"])
    assert lacking["state"] == "unavailable" and "the image lacks 'cusolver'" in lacking["reason"]


def test_an_agent_runs_only_what_its_owner_has_named(lab, images):
    lab.start_agent("strict")
    lab.start_agent("other", "--allow-image", f"{images.public}/lab/shell:2", "--allow-image", images.private)
    cell = lab.run_cell({"image": images.shell, "test": "true"})
    assert cell["state"] == "unavailable" and f"--allow-image {images.public}/lab/shell" in cell["reason"]
    lab.start_agent("open", "--allow-image", f"{images.public}/lab/*")
    cell = lab.run_cell({"image": images.shell, "test": "true"})
    assert (cell["state"], cell["host"]) == ("passed", "open")


def test_what_is_wrong_with_an_image_fails_no_test(lab, images):
    absent = only_cell(lab, image=f"{images.public}/lab/absent", test="true")
    assert absent["state"] == "error" and "cannot pull" in absent["reason"] and "manifest unknown" in absent["reason"]
    bare = images.make("localhost/bare", [file for file in shell_files() if file.name != "bash"])
    assert "needs bash" in only_cell(lab, image=bare, test="true")["fix"]
    [cell] = cells_of(lab, {}, image=images.shell)
    assert cell["state"] == "error" and "does not run in the image" in cell["reason"]
    files = [file for file in shell_files() + compiler_files() if not re.fullmatch(r"gcc|g\+\+", file.name)]
    [cell] = cells_of(lab, {}, image=images.make("localhost/no-compiler", files))
    assert (cell["state"], cell["reason"]) == ("error", "the image lacks g++")
    cell = only_cell(lab, image=images.shell, test="pytest")
    assert (cell["state"], cell["reason"]) == ("error", "the image lacks pytest")


def test_a_steps_own_exit_code_125_and_its_crash_are_the_codes_but_the_runtimes_is_not(lab, images):
    assert only_cell(lab, image=images.shell, test="exit 125")["state"] == "failed"
    assert "code 134" in only_cell(lab, image=images.shell, test="kill -ABRT $$; true")["reason"]
    put_on_path(lab, "podman", 'case "$*" in *step.sh) exit 125; esac; exec /usr/bin/podman "$@"')
    assert "never started" in only_cell(lab, image=images.shell, test="true")["reason"]


def test_reuse_follows_the_digest_and_a_host_that_is_offline_says_so(lab, images):
    name = f"{images.public}/lab/moving:1"
    images.publish(name, "LABEL edition=1")
    lab.start_agent("box", "--allow-image", images.public)
    lab.commit("project", {"archgrid.yml": json.dumps({"gpus": 0, "image": name, "build": "true", "test": "true"})})

    def run():
        [cell] = lab.trigger("project")["cells"]
        return cell["evidence"]["image"]["digest"], bool(cell["evidence"]["reused_build_at_ms"]), cell["warnings"]

    first = run()[0]
    assert run() == (first, True, [])
    second = images.publish(name, "LABEL edition=2")
    assert run() == (second, False, []) and second != first
    repositories = images.folder / "public/docker/registry/v2/repositories/lab"
    (repositories / "moving").rename(repositories / "gone")
    assert "the host's own copy" in run()[2][0]


def test_a_carried_build_is_tested_in_the_image_that_made_it(lab, images):
    name = f"{images.public}/lab/carried:1"
    first = images.publish(name, "ENV EDITION=1")
    lab.start_agent("builder", "--card", "none", "--allow-image", images.public)
    lab.start_agent("tester", "--allow-image", images.public)
    wait = "until [ -e go ]; do touch waiting; sleep 0.1; done"
    matrix = {"image": name, "build": wait, "carry": ["go"], "test": "true"}
    lab.commit("project", {"archgrid.yml": json.dumps(matrix)})
    [cell] = lab.trigger("project", "--no-wait")["cells"]
    [waiting] = wait_for(lambda: list(lab.folder.glob("work/*/source/waiting")))
    images.publish(name, "ENV EDITION=2")
    waiting.with_name("go").touch()
    cell = lab.await_end(cell["id"])
    # This Podman has no card to give, which is the host's fault.
    assert (cell["state"], cell["host"], cell["evidence"]["image"]["digest"]) == ("error", "tester", first)
    assert "nvidia-ctk cdi generate" in cell["fix"]


def test_a_cell_in_an_image_builds_ahead_and_sees_its_own_files_at_its_projects_path(lab, images):
    lab.start_agent("box", "--allow-image", images.public)
    test = "until [ -e go ]; do sleep 0.1; done; test $(cat made) = $MATRIX_SIZE; pwd"
    cells = lab.start_cells(cells=2, image=images.shell, build="echo $MATRIX_SIZE > made", test=test)
    wait_for(lambda: any("built; waiting" in lab.api(f"cells/{cell}")["reason"] for cell in cells))
    for made in list(lab.folder.glob("work/*/source/made")):
        made.with_name("go").touch()
    ended = [lab.await_end(cell) for cell in cells]
    assert [cell["state"] for cell in ended] == ["passed"] * 2
    assert len({re.search(r"(?m)^/.*/source$", cell["log"])[0] for cell in ended}) == 1


@pytest.mark.parametrize("ending", ["time limit", "cancel", "death of the agent"])
def test_nothing_is_left_running(lab, images, ending):
    agent = lab.start_agent("box", "--allow-image", images.public)
    mark = uuid.uuid4().hex
    test = f"trap '' TERM; (exec -a {mark} sleep 999) & sleep 999"
    matrix = {"gpus": 0, "image": images.shell, "test": test, "timeout": "8s" if ending == "time limit" else "1h"}
    lab.commit("project", {"archgrid.yml": json.dumps(matrix)})
    run = lab.trigger("project", "--no-wait")
    wait_for(lambda: is_running(mark))
    if ending == "cancel":
        lab.succeed("cancel", str(run["id"]), "--server", lab.url)
    elif ending == "time limit":
        assert lab.await_end(run["cells"][0]["id"])["state"] == "failed"
    else:
        agent.send_signal(signal.SIGKILL)
    wait_for(lambda: not is_running(mark) and not images.containers())


def test_a_container_ends_although_its_client_ignores_term_as_dockers_does(lab, images):
    put_on_path(lab, "docker", 'trap "" TERM; /usr/bin/podman "$@"; exit')
    mark = uuid.uuid4().hex
    cell = only_cell(
        lab, "--container-runtime", "docker", image=images.shell, test=f"exec -a {mark} sleep 99", timeout="4s"
    )
    assert (cell["state"], cell["evidence"]["image"]["runtime"]) == ("failed", "docker") and not is_running(mark)


def test_a_forks_image_gets_no_network_secret_or_login(lab, images):
    private = f"{images.private}/lab/private:1"
    images.publish(private, "LABEL is=private")
    lab.environment["KEY"] = "sesame-123"
    lab.start_agent("box", "--isolation", "--allow-forks", "--secret", "KEY", "--allow-image", "127.0.0.1:*")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"(: < /dev/tcp/127.0.0.1/{listener.getsockname()[1]}) && echo has-network"
        test = f"{connect}; grep -qa sesame /proc/*/environ && echo has-secret; grep CapBnd /proc/self/status"
        trusted = lab.run_cell({"image": private, "test": test})
        fork = lab.run_cell({"image": images.shell, "test": test}, "--fork")
    assert "has-network" in trusted["log"] and "has-secret" in trusted["log"]
    assert fork["state"] == "passed" and "has-" not in fork["log"] and "0000000000000000" in fork["log"]
    refused = lab.run_cell({"image": private, "test": "true"}, "--fork")
    assert refused["state"] == "error" and "only public images" in refused["fix"]


def test_a_bundle_runs_in_its_image_only_if_its_user_allows_that(lab, images):
    matrix = {"gpus": 0, "image": images.shell, "setup": "export SET=up", "carry": ["k.cu"], "build": "true"}
    lab.commit("project", FILES | {"archgrid.yml": json.dumps(matrix | {"test": "test $FROM_IMAGE$SET = yesup"})})
    places = ("--data", lab.folder / "local", "--work-root", lab.folder / "work")
    lab.succeed("pack", lab.folder / "project/archgrid.yml", "--out", lab.folder / "b.bundle", *places)
    command = ("run", lab.folder / "b.bundle", "--yes", "--report", lab.folder / "report.json", *places)
    refused = lab.archgrid(*command)
    assert refused.returncode == 3 and "--allow-image" in refused.stderr and "export SET=up" in refused.stderr
    lab.succeed(*command, "--allow-image", images.shell)
