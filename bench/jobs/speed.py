"""One thread of concepta against one thread of each peer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bench import catalogue, report
from bench.inputs import Source
from bench.race import fastest_peer
from bench.suite import Suite

BATCH = "batch search"


def compare(
    suite: Suite, title: str, task: str, sources: Iterable[Source], counted: str = "Concepts"
) -> Iterator[str]:
    """Race every kernel. The first, which users get, is the one whose memory is shown."""
    rows = []
    ratios: dict[str, dict[str, report.Ratio]] = defaultdict(dict)
    for given in suite.inputs(sources):
        kernels = suite.engine.on_each_kernel(task, given)
        # What AddAtom is measured against besides its peers.
        batch = [suite.engine.contender("lattice", given, name=BATCH)] if task == "addatom" else []
        results = suite.race(given, [*kernels, *batch, *suite.rivals(task, given)])
        ours, peers = results[: len(kernels)], results[len(kernels) + len(batch) :]
        row = {
            "Input": given.source.name,
            counted: report.count(results, "concepts"),
            "Edges": report.count(results, "edges"),
            **{result.contender.name: report.seconds(result) for result in results},
        }
        for result in ours:
            if lead := report.lead(result, peers):
                ratios[result.contender.name][given.source.name] = lead
                row[f"Ratio, {result.contender.name}"] = str(lead)
        if batch and ours[0].answers and (searched := results[len(kernels)]).answers:
            row["Over batch"] = str(report.ratio(ours[0].seconds, searched.seconds))
        best = fastest_peer(peers)
        row["Whole process"], row["MB"] = report.wall(ours[0]), report.megabytes(ours[0])
        row["Fastest peer's MB"] = report.megabytes(best) if best else ""
        rows.append(row)
    yield report.table(f"{title} (seconds)", rows)
    for kernel, leads in ratios.items():
        yield f"{kernel}: {report.summary(leads)}"


def count(suite: Suite) -> Iterator[str]:
    return compare(suite, "Counting concepts", "count", catalogue.COUNT)


def lattice(suite: Suite) -> Iterator[str]:
    return compare(suite, "The lattice with its edges", "lattice", catalogue.LATTICE)


def addatom(suite: Suite) -> Iterator[str]:
    return compare(suite, "The lattice, object by object", "addatom", catalogue.ADDATOM)


def shapes(suite: Suite) -> Iterator[str]:
    yield from compare(suite, "Shapes: counting concepts", "count", catalogue.COUNT_SHAPES)
    yield from compare(suite, "Shapes: the lattice", "lattice", catalogue.LATTICE_SHAPES)


def sparse(suite: Suite) -> Iterator[str]:
    return compare(suite, "Large sparse data: counting concepts", "count", catalogue.SPARSE)
