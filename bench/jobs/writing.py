"""Writing a lattice that has been built, against building it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import catalogue, report
from bench.contender import Answer, Contender, last_json_line
from bench.process import Finished
from bench.suite import Suite

EXPORTS = (
    ("CSV", "csv", "--no-extents"),
    ("JSON Lines", "jsonl", "--no-extents"),
    ("Parquet", "parquet", "--no-extents"),
    ("GraphML, with edges", "graphml", "--no-extents"),
    ("JSON, with edges and extents", "json", "--extents"),
)


def _writer(builder: Contender, name: str, path: Path, extents: str) -> Contender:
    def parse(finished: Finished) -> Answer:
        seconds = float(last_json_line(finished.stderr)["write"])
        return replace(builder.parse(finished), seconds=seconds)

    command = (*builder.command, "-o", str(path), extents)
    return replace(builder, name=name, command=command, parse=parse)


def run(suite: Suite) -> Iterator[str]:
    suite.work.mkdir(parents=True, exist_ok=True)
    for given in suite.inputs([catalogue.MUSHROOM, catalogue.RETAIL]):
        with TemporaryDirectory(dir=suite.work) as folder:
            builder = suite.engine.contender("lattice", given)
            paths = {name: Path(folder, f"out.{extension}") for name, extension, _ in EXPORTS}
            writers = [_writer(builder, name, paths[name], extents) for name, _, extents in EXPORTS]
            built, *written = suite.race(given, [builder, *writers])
            rows = [{"Step": "Building", "Seconds": report.seconds(built)}]
            rows += [
                {
                    "Step": result.contender.name,
                    "Seconds": report.seconds(result),
                    "Over building": str(report.ratio(result.seconds, built.seconds)),
                    "File, MB": report.figure(paths[result.contender.name].stat().st_size / 1e6),
                }
                for result in written
                if result.answers
            ]
        yield report.table(f"Writing: {given.source.name}", rows)
