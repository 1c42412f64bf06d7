"""FILE MIN_SUPPORT: merges the lattices of the file's two halves with fca-algorithms."""

import json
import sys
import time

from bench.adapters.add_intent import build, read


def main(file: str) -> None:
    rows, attributes = read(file)
    middle = len(rows) // 2
    first, _first_context = build(rows[:middle], attributes)
    second, _second_context = build(rows[middle:], attributes, middle)
    start = time.perf_counter()
    merged = first.merge_concepts(second)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "concepts": len(merged.concepts)}))


if __name__ == "__main__":
    main(sys.argv[1])
