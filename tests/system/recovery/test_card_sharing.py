"""Several cards, several cells, and other people's programs."""

import uuid

import pytest


@pytest.mark.parametrize(("aspect", "text"), [("in-use", ""), ("canary", "46")])
def test_a_card_that_another_program_has_is_waited_for(rig, aspect, text):
    rig.card_file(aspect).write_text(text)
    rig.start_agent("box")
    rig.go()
    [cell] = rig.start_cells(gpus=1)
    rig.await_cell(cell, "testing", f"waiting for card {rig.card} of box, which another program is using")
    assert rig.starts() == [] and "another program is using" in rig.fetch(f"/cells/{cell}")[1]
    rig.card_file(aspect).unlink()
    rig.await_end(cell)
    assert rig.tries(cell) == [("box", "passed")]


def test_a_trigger_says_which_cell_waits(rig):
    rig.card_file("in-use").touch()
    rig.start_agent("box")
    rig.commit("project", {"archgrid.yml": "{matrix: {gpu: [sm_89]}, test: exit 0}"})
    project = rig.folder / "project"
    trigger = rig.start("trigger", project / "archgrid.yml", "--server", rig.url, "--repo", f"file://{project}")
    assert trigger.await_text(r"(?m)^(.*)waiting for card")[1] == "gpu=sm_89: "


def test_an_owner_may_share_a_card(rig):
    rig.card_file("in-use").touch()
    rig.start_agent("box", "--share-cards")
    rig.go()
    assert rig.await_end(*rig.start_cells(gpus=1))["state"] == "passed"


def test_cells_run_side_by_side_on_their_own_cards(rig):
    cards = rig.set_cards(2)
    rig.start_agent("box")
    cells = rig.start_cells(cells=3, gpus=1)
    (first, first_card), (_, second_card) = rig.starts(2)
    assert {first_card, second_card} == set(cards) and rig.api(f"cells/{cells[2]}")["state"] == "queued"
    rig.go(first)
    assert rig.starts(3)[2][1] == first_card
    rig.go()
    assert [rig.await_end(cell)["state"] for cell in cells] == ["passed"] * 3


def test_without_isolation_no_build_replaces_what_another_cell_is_testing(rig):
    rig.set_cards(2)
    rig.start_agent("box")
    rig.go()
    installed = rig.folder / "installed"
    check = f"sleep 1; test $(cat {installed}) = $MATRIX_SIZE"
    cells = rig.start_cells(check, cells=3, gpus=1, build=f"echo $MATRIX_SIZE > {installed}")
    assert [rig.await_end(cell)["state"] for cell in cells] == ["passed"] * 3


def test_with_isolation_the_next_cell_builds_meanwhile(rig):
    rig.set_cards(2)
    rig.start_agent("box", "--isolation")
    for cell in rig.start_cells(cells=2, gpus=1, build="true", test="sleep 600"):
        rig.await_cell(cell, "testing")


def test_a_cell_that_needs_two_cards_is_not_overtaken_even_by_another_agents(rig):
    cards = rig.set_cards(2)
    rig.start_agent("box")
    rig.start_cells(gpus=1)
    [(single, _)] = rig.starts(1)
    [pair] = rig.start_cells(gpus=2)
    rig.await_cell(pair, "testing", "another cell is using")
    rig.start_agent("same-machine")
    later = rig.start_cells(cells=2, gpus=1)
    rig.await_cell(later[0], "testing", "another cell is using")
    rig.go(single)
    assert set(rig.starts(2)[1][1].split(",")) == set(cards)
    rig.go()
    assert [rig.await_end(cell)["state"] for cell in [pair, *later]] == ["passed"] * 3


def test_cells_that_each_need_two_of_three_cards_all_end(rig):
    rig.set_cards(3)
    for name in ("one", "two", "three"):
        rig.start_agent(name)
    rig.go()
    take = f"cd {rig.folder}; mkdir ${{CUDA_VISIBLE_DEVICES//,/ }}; sleep 0.2; rmdir ${{CUDA_VISIBLE_DEVICES//,/ }}"
    assert [rig.await_end(cell)["state"] for cell in rig.start_cells(take, cells=8, gpus=2)] == ["passed"] * 8


def test_mig_instances_are_cards_with_their_own_faults(rig):
    instances = [f"MIG-{uuid.uuid4()}" for _ in range(2)]
    rig.card_file("instances").write_text("\n".join(instances))
    rig.start_agent("box")
    assert set(rig.cards()) == set(instances)
    cells = rig.start_cells(cells=2, gpus=1)
    assert {card for _, card in rig.starts(2)} == set(instances)
    rig.card_file("xids").write_text("31 1\n")
    rig.go()
    ended = [rig.await_end(cell) for cell in cells]
    assert {cell["evidence"]["cards"][0]["uuid"]: cell["state"] for cell in ended} == {
        instances[0]: "passed",
        instances[1]: "failed",
    }
    # CUDA shows a process only one instance.
    assert rig.await_end(*rig.start_cells(gpus=2))["state"] == "unavailable"
