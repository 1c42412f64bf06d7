"""Edits and merges of lattices in memory, timed by the driver in `driver/`."""

from collections.abc import Iterator
from typing import Any

from bench import catalogue, engine, report
from bench.inputs import Input
from bench.suite import Suite

SHARES = (0.5, 0.25, 0.1, 0.03, 0.01, 0.001)
FEW = SHARES[-1]


def edits(suite: Suite) -> Iterator[str]:
    rows = []
    for given in suite.inputs(catalogue.EDITS):
        lines: list[dict[str, Any]] = []
        results = suite.race(given, [engine.driver("edits", "edits", given.path, lines=lines)])
        if not lines:
            continue
        insert, remove, index, touched = (
            min(line[key] for line in lines) for key in ("seconds", "remove", "index", "touched")
        )
        rows.append(
            {
                "Input": given.source.name,
                "Concepts": report.count(results, "concepts"),
                "Touched": report.figure(touched),
                "Insert (µs)": report.figure(insert * 1e6),
                "Remove (µs)": report.figure(remove * 1e6),
                "Remove / insert": str(report.ratio(remove, insert)),
                "Insert per touched (ns)": report.figure(insert * 1e9 / touched),
                "Remove per touched (ns)": report.figure(remove * 1e9 / touched),
                "Index, once (ms)": report.figure(index * 1e3),
            }
        )
    yield report.table("Edits: the mean for one object", rows)


def _split(suite: Suite, given: Input, share: float) -> dict[str, str]:
    jobs = ["merge", "rebuild", *(["merge-indexed"] if share == FEW else [])]
    contenders = [engine.driver(job, job, given.path, share) for job in jobs]
    peers = suite.rivals("merge", given) if share == SHARES[0] else []
    results = suite.race(given, [*contenders, *peers])
    merge, rebuild = results[:2]
    row = {"Input": given.source.name, "Second part": f"{share:.1%}"}
    row |= {result.contender.name: report.seconds(result) for result in results}
    if all(result.answers for result in results[: len(jobs)]):
        row["Rebuild / merge"] = str(report.ratio(rebuild.seconds, merge.seconds))
        if share == FEW:
            row["Rebuild / indexed"] = str(report.ratio(rebuild.seconds, results[2].seconds))
    row["Peer / merge"] = str(report.lead(merge, results[len(jobs) :]) or "")
    return row


def merge(suite: Suite) -> Iterator[str]:
    rows = [
        _split(suite, given, share)
        for given in suite.inputs(catalogue.MERGES)
        for share in SHARES
        if given.objects * share >= 1
    ]
    yield report.table("Merging two lattices (seconds)", rows)
