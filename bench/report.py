"""Markdown tables and the figures in them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from bench.race import Result, fastest_peer

# A timer can report zero on a tiny input.
RESOLUTION = 1e-6


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    decimals = max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0
    return f"{value:,.{decimals}f}"


def seconds(result: Result) -> str:
    if result.answers:
        return figure(result.seconds)
    return "failed" if result.stopped_after is None else f">{figure(result.stopped_after)}"


def wall(result: Result) -> str:
    return figure(result.wall) if result.answers else ""


def megabytes(result: Result) -> str:
    return figure(result.peak_bytes / 1e6) if result.answers else ""


def count(results: Sequence[Result], quantity: str) -> str:
    counts = (getattr(answer, quantity) for result in results for answer in result.answers)
    return next((f"{number:,}" for number in counts if number is not None), "")


@dataclass(frozen=True)
class Ratio:
    value: float
    is_bound: bool = False

    def __str__(self) -> str:
        return f"{'>' if self.is_bound else ''}{figure(self.value)}×"


def ratio(theirs: float, ours: float, is_bound: bool = False) -> Ratio:
    return Ratio(max(theirs, RESOLUTION) / max(ours, RESOLUTION), is_bound)


def lead(ours: Result, peers: Sequence[Result]) -> Ratio | None:
    """How many times faster than the fastest peer, as a lower bound if that one was stopped."""
    times = [(p.stopped_after, True) for p in peers if p.stopped_after and not p.answers]
    if best := fastest_peer(peers):
        times.append((best.seconds, False))
    if not times or not ours.answers:
        return None
    theirs, is_bound = min(times)
    return ratio(theirs, ours.seconds, is_bound)


def summary(ratios: dict[str, Ratio]) -> str:
    values = [each.value for each in ratios.values()]
    mean = Ratio(geometric_mean(values), any(each.is_bound for each in ratios.values()))
    worst = min(ratios, key=lambda name: ratios[name].value)
    return f"Geometric mean {mean} over {len(ratios)}; minimum {ratios[worst]} ({worst})."


def table(title: str, rows: Sequence[dict[str, str]]) -> str:
    """Columns come in the order that the rows give them; one with no entries is left out."""
    if not rows:
        return ""
    names: list[str] = []
    for row in rows:
        position = 0
        for name in row:
            if name not in names:
                names.insert(position, name)
            position = names.index(name) + 1
    names = [name for name in names if any(row.get(name) for row in rows)]
    cells = [names, *([row.get(name, "") for name in names] for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    lines = [
        " | ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])])
        for line in cells
    ]
    return f"## {title}\n\n" + "\n".join(f"| {line} |" for line in lines)
