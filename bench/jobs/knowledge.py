"""The canonical basis, the AOC-poset, and rules and stability beside the lattice that they need."""

from collections.abc import Iterator
from typing import Any

from bench import catalogue, engine, report
from bench.jobs import speed, threads
from bench.suite import Suite


def basis(suite: Suite) -> Iterator[str]:
    yield from speed.compare(suite, "The canonical basis", "basis", catalogue.BASES, "Implications")
    yield from threads.compare(suite, [("basis", catalogue.BASES[-2:])], "Implications")


def aoc(suite: Suite) -> Iterator[str]:
    return speed.compare(suite, "The AOC-poset", "aoc", catalogue.POSETS)


def rules(suite: Suite) -> Iterator[str]:
    rows = []
    for given in suite.inputs(catalogue.RULES):
        lines: list[dict[str, Any]] = []
        suite.race(given, [engine.driver("rules", "rules", given.path, lines=lines)])
        if not lines:
            continue
        build, found, bounds, ranked = (
            min(line[key] for line in lines) for key in ("seconds", "rules", "bounds", "ranked")
        )
        rows.append(
            {
                "Input": given.source.name,
                "Rules": f"{lines[0]['count']:,}",
                "Lattice": report.figure(build),
                "All rules": report.figure(found),
                "Stability bounds": report.figure(bounds),
                "Both / lattice": str(report.ratio(found + bounds, build)),
                "All rules, sorted": report.figure(ranked),
                "With sorting / lattice": str(report.ratio(ranked + bounds, build)),
            }
        )
    yield report.table("Rules and stability bounds (seconds)", rows)
