"""One thread of concepta against one thread of each peer."""

from collections.abc import Iterable, Iterator

from bench import catalogue, report
from bench.inputs import Source
from bench.race import fastest_peer
from bench.suite import Suite


def compare(
    suite: Suite, title: str, task: str, sources: Iterable[Source], counted: str = "Concepts"
) -> Iterator[str]:
    rows, ratios = [], {}
    for given in suite.inputs(sources):
        results = suite.race(
            given, [suite.engine.contender(task, given), *suite.rivals(task, given)]
        )
        ours, *peers = results
        lead, best = report.lead(ours, peers), fastest_peer(peers)
        if lead:
            ratios[given.source.name] = lead
        rows.append(
            {
                "Input": given.source.name,
                counted: report.count(results, "concepts"),
                "Edges": report.count(results, "edges"),
                **{result.contender.name: report.seconds(result) for result in results},
                "Ratio": str(lead or ""),
                "Whole process": report.wall(ours),
                "MB": report.megabytes(ours),
                "Fastest peer's MB": report.megabytes(best) if best else "",
            }
        )
    yield report.table(f"{title} (seconds)", rows)
    if ratios:
        yield report.summary(ratios)


def count(suite: Suite) -> Iterator[str]:
    return compare(suite, "Counting concepts", "count", catalogue.COUNT)


def lattice(suite: Suite) -> Iterator[str]:
    return compare(suite, "The lattice with its edges", "lattice", catalogue.LATTICE)


def addatom(suite: Suite) -> Iterator[str]:
    return compare(suite, "The lattice, object by object", "addatom", catalogue.LATTICE)


def shapes(suite: Suite) -> Iterator[str]:
    yield from compare(suite, "Shapes: counting concepts", "count", catalogue.COUNT_SHAPES)
    yield from compare(suite, "Shapes: the lattice", "lattice", catalogue.LATTICE_SHAPES)
