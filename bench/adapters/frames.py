"""PROGRAM FORM FILE MIN_SUPPORT: times a Python library on a FIMI file that is held in memory.

Each program is first run on a few rows, so that its imports are not timed. Its answer is a count
and a digest of the intents and supports. The digest leaves out the top and an empty bottom, as
itemset miners do.
"""

import gc
import json
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from bench import fimi

Rows = Sequence[Sequence[int]]
Found = Iterable[tuple[Iterable[object], int]]
# The work to time, and what reads the concepts and the number of edges from its result.
Run = tuple[Callable[[], Any], Callable[[Any], tuple[Found, int | None]]]


def _crosses(rows: Rows) -> tuple[list[str], list[list[bool]]]:
    attributes = sorted(set[int]().union(*rows))
    return list(map(str, attributes)), [[a in row for a in attributes] for row in map(set, rows)]


def _data(form: str, rows: Rows) -> Any:
    library, _, layout = form.partition("-")
    if library == "lists":
        return rows
    if layout == "text":
        columns = enumerate(zip(*rows, strict=True))
        cells: dict[str, Any] = {f"c{at}": [f"v{a}" for a in column] for at, column in columns}
    else:
        names, crosses = _crosses(rows)
        cells = dict(zip(names, map(list, zip(*crosses, strict=True)), strict=True))
    return import_module(library).DataFrame(cells)


def _concepta(program: str, form: str, rows: Rows, support: int) -> Run:
    concepta, data = import_module("concepta"), _data(form, rows)

    def found(table: Any) -> Found:
        return zip(table["intent"], table["support"], strict=True)

    def concepts() -> Any:
        return concepta.concepts(data, min_support=support, threads=1)

    if program == "lattice":
        return (
            lambda: concepta.build(data, threads=1),
            lambda lattice: (((c.intent, c.support) for c in lattice), lattice.edge_count),
        )
    if program == "to_pandas":
        return lambda: concepts().to_pandas(), lambda frame: (found(frame), None)
    return concepts, lambda table: (found(table), None)


def _pyfim(mode: str, rows: Rows, support: int) -> Run:
    miner, variant, flags = mode.split(",")
    mine = getattr(import_module("fim"), miner)
    options = {"target": "c", "supp": -max(1, support), "zmin": 0, "algo": variant, "mode": flags}
    return lambda: mine(rows, report="a", **options), lambda sets: (sets, None)


def _concepts(rows: Rows) -> Run:
    library, (names, crosses) = import_module("concepts"), _crosses(rows)
    objects = [f"o{row}" for row in range(len(rows))]

    def read(lattice: Any) -> tuple[Found, int]:
        edges = sum(len(concept.upper_neighbors) for concept in lattice)
        return ((concept.intent, len(concept.extent)) for concept in lattice), edges

    return lambda: library.Context(objects, names, crosses).lattice, read


def _fcapy(algorithm: str, rows: Rows) -> Run:
    contexts, lattices = import_module("fcapy.context"), import_module("fcapy.lattice")
    names, crosses = _crosses(rows)

    def build() -> Any:
        context = contexts.FormalContext(crosses, attribute_names=names)
        return lattices.ConceptLattice.from_context(context, algo=algorithm)

    def read(lattice: Any) -> tuple[Found, int]:
        edges = sum(map(len, lattice.children_dict.values()))
        return ((concept.intent, concept.support) for concept in lattice), edges

    return build, read


def _odis(form: str, rows: Rows) -> Run:
    make = import_module("odis").FormalContext.from_dict
    named = {f"o{place}": list(map(str, row)) for place, row in enumerate(rows)}

    def found(concepts: Any) -> Found:
        return ((concept.intent, len(concept.extent)) for concept in concepts)

    if form == "concepts":
        return lambda: make(named).concepts(), lambda concepts: (found(concepts), None)
    # It gives edges only with a layout.
    return (
        lambda: make(named).draw("sugiyama"),
        lambda drawing: (found(node.concept for node in drawing.nodes), len(drawing.edges)),
    )


def _prepare(program: str, form: str, rows: Rows, support: int) -> Run:
    match program:
        case "pyfim":
            return _pyfim(form, rows, support)
        case "concepts":
            return _concepts(rows)
        case "fcapy":
            return _fcapy(form, rows)
        case "odis":
            return _odis(form, rows)
    return _concepta(program, form, rows, support)


class _Weights(dict[object, int]):
    """An attribute is a number, or a name that ends in one."""

    def __missing__(self, attribute: object) -> int:
        self[attribute] = weight = (int(str(attribute).rpartition("v")[2]) + 1) ** 3
        return weight


def main(program: str, form: str, file: str, min_support: str) -> None:
    rows = fimi.read(Path(file))
    _prepare(program, form, rows[:8], 0)[0]()
    work, read = _prepare(program, form, rows, int(min_support))
    # The input is not the program's garbage.
    gc.collect()
    gc.freeze()
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start

    (found, edges), weight = read(result), _Weights().__getitem__
    terms = [sum(map(weight, intent)) ** 2 * (support % len(rows)) for intent, support in found]
    answer = {"concepts": len(terms), "edges": edges, "digest": sum(terms) % 2**64}
    print(json.dumps({"seconds": seconds, **answer}))


if __name__ == "__main__":
    main(*sys.argv[1:])
