"""A store against the same events as zstd Parquet: its size, and questions beside DuckDB's."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import PACKAGE, BenchError, engine, registry, report
from bench.contender import Answer, Contender, last_json_line
from bench.inputs import Input, Source
from bench.process import Finished
from bench.suite import Suite

# As in driver/src/bin/sensor-store.rs.
START, PER_SECOND, BINS = 1_704_067_200, 10, 4
ASKED = (1, 6)
DRIVER = "concepta-bench"


@dataclass(frozen=True)
class Stream:
    name: str
    model: str
    events: int
    sensors: int
    columns: int = 6
    change: int = 10
    shares: tuple[float, ...] = ()
    """The ranges to ask about, as shares of the stream."""


STREAMS = (
    Stream("rows-1M", "rows", 10**6, 1000),
    Stream("steady-1M", "rows", 10**6, 1, change=1),
    Stream("distinct-1M", "rows", 10**6, 1000, columns=20, change=100),
    Stream("temporal-1M", "temporal", 10**6, 1000),
    Stream("new-keys-1M", "pairs", 10**6, 10**6),
    Stream("rows-50M", "rows", 50 * 10**6, 1000, shares=(0.001, 0.01, 0.1, 0.5, 0.99)),
    Stream("pairs-50M", "pairs", 50 * 10**6, 100_000, shares=(0.01, 0.99)),
    Stream("temporal-50M", "temporal", 50 * 10**6, 1000, shares=(0.01, 0.99)),
)


class Files:
    """A stream as a store, and in both versions of Parquet. They are kept for later runs."""

    def __init__(self, suite: Suite, stream: Stream) -> None:
        python = registry.python(suite.work / "duckdb", (registry.DUCKDB,))
        self.duck = (str(python), str(PACKAGE / "adapters" / "duck.py"))
        stem = suite.work / "history" / stream.name
        self.store, self.report = stem.with_suffix(".concepta"), stem.with_suffix(".json")
        self.parquet = [stem.with_suffix(f".v{version}.parquet") for version in (1, 2)]
        if not self.report.exists():
            self._make(stream)

    def _make(self, stream: Stream) -> None:
        self.store.parent.mkdir(parents=True, exist_ok=True)
        self.store.unlink(missing_ok=True)
        shape = (stream.model, stream.events, stream.sensors, stream.columns, stream.change)
        record = [str(word) for word in (engine.build("sensor-store", DRIVER), self.store, *shape)]
        load = (*self.duck, "load", stream.model, str(stream.columns), *map(str, self.parquet))
        with subprocess.Popen(record, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as recorder:
            loaded = subprocess.run(load, stdin=recorder.stdout, capture_output=True)
            _, last = recorder.communicate()
        if recorder.returncode or loaded.returncode:
            raise BenchError(f"cannot make {stream.name}: {(last + loaded.stderr).decode()}")
        self.report.write_bytes(last)


# The support and the intent stand in for concepts and edges, so that the race compares them.
def _ours(finished: Finished) -> Answer:
    timings, found = last_json_line(finished.stderr), last_json_line(finished.stdout)
    cells = (name.removeprefix("c").split("=") for name in found["intent"] or ())
    intent = sum(1 << int(column) * BINS + int(value) for column, value in cells)
    return Answer(timings["read"] + timings["compute"], found["support"], intent)


def _theirs(finished: Finished) -> Answer:
    found = last_json_line(finished.stdout)
    return Answer(found["seconds"], found["support"], found["intent"])


def _question(suite: Suite, stream: Stream, files: Files, share: float) -> dict[str, str]:
    # The range lies off the centre, and its ends cut through snapshots.
    length = stream.events / PER_SECOND
    start = START + int(length * (1 - share) * 0.37) + 123
    end = start + int(length * share)
    has = (f"--has=c{each // BINS}={each % BINS}" for each in ASKED)
    options = ("--during", f"{start}..{end}", *has, "--json", "--threads", "1", "--timings")
    command = (str(suite.engine.binary), "query", str(files.store), *options)
    contenders = [Contender(engine.NAME, command, _ours, engine.TIMEOUT, is_peer=False)]
    for path in files.parquet:
        words = map(str, ("ask", stream.model, stream.columns, path, start, end, *ASKED))
        contenders.append(Contender(path.name, (*files.duck, *words), _theirs, 120, is_peer=True))
    source = Source(stream.name, str(files.store))
    given = Input(source, files.store, stream.events, 0, has_empty_bottom=False)
    ours, *theirs = suite.race(given, contenders)
    return {
        "Stream": stream.name,
        "Range": f"{share:.1%}",
        "Support": report.count([ours], "concepts"),
        "concepta": report.seconds(ours),
        "Whole process": report.wall(ours),
        "DuckDB, v1": report.seconds(theirs[0]),
        "DuckDB, v2": report.seconds(theirs[1]),
        "Ratio": str(report.lead(ours, theirs) or ""),
        "MB": report.megabytes(ours),
    }


def _size(stream: Stream, files: Files) -> dict[str, str]:
    def size(path: Path) -> float:
        return path.stat().st_size / 1e6

    seconds = last_json_line(files.report.read_text())["seconds"]
    return {
        "Stream": stream.name,
        "Store": report.figure(size(files.store)),
        "Parquet v1": report.figure(size(files.parquet[0])),
        "Parquet v2": report.figure(size(files.parquet[1])),
        "Over the smaller": str(report.ratio(size(files.store), min(map(size, files.parquet)))),
        "Recording, ns an event": report.figure(seconds * 1e9 / stream.events),
    }


def run(suite: Suite) -> Iterator[str]:
    made = [(stream, Files(suite, stream)) for stream in STREAMS if suite.wants(stream.name)]
    yield report.table("Size of a store (MB)", [_size(*each) for each in made])
    rows = [_question(suite, *each, share) for each in made for share in each[0].shares]
    yield report.table("History questions (seconds)", rows)
