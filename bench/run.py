"""Runs benchmarks, each beside its baseline, and prints the ratios with their spread. Use an idle machine."""

import argparse
import importlib
import sys
from pathlib import Path

from service import ROOT, new_bench

WITHOUT_GPU = ["builds", "other_builds", "dispatch", "inspection", "history", "fleet", "pages", "measurements"]
WITHOUT_GPU += ["viewers", "growth", "memory", "order"]
NAMES = [*WITHOUT_GPU, "cold_builds", "building_ahead", "gpu_time", "witness", "rehearsal"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES)}; by default those that need no GPU"
    )
    parser.add_argument("--rounds", type=int, help="by default each benchmark has its own number")
    parser.add_argument("--program", type=Path, default=ROOT / "build/archgrid")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}; choose from {', '.join(NAMES)}")
    if arguments.rounds is not None and arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    for name in arguments.names or WITHOUT_GPU:
        print(f"Running {name}", file=sys.stderr)
        with new_bench(arguments.program.resolve()) as bench:
            options = {"rounds": arguments.rounds} if arguments.rounds else {}
            print(*importlib.import_module(name).measure(bench, **options), sep="\n", flush=True)


if __name__ == "__main__":
    main()
