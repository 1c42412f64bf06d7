"""A job takes the suite and yields blocks of Markdown. A new one needs only a line in `JOBS`."""

from collections.abc import Callable, Iterator

from bench.jobs import (
    editing,
    explorer,
    history,
    knowledge,
    layout,
    memory,
    python,
    reading,
    soak,
    spark,
    speed,
    stream,
    sweep,
    threads,
    transitions,
    writing,
)
from bench.suite import Suite

JOBS: dict[str, Callable[[Suite], Iterator[str]]] = {
    "count": speed.count,
    "lattice": speed.lattice,
    "addatom": speed.addatom,
    "shapes": speed.shapes,
    "sparse": speed.sparse,
    "threads": threads.run,
    "edits": editing.edits,
    "merge": editing.merge,
    "basis": knowledge.basis,
    "aoc": knowledge.aoc,
    "rules": knowledge.rules,
    "writing": writing.run,
    "reading": reading.run,
    "stream": stream.run,
    "history": history.run,
    "transitions": transitions.run,
    "layout": layout.run,
    "explorer": explorer.run,
    "memory": memory.run,
    "python": python.run,
    "spark": spark.run,
    "sweep": sweep.run,
    "soak": soak.run,
}
ALL = tuple(job for job in JOBS if job != "soak")
DEFAULT = ("count", "lattice", "addatom")
