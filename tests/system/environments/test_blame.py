"""A host's fault is not an axis's, and advice comes from what has worked."""

import json

from projects import FILES


def start_two_hosts(rig):
    (rig.folder / "hopper").write_text("580.65.06 0\nGPU-00000000-0000-0000-0000-000000000090 90 0\n")
    rig.start_agent("ada")
    rig.start_agent("hopper", launcher=("env", f"STAND_IN_DRIVER_FILE={rig.folder}/hopper", "DATA_ROOT=/srv"))


def run_matrix(lab, **keys):
    lab.commit("project", FILES | {"archgrid.yml": json.dumps(keys)})
    return lab.trigger("project")


def test_a_host_that_explains_a_failure_as_well_as_an_axis_is_named(rig):
    start_two_hosts(rig)
    run = run_matrix(rig, matrix={"arch": ["sm_89", "sm_90"]}, test='test -n "$DATA_ROOT"', binaries=[])
    [axis] = run["guilty_axes"]
    assert axis["conditions"] == ["arch=sm_89", "host=ada"] and "cannot tell" in axis["summary"]
    answer = rig.api("projects/1/check?card=RTX+4090")
    assert answer["answer"] == "unknown" and "the host may be the cause" in answer["reason"]


def test_a_host_without_pytest_has_an_error(rig):
    rig.start_agent("ada")
    for test in ("PATH=/nowhere; pytest", "/usr/bin/python3 -I -S -m pytest"):
        cell = rig.run_cell({"test": test})
        assert cell["state"] == "error" and "python3-pytest" in cell["fix"]


def test_doctor_warns_of_what_the_sandbox_hides_of_path(empty):
    (empty.folder / "bin").mkdir()
    (empty.folder / "bin/cmake").touch()
    empty.environment["PATH"] = f"{empty.folder}/bin:/usr/bin"

    def warnings(*options):
        findings = json.loads(empty.archgrid("doctor", "--json", *options).stdout)["findings"]
        return [finding["message"] for finding in findings if "the sandbox hides" in finding["message"]]

    [warning] = warnings("--isolation")
    assert f"{empty.folder}/bin" in warning and "--share" in warning
    assert warnings() == warnings("--isolation", "--share", empty.folder / "bin") == []


def test_a_cards_owner_gets_the_projects_own_command_and_never_one_that_it_ignores(rig, open_page):
    rig.start_agent("builder", "--card", "none")
    build = 'nvcc -arch=sm_"$ARCHGRID_ARCH" -D$MATRIX_KIND -c k.cu'
    run = run_matrix(rig, matrix={"arch": ["sm_89"], "kind": ["FAST"]}, build=build)
    answer = rig.api("projects/1/check?card=RTX+5090")
    assert answer["flags"] == ["export MATRIX_KIND=FAST", 'nvcc -arch=sm_"120" -D$MATRIX_KIND -c k.cu']
    assert answer["flags_cell_id"] == run["cells"][0]["id"]
    page = open_page(f"{rig.url}/projects/1/check?card=RTX+5090")
    assert page.locator("pre").inner_text().split("\n")[:2] == answer["flags"]
    run_matrix(rig, matrix={"arch": ["sm_89", "sm_120"]}, build="nvcc -gencode=arch=compute_89,code=sm_89 -c k.cu")
    assert rig.api("projects/1/check?card=RTX+5090")["flags"] == []
