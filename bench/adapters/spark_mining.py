"""Searches on one thread, and then on the tests' Spark cluster. Prints a line of JSON for each.

FILE TASKS PRODUCT:MIN_SUPPORT...    (a FIMI file; `count`, `concepts` or `edges`)
"""

import importlib
import json
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[2] / "crates" / "python" / "tests" / "spark"))
# By name, since the harness is checked where these are not installed.
cluster, concepta, mining, pa = map(
    importlib.import_module, ("cluster", "concepta", "concepta.spark", "pyarrow")
)


def alone(path: Path, summary: Any, product: str, min_support: int) -> tuple[int, float]:
    """The rows and seconds of the ordinary count, or of making all the record batches here."""
    start = time.perf_counter()
    if product == "count":
        rows = concepta.count(path, min_support=min_support, threads=1)
    else:
        search = concepta._native.Search(summary)
        rows = sum(map(len, search.run(search.plan(product, min_support, 1)[0])))
    return rows, time.perf_counter() - start


def on_spark(summary: Any, product: str, min_support: int, tasks: int) -> dict[str, float]:
    """Planning is all that the driver does before there is a DataFrame."""
    start = time.perf_counter()
    lattice = mining.build(summary, min_support=min_support, tasks=tasks)
    counting = product == "count"
    frame = lattice._mined("count", "count long") if counting else getattr(lattice, product)
    planned = time.perf_counter()
    rows = sum(row[0] for row in frame.collect()) if counting else frame.count()
    return {"rows": rows, "planning": planned - start, "wall": time.perf_counter() - start}


def cpu_seconds(running: Any) -> dict[str, Counter[int]]:
    """What each of the executors' JVMs, and each of their Python processes, has used so far."""
    jvms = running.executors()
    pythons = [child for jvm in jvms for child in jvm.children(recursive=True)]
    return {
        kind: Counter({process.pid: sum(process.cpu_times()[:2]) for process in processes})
        for kind, processes in (("jvm", jvms), ("python", pythons))
    }


def task_seconds(log: Path) -> dict[str, list[list[float]]]:
    """For each job group, each stage's tasks from launch to finish, in the order of launch."""
    groups: dict[int, str] = {}
    spans = defaultdict(list)
    for event in map(json.loads, log.read_text().splitlines()):
        if event["Event"] == "SparkListenerJobStart":
            group = event["Properties"].get("spark.jobGroup.id", "")
            groups |= dict.fromkeys(event["Stage IDs"], group)
        elif event["Event"] == "SparkListenerTaskEnd":
            task = event["Task Info"]
            spans[event["Stage ID"]].append((task["Launch Time"], task["Finish Time"]))
    stages = defaultdict(list)
    for stage, tasks in spans.items():
        stages[groups[stage]].append([(end - start) / 1000 for start, end in sorted(tasks)])
    return stages


def main(directory: Path, path: Path, tasks: int, searches: list[str]) -> None:
    events = directory / "events"
    events.mkdir()
    settings = {
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": events.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    results = {}
    with cluster.standalone(directory, settings, jvm="-XX:+UseSerialGC") as running:
        baskets = pa.table({"basket": [line.split() for line in path.read_text().splitlines()]})
        summary = mining.summarise(running.spark.createDataFrame(baskets), items="basket")
        for search in searches:
            product, min_support = search.split(":")
            # A small search first, as on a cluster whose executors have been in use.
            running.spark.sparkContext.setJobGroup("warming", "")
            on_spark(summary, product, summary.object_count * 3 // 5, 4)
            expected, seconds = alone(path, summary, product, int(min_support))
            running.spark.sparkContext.setJobGroup(search, "")
            before = cpu_seconds(running)
            measured = on_spark(summary, product, int(min_support), tasks)
            for kind, after in cpu_seconds(running).items():
                measured[kind] = (after - before[kind]).total()
            results[search] = {"expected": expected, "alone": seconds, **measured}
    stages = task_seconds(next(events.glob("app-*")))
    for search, result in results.items():
        print(json.dumps({**result, "stages": stages[search]}))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
