"""Streams: a sliding window, durable ingest, and memory as a stream grows long."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bench import catalogue, engine, report, tables
from bench.contender import Answer, Contender, last_json_line
from bench.inputs import Input, Source
from bench.jobs import reading
from bench.process import Finished
from bench.race import Result, disagreements, race
from bench.suite import Suite

WINDOW = 1000
MODELS = {
    "defaults": "",
    "rows with times": "--time c0",
    "pairs": "--time c0 --object c1",
    "temporal": "--time c0 --entity c1 --bucket 1h",
}
# Arguments: the number of events, and of keys. A sensor's readings are spread evenly over the bins.
GENERATOR = r"""BEGIN {
    print "c0,c1,c2,c3,c4"
    for (i = 0; i < ARGV[1]; i++) {
        r = int(rand() * 1e6)
        printf "%d,s%d,%d,%d,%d\n", 17e8 + i, i % ARGV[2], r % 100, r / 100 % 100, r / 1e4
    }
}"""
BINS = " ".join(f"--scale c{column}=bins:25,50,75" for column in (2, 3, 4))


def _stream(suite: Suite, name: str, arguments: str, count: str, before: str = "") -> Contender:
    """`concepta stream` into a new store. Its time is that of the whole pipeline."""

    def parse(finished: Finished) -> Answer:
        return Answer(finished.wall, last_json_line(finished.stdout)[count])

    store, binary = shlex.quote(str(suite.work / "stream.concepta")), suite.engine.binary
    stream = f"{shlex.quote(str(binary))} stream --store {store} --json --threads 1 {arguments}"
    command = ("sh", "-c", f"rm -f {store}*; {before} {stream}")
    return Contender(name, command, parse, engine.TIMEOUT, is_peer=False)


def _library(finished: Finished) -> Answer:
    line = last_json_line(finished.stdout)
    return Answer(line["seconds"], line["concepts"])


def _window(suite: Suite, given: Input) -> dict[str, str]:
    driver = (str(engine.build("window", "concepta-bench")), str(given.path), str(WINDOW))
    arguments = f"{shlex.quote(str(given.path))} --window {WINDOW} --changes | tail -n 1"
    ours = [
        Contender("Library", driver, _library, engine.TIMEOUT, is_peer=False),
        _stream(suite, "--changes", arguments, "concepts"),
    ]
    library, changes = suite.race(given, ours)
    # These peers take minutes, so they run once.
    peers = race(suite.rivals("window", given), suite.launcher, 1, suite.thorough)
    suite.faults += disagreements(given.source, [library, *peers])
    row = {"Input": given.source.name, "Concepts at the end": report.count([library], "concepts")}
    row |= {result.contender.name: report.seconds(result) for result in (library, changes, *peers)}
    row["Peer / library"] = str(report.lead(library, peers) or "")
    row["Peer / --changes"] = str(report.lead(changes, peers) or "")
    return row


def _race(suite: Suite, name: str, events: int, contenders: Sequence[Contender]) -> list[Result]:
    """Events stand in for concepts, so that the race checks that each program saw them all."""
    given = Input(Source(name, name, events), Path(name), events, 0, has_empty_bottom=False)
    return suite.race(given, contenders)


def _ingest(suite: Suite, name: str, events: int) -> Iterator[dict[str, str]]:
    path = suite.work / "inputs" / f"{name}.csv"
    if not path.exists():
        tables.write(tables.sensors, events, path)
    source = shlex.quote(str(path))
    ours = [_stream(suite, model, f"{source} {flags}", "events") for model, flags in MODELS.items()]
    bare, *results = _race(suite, name, events, [reading.bare_pass(str(path)), *ours])
    for result in (result for result in results if result.answers and bare.answers):
        yield {
            "Table": name,
            "Model": result.contender.name,
            "concepta": report.seconds(result),
            "Bare pass": report.seconds(bare),
            "Over bare": str(report.ratio(result.seconds, bare.seconds)),
        }


def _memory(suite: Suite, name: str, model: str, repeats: bool) -> dict[str, str]:
    row = {"Stream": name}
    for millions in (5, 50):
        events = millions * 10**6
        generator = f"awk {shlex.quote(GENERATOR)} {events} {1000 if repeats else events} |"
        contender = _stream(suite, name, f"- {BINS} {MODELS[model]}", "events", generator)
        (result,) = _race(replace(suite, rounds=1), name, events, [contender])
        row[f"{millions} million events"] = report.megabytes(result)
    return row


def run(suite: Suite) -> Iterator[str]:
    sources = (Source(it.name, it.origin) for it in (catalogue.MUSHROOM, catalogue.RETAIL))
    rows = [_window(suite, given) for given in suite.inputs(sources)]
    yield report.table(f"A window of {WINDOW:,}, exact after every event (seconds)", rows)

    sizes = {f"sensors-{millions}M": millions * 10**6 for millions in (1, 10)}
    rows = [row for it in sizes if suite.wants(it) for row in _ingest(suite, it, sizes[it])]
    yield report.table("Durable ingest (seconds)", rows)

    streams = (
        ("long-rows", "rows with times", True),
        ("long-pairs-new-keys", "pairs", False),
        ("long-temporal-new-keys", "temporal", False),
    )
    rows = [_memory(suite, *stream) for stream in streams if suite.wants(stream[0])]
    yield report.table("Peak memory of a stream from a pipe (MB)", rows)
