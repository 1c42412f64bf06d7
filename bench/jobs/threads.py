"""One thread of concepta against two."""

from collections.abc import Iterable, Iterator

from bench import catalogue, report
from bench.inputs import Source
from bench.suite import Suite

LONG_ENOUGH = 0.5


def run(suite: Suite) -> Iterator[str]:
    tasks = (("count", catalogue.LONG_COUNT), ("lattice", catalogue.LONG_LATTICE))
    return compare(suite, tasks)


def compare(
    suite: Suite, tasks: Iterable[tuple[str, Iterable[Source]]], counted: str = "Concepts"
) -> Iterator[str]:
    rows, ratios = [], {}
    for task, sources in tasks:
        for given in suite.inputs(sources):
            name = f"{given.source.name}, {task}"
            one, two = results = suite.race(
                given, [suite.engine.contender(task, given, n, f"--threads {n}") for n in (1, 2)]
            )
            gain = ""
            if one.answers and two.answers:
                speedup = report.ratio(one.seconds, two.seconds)
                gain = f"({speedup})"
                if one.seconds > LONG_ENOUGH:
                    ratios[name], gain = speedup, str(speedup)
            rows.append(
                {
                    "Input": name,
                    counted: report.count(results, "concepts"),
                    "1 thread": report.seconds(one),
                    "2 threads": report.seconds(two),
                    "Ratio": gain,
                    "MB, 1 thread": report.megabytes(one),
                    "MB, 2 threads": report.megabytes(two),
                }
            )
    yield report.table("Threads (seconds)", rows)
    if len(ratios) < len(rows):
        yield "A ratio in brackets is from a run of under half a second, and is not in the mean."
    if ratios:
        yield report.summary(ratios)
