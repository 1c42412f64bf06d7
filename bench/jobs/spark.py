"""Mining on a Spark cluster of two executors, beside the same work on one thread."""

import heapq
import json
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Any

from bench import ROOT, report, wheel
from bench.process import set_up
from bench.suite import Suite

PACKAGES = ("psutil==7.2.2", "pyspark==4.3.0")
CHESS = "bench/chess.dat"
TASKS = 64
CORES = (8, 64)
# The least support for each product. Rows take far longer than a count, so they are fewer.
SUPPORTS = {"count": 0, "concepts": 400, "edges": 700}
SMALL = {"count": 1000, "concepts": 1500, "edges": 1500}

NOTE = (
    'Each is run once, after a small search has warmed the executors. "One thread" is the ordinary '
    "count, or the making of all the same Arrow batches in one process. On Spark those batches "
    'also go to the JVM, which turns them into rows and counts those. "Tasks" sums the times from '
    'launch to finish in the event log, and "Ratio" is that and the planning over one thread. '
    '"CPU" is what the executors used meanwhile: in their Python workers, which search, and in '
    "their JVMs. The driver, the executors and their workers all share this machine's cores. A "
    "projection is one thread's time over the planning and the measured tasks, each given to the "
    "next free core: no such cluster was run. Summarising is in neither time."
)


def makespan(tasks: Sequence[float], cores: int) -> float:
    """When the last task ends, if each in turn goes to the core that is free first."""
    free = [0.0] * cores
    for seconds in tasks:
        heapq.heapreplace(free, free[0] + seconds)
    return max(free)


def _row(name: str, line: dict[str, Any]) -> dict[str, str]:
    alone, planning, stages = line["alone"], line["planning"], line["stages"]
    summed, mining = sum(map(sum, stages)), max(stages, key=len)
    row = {
        "Search": name,
        "Found": f"{line['rows']:,}",
        "One thread": report.figure(alone),
        "Planning": report.figure(planning),
        "Tasks": report.figure(summed),
        "Ratio": str(report.ratio(planning + summed, alone)),
        "CPU, Python": report.figure(line["python"]),
        "CPU, JVM": report.figure(line["jvm"]),
        "Largest / mean": str(report.ratio(max(mining), mean(mining))),
        "Wall": report.figure(line["wall"]),
    }
    for cores in CORES:
        projected = planning + sum(makespan(stage, cores) for stage in stages)
        row[f"Projection, {cores} cores"] = str(report.ratio(alone, projected))
    return row


def run(suite: Suite) -> Iterator[str]:
    is_small, path = "small" in suite.patterns, suite.data / CHESS
    if not is_small and not suite.wants("chess"):
        return
    if not path.exists():
        suite.notes.append(f"spark: skipped, no {CHESS} under --data")
        return
    interpreter = wheel.install(suite)
    set_up([interpreter, "-m", "pip", "install", *PACKAGES])
    supports = SMALL if is_small else SUPPORTS
    searches = [f"{product}:{support}" for product, support in supports.items()]
    adapter = ROOT / "bench" / "adapters" / "spark_mining.py"
    lines = set_up([interpreter, adapter, path, str(TASKS), *searches]).splitlines()
    rows = []
    for (product, support), line in zip(supports.items(), map(json.loads, lines), strict=True):
        name = f"{product}, support {support}"
        if line["rows"] != line["expected"]:
            suite.faults.append(f"{name}: {line['rows']} on Spark, but {line['expected']} alone")
        rows.append(_row(name, line))
    yield report.table(f"Mining chess on Spark, in {TASKS} tasks (seconds)", rows)
    yield NOTE
