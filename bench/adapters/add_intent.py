"""FILE MIN_SUPPORT: builds the lattice object by object with fca-algorithms."""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

from bench import fimi

FCA = importlib.import_module("fca_algorithms_cpp")


def read(file: str) -> tuple[fimi.Rows, list[str]]:
    rows = fimi.without_gaps(fimi.read(Path(file)))
    return rows, [str(attribute) for attribute in range(len(set[int]().union(*rows)))]


def build(rows: fimi.Rows, attributes: list[str], first: int = 0) -> tuple[Any, Any]:
    """The lattice, and the context that it borrows, which must be kept alive."""
    context = FCA.ContextCpp([], attributes, [])
    lattice = FCA.LatticeCpp(context)
    for number, row in enumerate(rows, first):
        lattice.add_intent(str(number), row)
    return lattice, context


def main(file: str) -> None:
    rows, attributes = read(file)
    start = time.perf_counter()
    lattice, _context = build(rows, attributes)
    seconds = time.perf_counter() - start
    concepts = lattice.concepts
    edges = sum(len(concept.children) for concept in concepts)
    print(json.dumps({"seconds": seconds, "concepts": len(concepts), "edges": edges}))


if __name__ == "__main__":
    main(sys.argv[1])
