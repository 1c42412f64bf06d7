"""Peak memory of whole lattices."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bench import catalogue, report
from bench.contender import Contender
from bench.inputs import Input
from bench.suite import Suite


def _measure(suite: Suite, given: Input, contenders: Sequence[Contender]) -> str:
    results = suite.race(given, contenders)
    rows = [
        {
            "Program": result.contender.name,
            "Concepts": report.count([result], "concepts"),
            "Edges": report.count([result], "edges"),
            "MB": report.megabytes(result),
            "Seconds": report.seconds(result),
            "Whole process": report.wall(result),
            "Ratio": str(report.lead(results[0], [result]) or ""),
        }
        for result in results
    ]
    return report.table(f"Memory: {given.source.name}", rows)


def run(suite: Suite) -> Iterator[str]:
    for given in suite.inputs([catalogue.MUSHROOM]):
        batch = suite.engine.contender("lattice", given)
        addatom = suite.engine.contender("addatom", given, name="concepta, AddAtom")
        yield _measure(suite, given, [batch, addatom, *suite.rivals("lattice", given)])
    for given in suite.inputs([catalogue.RETAIL]):
        # With an extent as a bitset, this lattice takes 24 GB, so the peers only count it.
        counters = [
            replace(rival, name=f"{rival.name}, count only")
            for rival in suite.rivals("count", given)
            if rival.name.startswith("pyfim")
        ]
        yield _measure(suite, given, [suite.engine.contender("lattice", given), *counters])
