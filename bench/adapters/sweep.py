"""SECONDS CODE...: times pieces of Python on the input in this folder, and prints a line for each.

Each runs in a fork, so that it has its own peak memory and can be stopped. With no arguments, this
writes `in.jsonl` as Parquet.
"""

import gc
import json
import os
import resource
import signal
import sys
import time
import warnings
from functools import partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from bench import fimi

# A run shorter than this is repeated, since the first pays for lazy imports and the fork's pages.
SHORT = 0.03


def _names() -> dict[str, Any]:
    package, pandas = import_module("concepta"), import_module("pandas")
    names = {name: getattr(package, name) for name in package.__all__}
    for name in ("build", "count", "concepts", "aoc", "rules", "implications", "merge"):
        names[name] = partial(names[name], threads=1)
    if not Path("in.dat").exists():
        return {"c": SimpleNamespace(**names), "frame": pandas.read_csv("in.csv")}
    rows = fimi.read(Path("in.dat"))
    crosses = import_module("numpy").zeros((len(rows), len(set[int]().union(*rows))), bool)
    crosses[[at for at, row in enumerate(rows) for _ in row], [a for r in rows for a in r]] = True
    frame = pandas.DataFrame(crosses).add_prefix("m")
    return {"c": SimpleNamespace(**names), "rows": rows, "frame": frame}


def _once(code: str, names: dict[str, Any]) -> dict[str, Any]:
    for path in Path().glob("out.*"):
        path.unlink()
    before, _, timed = code.rpartition("; ")
    exec(before, names)
    compiled = compile(timed, "<feature>", "eval")
    held = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    wall, cpu = time.perf_counter(), time.process_time()
    value = eval(compiled, names)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - held) * 1024
    return {"wall": wall, "cpu": cpu, "peak": peak, "count": value if type(value) is int else None}


def _measure(code: str, names: dict[str, Any]) -> dict[str, Any]:
    # Reading an object writes its reference count, which makes the fork copy its page.
    sum(map(sum, names.get("rows", ())))
    try:
        first = _once(code, names)
        again = _once(code, names) if first["cpu"] < SHORT else first
    except Exception as error:
        return {"error": repr(error)[:300]}
    return {**min(first, again, key=lambda run: run["cpu"]), "peak": first["peak"]}


def main(seconds: str, *pieces: str) -> None:
    warnings.simplefilter("ignore")
    import_module("pyarrow.compute")
    names = _names()
    gc.freeze()
    for code in pieces:
        if not (child := os.fork()):
            signal.alarm(int(seconds))
            print(json.dumps(_measure(code, names)), flush=True)
            os._exit(0)
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            stopped = {"wall": int(seconds), "cpu": int(seconds), "stopped": True}
            line = stopped if status == -signal.SIGALRM else {"error": f"exit status {status}"}
            print(json.dumps(line), flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        main(*sys.argv[1:])
    else:
        table = import_module("pyarrow.json").read_json("in.jsonl")
        import_module("pyarrow.parquet").write_table(table, "in.parquet")
