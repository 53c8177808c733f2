"""The one row of `builds` that depends on the number of cores, without the long plain loop."""

from functools import partial

from builds import COLD_GOAL, build_in_loop, build_with_archgrid, find_toolkits, make_project
from ratio import Row, seconds_of
from service import Bench, new_bench


def measure(bench: Bench, rounds: int = 2) -> list[Row]:
    toolkits = find_toolkits(bench)
    row = Row("Kernel matrix, from cold", "ccache loop", " s", COLD_GOAL)
    for _ in range(rounds):
        with new_bench(bench.program) as cold:
            project = make_project(cold)
            own = seconds_of(partial(build_with_archgrid, cold, project, "--isolation"))
            loop = partial(build_in_loop, project, cold.folder / "loop", toolkits, cold.folder / "ccache")
            row.add(own, seconds_of(loop))
    return [row]
