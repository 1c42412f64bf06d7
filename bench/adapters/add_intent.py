"""FILE MIN_SUPPORT: builds the lattice object by object with fca-algorithms."""

import importlib
import json
import sys
import time
from pathlib import Path

from bench import fimi


def main(file: str) -> None:
    fca = importlib.import_module("fca_algorithms_cpp")
    rows = fimi.without_gaps(fimi.read(Path(file)))
    attributes = [str(attribute) for attribute in range(len(set[int]().union(*rows)))]
    # The lattice borrows the context, so the context needs a name to keep it alive.
    context = fca.ContextCpp([], attributes, [])
    start = time.perf_counter()
    lattice = fca.LatticeCpp(context)
    for number, row in enumerate(rows):
        lattice.add_intent(str(number), row)
    seconds = time.perf_counter() - start
    concepts = lattice.concepts
    edges = sum(len(concept.children) for concept in concepts)
    print(json.dumps({"seconds": seconds, "concepts": len(concepts), "edges": edges}))


if __name__ == "__main__":
    main(sys.argv[1])
