"""The Python package, beside the Rust library, pyfim and the Python libraries for FCA."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bench import ROOT, catalogue, engine, registry, report, wheel
from bench.contender import Answer, Contender, last_json_line
from bench.inputs import Input, Source
from bench.process import Finished
from bench.race import Result
from bench.suite import Suite

PEERS = ("concepts==0.9.2", "fcapy==0.1.4.5", "odis-python==2026.9.1", "pyfim==6.28")
# Seconds for the whole process of a library that builds a lattice.
PATIENCE = 15.0

# Each input with the forms that it is given in: columns of text or of truths, or lists of numbers.
TABLES = (
    (catalogue.MUSHROOM, ("pandas-text", "polars-text", "pandas-bool")),
    (catalogue.NURSERY, ("pandas-text",)),
    (catalogue.RANDOM[2], ("pandas-bool", "polars-bool")),
    (catalogue.RETAIL_ICEBERG, ("lists",)),
)
LATTICES = (Source("rand100x50d25", "bench/rand100x50d25.dat", 5_827, 23_071), catalogue.CAR)
LIBRARIES = {
    "concepts": ("concepts", "-"),
    "fcapy": ("fcapy", "Lindig"),
    "fcapy CbO": ("fcapy", "CbO"),
    "odis-python, no edges": ("odis", "concepts"),
    "odis-python, drawn": ("odis", "drawing"),
}


class _Programs:
    """Makes contenders, and keeps their answers for one comparison of digests."""

    def __init__(self, suite: Suite) -> None:
        self.suite, self.lines = suite, list[dict[str, Any]]()
        self.ours = wheel.install(suite)
        self.peers = registry.python(suite.work / "python-peers", PEERS) if suite.peers else None

    def contender(self, name: str, given: Input, program: str, form: str) -> Contender:
        def parse(finished: Finished) -> Answer:
            line = last_json_line(finished.stdout)
            self.lines.append(line)
            # pyfim leaves out the top, and a bottom with no objects.
            omitted = 1 + given.has_empty_bottom if program == "pyfim" else 0
            return Answer(line["seconds"], line["concepts"] + omitted, line["edges"])

        is_peer = program in ("pyfim", "concepts", "fcapy", "odis")
        words = (program, form, given.path, given.source.min_support)
        command = (self.peers if is_peer else self.ours, "-m", "bench.adapters.frames", *words)
        timeout = PATIENCE if is_peer else engine.TIMEOUT
        env = {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"}
        return Contender(name, tuple(map(str, command)), parse, timeout, is_peer, env)

    def compare(self, given: Input) -> None:
        if len({line["digest"] for line in self.lines}) > 1:
            self.suite.faults.append(f"{given.source.name}: intents or supports disagree")
        self.lines.clear()


def _tables(programs: _Programs, given: Input, forms: Sequence[str]) -> list[dict[str, str]]:
    support = given.source.min_support
    rust = engine.driver("Rust", "list", given.path, support, lines=programs.lines)
    ours = [programs.contender(form, given, "table", form) for form in forms]
    pandas = programs.contender("to_pandas", given, "to_pandas", forms[0])
    modes = registry.PYFIM_MODES.items() if programs.peers else ()
    peers = [programs.contender(name, given, "pyfim", ",".join(mode)) for name, mode in modes]
    library, framed, *results = programs.suite.race(given, [rust, pandas, *ours, *peers])
    programs.compare(given)
    theirs = results[len(forms) :]
    fastest = min(theirs, key=lambda result: result.seconds, default=None)

    def row(result: Result) -> dict[str, str]:
        is_timed = result.answers and library.answers
        return {
            "Input": given.source.name,
            "Form": result.contender.name,
            "Concepts": report.count([result], "concepts"),
            "Python": report.seconds(result),
            "Rust": report.seconds(library),
            "Python / Rust": str(report.ratio(result.seconds, library.seconds)) if is_timed else "",
            "pyfim": report.seconds(fastest) if fastest else "",
            "pyfim / Python": str(report.lead(result, theirs) or ""),
            "With to_pandas": report.seconds(framed) if result is results[0] else "",
        }

    return [row(result) for result in results[: len(forms)]]


def _lattice(programs: _Programs, given: Input) -> dict[str, str]:
    suite = programs.suite
    ours = programs.contender(engine.NAME, given, "lattice", "pandas-bool")
    (result,) = suite.race(given, [ours])
    row = {"Input": given.source.name, "Concepts": report.count([result], "concepts")}
    row[engine.NAME] = report.seconds(result)
    # Each runs alone, so that a quicker one does not stop it.
    once = suite if suite.thorough else replace(suite, rounds=1)
    for name, words in LIBRARIES.items() if programs.peers else ():
        (peer,) = once.race(given, [programs.contender(name, given, *words)])
        lead = report.lead(result, [peer])
        row[name] = report.seconds(peer) + (f" ({lead})" if lead else "")
    programs.compare(given)
    return row


def run(suite: Suite) -> Iterator[str]:
    forms = dict(TABLES)
    tables, lattices = list(suite.inputs(forms)), list(suite.inputs(LATTICES))
    if not tables and not lattices:
        return
    programs = _Programs(suite)
    rows = [row for given in tables for row in _tables(programs, given, forms[given.source])]
    yield report.table("Python: from data in memory to a table of concepts (seconds)", rows)
    rows = [_lattice(programs, given) for given in lattices]
    yield report.table("Python: a lattice (seconds)", rows)
