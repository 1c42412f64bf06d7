"""What the sweep measures. Commands and Python run in the input's folder.

Files named `out.*` are deleted after each run. In Python, `rows` is the input as lists, `frame` as
a pandas frame, and `c` the package; what stands before a `;` is not timed.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Feature:
    name: str
    command: str
    python: str = ""
    floor: str = ""
    """An earlier feature whose work this one includes. Without one, the floor is bare I/O."""
    count: str = ""
    """The key in the command's JSON whose number, or length, Python's value must equal."""
    edits: str = ""
    """A file that is first copied to `out.concepta`."""


F = Feature
_LATTICE = "L = c.build(rows); "
_EDITED = {"floor": "lattice", "count": "concepts", "edits": "whole.concepta"}
_TEMPORAL = "--time at --entity key --bucket 1m"
_STORE = "stream in.csv --store out.concepta --time at"
_HISTORY = "c.History('rows.concepta')"
_MOVES = "c.transitions('temporal.concepta', top=1000)"


def _read(form: str) -> Feature:
    # The top concept is the least that can be asked for.
    return F(f"read-{form}", f"concepts in.{form} --count --min-support 100%")


def _export(form: str, option: str = "", keyword: str = "", name: str = "") -> Feature:
    command, python = f"build in.dat -o out.{form} {option}", f"L.save('out.{form}', {keyword})"
    return F(name or f"export-{form}", command, _LATTICE + python, "lattice")


# The commands that make the stores which features start from.
CONTEXT_STORES = {
    "whole.concepta": "build in.dat -o",
    "top.concepta": "build in.dat --top 1000 -o",
}
EVENT_STORES = {
    "rows.concepta": "stream in.csv --time at --scale key=skip --top 10 --store",
    "temporal.concepta": f"stream in.csv {_TEMPORAL} --top 10 --store",
}

CONTEXTS = (
    *map(_read, ("dat", "cxt", "csv", "jsonl", "parquet")),
    F("read-lists", "", "c.read(rows)", "read-dat"),
    F("read-pandas", "", "c.read(frame)", "read-csv"),
    F("read-numpy", "", "M = frame.to_numpy(); c.read(M)", "read-csv"),
    F("lattice", "build in.dat --json", "len(c.build(rows))", count="concepts"),
    F("count", "concepts in.dat --count", "c.count(rows)", "lattice", "."),
    F("list", "concepts in.dat -o out.txt", "c.concepts(rows)", "lattice"),
    F("summary", "build in.dat", "str(c.build(rows))", "lattice"),
    F("addatom", "build in.dat --json --algorithm addatom", floor="lattice"),
    F("iceberg", "build in.dat --json --min-support 3", "len(c.build(rows, min_support=3))",
      "lattice", "concepts"),
    F("top", "build in.dat --json --top 1000", "len(c.build(rows, top=1000))", "lattice",
      "concepts"),
    F("ea", "build in.dat --json --ea", "len(c.build(rows).ea())", "lattice", "concepts"),
    F("aoc", "build in.dat --json --aoc", "len(c.aoc(rows))", "lattice", "concepts"),
    F("stability", "build in.dat --sort stability",
      "c.build(rows).select(sort='stability', show=12)", "lattice"),
    F("lift", "build in.dat --sort lift", "c.build(rows).select(sort='lift', show=12)", "lattice"),
    F("basis", "implications in.dat -o out.txt", "c.implications(rows)", "lattice"),
    F("implications", "implications in.dat --min-support 3 --json",
      "len(c.implications(rows, min_support=3))", "lattice", "implications"),
    F("rules", "rules in.dat", "c.rules(rows, highlights=True)", "lattice"),
    F("rules-all", "rules in.dat -o out.csv", "c.rules(rows).to_pandas()", "lattice"),
    F("query-has", "query in.dat --has 1 --json", "c.query(rows, has='1').support", "read-dat",
      "support"),
    F("query-like", "query in.dat --like 7 --json", "c.query(rows, like='7').support", "read-dat",
      "support"),
    F("query-none", "query in.dat --json" + "".join(f" --has {n}" for n in range(8)),
      "c.query(rows, has=list('01234567')).support", "read-dat", "support"),
    F("convert", "convert in.dat out.cxt", "c.read(rows).save('out.cxt')", "read-dat"),
    F("reduce", "convert in.dat out.dat --reduce", "c.read(rows).reduce()", "read-dat"),
    _export("concepta", name="save"),
    F("reopen", "build whole.concepta --json", "len(c.build('whole.concepta'))", "lattice",
      "concepts"),
    F("add", "add out.concepta few.dat --json", _LATTICE + "L.extend('few.dat') and 0 or len(L)",
      **_EDITED),
    F("remove", "remove out.concepta --object 7 --json", _LATTICE + "L.remove('7') and 0 or len(L)",
      **_EDITED),
    F("remove-attribute", "remove out.concepta --attribute 1 --json",
      _LATTICE + "L.remove_attribute('1') and 0 or len(L)", **_EDITED),
    F("set", "set out.concepta --object 7 --attribute 5 --json",
      _LATTICE + "L.set('7', '5', True) and 0 or len(L)", **_EDITED),
    F("expand", "expand out.concepta --json", floor="lattice", edits="top.concepta"),
    F("merge", "merge head.dat tail.dat --json", "len(c.merge('head.dat', 'tail.dat'))", "lattice",
      "concepts"),
    *map(_export, ("json", "csv", "parquet", "graphml")),
    _export("svg", name="picture"),
    F("picture-png", "build in.dat -o out.png", floor="picture"),
    F("to-pandas", "", _LATTICE + "L.to_pandas()", "lattice"),
    F("iterate", "", _LATTICE + "sum(len(x.intent) + x.support for x in L)", "lattice"),
    F("fuzzy", "build fuzzy.csv --confidence 0.5 --json",
      "len(c.build('fuzzy.csv', confidence=0.5))", "read-csv", "concepts"),
)  # fmt: skip

EVENTS = (
    F("read-events", "concepts in.csv --time at --scale key=skip --count --min-support 100%",
      "c.read(frame, time='at', scale={'key': 'skip'})"),
    F("ingest", f"{_STORE} --scale key=skip --json",
      "c.stream('in.csv', 'out.concepta', time='at', scale={'key': 'skip'}).events", "read-events",
      "events"),
    F("ingest-pairs", f"{_STORE} --object key --top 1000 --json", floor="read-events"),
    F("ingest-temporal", f"stream in.csv --store out.concepta {_TEMPORAL} --top 1000 --json",
      floor="read-events"),
    F("push", "", "S = c.Stream('out.concepta', time='at', scale={'key': 'skip'}); "
      "(S.push(frame), S.close())", "ingest"),
    F("changes", f"{_STORE} --scale key=skip --window 20 --changes", floor="ingest"),
    F("range", "build rows.concepta --events 10.. --top 1000 --json",
      f"len({_HISTORY}.build(events='10..', top=1000))", "read-events", "concepts"),
    F("history-query", "query rows.concepta --has c0=v1 --json",
      f"{_HISTORY}.query('c0=v1').support", "read-events", "support"),
    F("history-per", "query rows.concepta --has c0=v1 --per 1h --json",
      f"len({_HISTORY}.counts('c0=v1', per='1h'))", "history-query", "periods"),
    F("temporal-query", "query temporal.concepta --has c0=v1 --json", floor="history-query"),
    F("compare", "compare rows.concepta --events ..HALF --events HALF.. --top 1000",
      f"{_HISTORY}.compare(events=['..HALF', 'HALF..'], top=1000)", "range"),
    F("snapshots", "snapshots rows.concepta --json", f"len({_HISTORY}.snapshots())",
      count="snapshots"),
    F("snapshot-save", "build rows.concepta --events 10.. --top 1000 -o out.concepta",
      f"{_HISTORY}.save('out.concepta', events='10..')", "range"),
    F("prune", "prune out.concepta --events ..HALF --json", floor="range", edits="rows.concepta"),
    F("events-table", "", f"{_HISTORY}.events().to_pandas()", "read-events"),
    F("transitions", "transitions temporal.concepta --top 1000",
      f"{_MOVES}.edges()", "read-events"),
    F("follows", "transitions temporal.concepta --from c0=v1 --within 3", floor="read-events"),
    F("paths", "transitions temporal.concepta --paths 2",
      "c.transitions('temporal.concepta').paths(2)", "read-events"),
)  # fmt: skip

# The requests to the server, in order. KEY is a node of the first view.
REQUESTS = {
    "serve-view": ("view", "{}"),
    "serve-step": ("view", '{"down": {"KEY": 6}}'),
    "serve-details": ("concept", '{"key": "KEY"}'),
    "serve-search": ("search", '{"text": "1"}'),
}
EVENT_REQUESTS = {
    **REQUESTS,
    "serve-timeline": ("timeline", '{"key": "KEY"}'),
    "serve-transitions": ("transitions", '{"key": "KEY"}'),
}
