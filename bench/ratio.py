"""One row of a benchmark: archgrid beside its baseline, measured in turns."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def with_spread(samples: list[float], unit: str) -> str:
    return f"{statistics.median(samples):.3g}{unit} ({min(samples):.3g} to {max(samples):.3g})"


@dataclass
class Row:
    title: str
    baseline_name: str
    unit: str
    most_ratio: float | None = None
    most_value: float | None = None
    most_added: float | None = None
    own: list[float] = field(default_factory=list)
    baseline: list[float] = field(default_factory=list)

    def add(self, own: float, baseline: float) -> None:
        self.own.append(own)
        self.baseline.append(baseline)

    def __str__(self) -> str:
        """Medians, with the least and the greatest. Each ratio is of two measurements from one round."""
        ratios = [own / baseline for own, baseline in zip(self.own, self.baseline, strict=True)]
        added = [own - baseline for own, baseline in zip(self.own, self.baseline, strict=True)]
        limits = [(self.most_ratio, ratios, "x"), (self.most_value, self.own, self.unit)]
        limits += [(self.most_added, added, f"{self.unit} added")]
        goals = [
            f"; goal {most:g}{unit}: {'met' if statistics.median(samples) <= most else 'MISSED'}"
            for most, samples, unit in limits
            if most is not None
        ]
        if self.most_added is not None:
            goals.insert(0, f"; added {with_spread(added, self.unit)}")
        return (
            f"{self.title}, {len(ratios)} rounds\n"
            f"  archgrid {with_spread(self.own, self.unit)}; "
            f"{self.baseline_name} {with_spread(self.baseline, self.unit)}\n"
            f"  ratio {with_spread(ratios, 'x')}{''.join(goals)}"
        )
