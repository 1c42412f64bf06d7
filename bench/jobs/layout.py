"""Edge crossings and the time of a layout, beside Graphviz's `dot`."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import engine, report
from bench.contender import Answer, Contender, last_json_line
from bench.generators import Shape
from bench.inputs import Input, Source
from bench.process import Finished, set_up
from bench.race import Result
from bench.suite import Suite

CONTEXTS = "contexts/fcatools-contexts"
GENERATED = (
    Source("layout-cube", Shape("contranominal", 9, 9)),
    Source("layout-dense", Shape("uniform", 24, 16, 0.5)),
    Source("layout-sparse", Shape("uniform", 100, 34, 0.14)),
)
LAYOUTS = ("auto", "layered")
# dot's curves can cross more often than the order of its rows requires, which is what it counts.
OWN_COUNT = "dot, by its own count"
COLUMNS = (*LAYOUTS, "dot", OWN_COUNT)
# The lattices of about 500 concepts, for which times are shown.
TIMED = range(400, 650)
# The straight pieces that stand for each of dot's curves.
PIECES = 8


@dataclass(frozen=True)
class Drawn:
    name: str
    results: list[Result]
    crossings: dict[str, int]


def routes(plain: str) -> list[list[complex]]:
    """The edges of `dot -Tplain` in points, from centre to centre as concepta's are."""
    lines = [line.split() for line in plain.splitlines()]
    centres = {w[1]: complex(float(w[2]), float(w[3])) for w in lines if w[0] == "node"}
    found = []
    for _, tail, head, count, *words in (w for w in lines if w[0] == "edge"):
        knots = [complex(float(words[2 * i]), float(words[2 * i + 1])) for i in range(int(count))]
        route = [centres[tail], knots[0]]
        for first in range(0, len(knots) - 1, 3):
            a, b, c, d = knots[first : first + 4]
            for t in (step / PIECES for step in range(1, PIECES + 1)):
                s = 1 - t
                route.append(s**3 * a + 3 * s * s * t * b + 3 * s * t * t * c + t**3 * d)
        found.append([72 * point for point in (*route, centres[head])])
    return found


def _draw(suite: Suite, source: Source, path: Path) -> Drawn | None:
    driver = str(engine.build("layout", engine.DRIVER))
    graph = suite.work / "layout.dot"
    graph.write_text(set_up([driver, "graph", path]))
    printed: dict[str, str] = {}

    def ours(layout: str) -> Contender:
        def parse(finished: Finished) -> Answer:
            printed[layout] = finished.stdout
            line = last_json_line(finished.stdout)
            return Answer(line["seconds"], line["concepts"], line["edges"])

        return Contender(layout, (driver, layout, str(path)), parse, engine.TIMEOUT, is_peer=False)

    def theirs(finished: Finished) -> Answer:
        plain = printed["dot"] = finished.stdout
        return Answer(finished.wall, plain.count("\nnode "), plain.count("\nedge "))

    dot = Contender("dot", ("dot", "-Tplain", str(graph)), theirs, engine.TIMEOUT, is_peer=True)
    given = Input(source, path, 0, 0, has_empty_bottom=False)
    results = suite.race(given, [*map(ours, LAYOUTS), dot])
    if not all(result.answers for result in results):
        suite.faults.append(f"{source.name}: not drawn by every program")
        return None
    lines = suite.work / "layout.json"
    points = [[{"x": p.real, "y": p.imag} for p in route] for route in routes(printed["dot"])]
    lines.write_text(json.dumps(points))
    printed["dot"] = set_up([driver, "lines", lines])
    crossings = {name: last_json_line(text)["crossings"] for name, text in printed.items()}
    log = subprocess.run([*dot.command, "-v"], capture_output=True, text=True, check=True).stderr
    crossings[OWN_COUNT] = int(re.findall(r"mincross .*: (\d+) crossings", log)[-1])
    return Drawn(source.name, results, crossings)


def _crossings(drawn: Drawn) -> dict[str, str]:
    return {
        "Lattice": drawn.name,
        "Concepts": report.count(drawn.results, "concepts"),
        "Edges": report.count(drawn.results, "edges"),
    } | {name: f"{drawn.crossings[name]:,}" for name in COLUMNS}


def _times(drawn: Drawn) -> dict[str, str]:
    auto, _, dot = drawn.results
    return {
        "Lattice": drawn.name,
        "Concepts": report.count(drawn.results, "concepts"),
        "concepta": report.seconds(auto),
        "dot": report.seconds(dot),
        "Ratio": str(report.ratio(dot.seconds, auto.seconds)),
        "concepta's crossings": f"{drawn.crossings['auto']:,}",
        "dot's crossings": f"{drawn.crossings['dot']:,}",
        OWN_COUNT: f"{drawn.crossings[OWN_COUNT]:,}",
    }


def run(suite: Suite) -> Iterator[str]:
    if not shutil.which("dot"):
        suite.notes.append("layout: skipped, Graphviz's dot is not installed")
        return
    paths = sorted((suite.data / CONTEXTS).glob("*.cxt"))
    if not paths:
        suite.notes.append(f"layout: no {CONTEXTS} under --data")
    files = (_draw(suite, Source(p.stem, str(p)), p) for p in paths if suite.wants(p.stem))
    real = [drawn for drawn in files if drawn]
    if real:
        total = {name: f"{sum(drawn.crossings[name] for drawn in real):,}" for name in COLUMNS}
        yield report.table("Edge crossings", [*map(_crossings, real), {"Lattice": "Total"} | total])
    made = (_draw(suite, given.source, given.path) for given in suite.inputs(GENERATED))
    timed = [d for d in (*real, *made) if d and d.results[0].answers[0].concepts in TIMED]
    yield report.table("Layout at about 500 concepts (seconds)", [*map(_times, timed)])
