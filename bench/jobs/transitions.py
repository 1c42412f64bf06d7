"""Temporal edges from a store, beside DuckDB's `lag` and `group by` on the same events."""

from collections.abc import Iterator, Sequence
from functools import cache

from bench import PACKAGE, engine, report
from bench.contender import Answer, Contender, last_json_line
from bench.inputs import Input, Source
from bench.jobs.history import BINS, Files, Stream
from bench.process import Finished
from bench.suite import Suite

STREAMS = (
    Stream("steps-1M", "temporal", 10**6, 100_000),
    Stream("steps-3M", "temporal", 3 * 10**6, 100_000),
    Stream("steps-10M", "temporal", 10**7, 100_000),
)


def _answer(seconds: float, edges: Sequence[tuple[int, int, int, float]]) -> Answer:
    """A digest of each edge's ends, count and weight stands in for the concepts."""
    # Each weight here is a sum of halves, thirds and so on, divided by the count.
    whole = ((start, end, count, round(count * weight * 60)) for start, end, count, weight in edges)
    return Answer(seconds, sum(map(hash, whole)), len(edges))


@cache
def _state(*names: str) -> int:
    cells = (name.removeprefix("c").split("=") for name in names)
    return int(sum(int(value) * BINS ** int(column) for column, value in cells))


def _ours(finished: Finished) -> Answer:
    timings, found = last_json_line(finished.stderr), last_json_line(finished.stdout)
    edges = [
        (_state(*e["from"]), _state(*e["to"]), e["count"], e["weight"]) for e in found["edges"]
    ]
    return _answer(timings["read"] + timings["compute"], edges)


def _theirs(finished: Finished) -> Answer:
    found = last_json_line(finished.stdout)
    return _answer(found["seconds"], found["edges"])


def _row(suite: Suite, stream: Stream) -> dict[str, str]:
    files = Files(suite, stream)
    options = ("--json", "--threads", "1", "--timings")
    command = (str(suite.engine.binary), "transitions", str(files.store), *options)
    contenders = [Contender(engine.NAME, command, _ours, engine.TIMEOUT, is_peer=False)]
    duck = (files.duck[0], str(PACKAGE / "adapters" / "duck_transitions.py"), str(stream.columns))
    for path in files.parquet:
        contenders.append(Contender(path.name, (*duck, str(path)), _theirs, 120, is_peer=True))
    source = Source(stream.name, str(files.store))
    given = Input(source, files.store, stream.events, 0, has_empty_bottom=False)
    ours, *theirs = suite.race(given, contenders)
    return {
        "Stream": stream.name,
        "Edges": report.count([ours], "edges"),
        "concepta": report.seconds(ours),
        "ns an event": report.figure(ours.seconds * 1e9 / stream.events) if ours.answers else "",
        "Whole process": report.wall(ours),
        "DuckDB, v1": report.seconds(theirs[0]),
        "DuckDB, v2": report.seconds(theirs[1]),
        "Ratio": str(report.lead(ours, theirs) or ""),
        "MB": report.megabytes(ours),
    }


def run(suite: Suite) -> Iterator[str]:
    rows = [_row(suite, stream) for stream in STREAMS if suite.wants(stream.name)]
    yield report.table("Transitions (seconds)", rows)
