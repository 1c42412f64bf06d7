"""Reading and scaling a CSV file, against a bare pass of the csv crate over it."""

from collections.abc import Iterator

from bench import engine, report, tables
from bench.contender import Answer, Contender, last_json_line
from bench.inputs import Input, Source
from bench.process import Finished
from bench.suite import Suite

TABLES = (
    (tables.categories, (1, 10)),
    (tables.measurements, (1, 10)),
    (tables.quoted, (1,)),
    (tables.sensors, (1,)),
    (tables.distinct, (1,)),
)


# Rows stand in for concepts, so that the race checks that both programs saw them all.
def _ours(finished: Finished) -> Answer:
    seconds = float(last_json_line(finished.stderr)["read"])
    return Answer(seconds, int(last_json_line(finished.stdout)["objects"]))


def _bare(finished: Finished) -> Answer:
    result = last_json_line(finished.stdout)
    return Answer(float(result["seconds"]), int(result["rows"]))


def bare_pass(path: str) -> Contender:
    command = (str(engine.build("csv-pass")), path)
    return Contender("csv", command, _bare, engine.TIMEOUT, is_peer=False)


def _contenders(suite: Suite, path: str) -> list[Contender]:
    # The lattice of one concept adds next to nothing to the memory.
    options = ("--min-support", "100%", "--json", "--threads", "1", "--timings")
    command = (str(suite.engine.binary), "build", path, *options)
    return [
        Contender(engine.NAME, command, _ours, engine.TIMEOUT, is_peer=False),
        bare_pass(path),
    ]


def run(suite: Suite) -> Iterator[str]:
    rows = []
    for table, sizes in TABLES:
        for millions in sizes:
            name, count = f"{table.__name__}-{millions}M", millions * 1_000_000
            if not suite.wants(name):
                continue
            path = suite.work / "inputs" / f"{name}.csv"
            if not path.exists():
                tables.write(table, count, path)
            given = Input(Source(name, str(path), count), path, count, 0, has_empty_bottom=False)
            ours, bare = suite.race(given, _contenders(suite, str(path)))
            has_both = ours.answers and bare.answers
            rows.append(
                {
                    "Table": name,
                    "File, MB": report.figure(path.stat().st_size / 1e6),
                    "concepta": report.seconds(ours),
                    "Bare pass": report.seconds(bare),
                    "Over bare": str(report.ratio(ours.seconds, bare.seconds)) if has_both else "",
                    "Peak MB": report.megabytes(ours),
                }
            )
    yield report.table("Reading tables (seconds)", rows)
