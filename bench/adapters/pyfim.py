"""MINER VARIANT FLAGS FILE MIN_SUPPORT: counts closed itemsets with pyfim."""

import importlib
import json
import sys
import time
from pathlib import Path

from bench import fimi


def main(miner: str, variant: str, flags: str, file: str, min_support: str) -> None:
    mine = getattr(importlib.import_module("fim"), miner)
    rows = fimi.read(Path(file))
    support = max(1, int(min_support))
    start = time.perf_counter()
    # A negative support is absolute, and "#" tallies itemsets instead of making Python objects.
    tally = mine(rows, target="c", supp=-support, zmin=0, report="#", algo=variant, mode=flags)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "concepts": int(sum(dict(tally).values()))}))


if __name__ == "__main__":
    main(*sys.argv[1:])
