"""Every feature through every interface, on each shape at two sizes, and the worst gaps."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import chdir
from dataclasses import asdict, replace
from pathlib import Path

from bench import BenchError, wheel
from bench.generators import Shape
from bench.inputs import Source, prepare
from bench.race import Result
from bench.suite import Suite
from bench.sweep import cells, features, gaps, shapes
from bench.sweep.cells import Cell

PEER_TASKS = ("count", "lattice", "aoc", "basis")
# Seconds for a peer to start and read, beyond the command's own time.
GRACE = 0.5


def _chosen(suite: Suite, names: Collection[str]) -> list[str]:
    return [name for name in names if suite.wants(name)]


def _byte_seconds(suite: Suite) -> float:
    """The bare cost of a byte: one pass of `wc -w` over short words."""
    path, text = suite.work / "sweep" / "words", "10 200 3 4000\n" * 1_000_000
    path.write_text(text)
    done = suite.launcher.run(["wc", "-w", str(path)], {"LC_ALL": "C"}, cells.PATIENCE)
    if done is None or done.status:
        raise BenchError("`wc -w` failed")
    return done.cpu / len(text)


def _with_peer(suite: Suite, cell: Cell) -> Cell:
    """A peer that takes longer than the whole command or a second, and some grace, is stopped."""
    given = prepare(Source(cell.shape, "in.dat"), Path.cwd(), suite.work)
    assert given
    results = [Result(rival) for rival in suite.rivals(cell.feature, given)]
    for result in results:
        result.run(suite.launcher, min(cell.cpu, 1) + GRACE)
        if result.answers and cell.count not in (None, result.answers[0].concepts):
            suite.faults.append(
                f"{cell.shape}: {result.contender.name} disagrees on {cell.feature}"
            )
    return replace(cell, peer=min((r.seconds for r in results if r.answers), default=0))


def _measure(suite: Suite, blank: Cell, names: Sequence[str], python: Path) -> Iterator[Cell]:
    shape = shapes.SHAPES[blank.shape](blank.size)
    is_context = isinstance(shape, Shape)
    half = str((shape.objects if isinstance(shape, Shape) else shape.events) // 2)
    table = features.CONTEXTS if is_context else features.EVENTS
    floors = {feature.floor for feature in table if feature.name in names} | {table[0].name}
    chosen = [
        replace(f, command=f.command.replace("HALF", half), python=f.python.replace("HALF", half))
        for f in table
        if f.name in names or f.name in floors
    ]
    for file, words in (features.CONTEXT_STORES if is_context else features.EVENT_STORES).items():
        for old in Path().glob(f"{file}*"):
            old.unlink()
        suite.launcher.run([str(suite.engine.binary), *words.split(), file], {}, cells.PATIENCE)
    if is_context and "read-parquet" in names:
        cells.adapter(suite, python)
    ran = {f.name: cells.command(suite, blank, f) for f in chosen if f.command}
    for cell in ran.values():
        is_raced = cell.feature in PEER_TASKS and cell.compute > 3 * gaps.NOISE
        yield _with_peer(suite, cell) if is_raced and suite.peers else cell
    # What stopped the command would only stop Python too.
    chosen = [f for f in chosen if f.python and not ran.get(f.name, blank).stopped]
    for cell in cells.python(suite, blank, chosen, python):
        count = ran.get(cell.feature, blank).count
        if count not in (None, cell.count) and not (cell.stopped or cell.error):
            found = f"the command has {count} and Python {cell.count}"
            suite.faults.append(f"{cell.shape}-{cell.size}: {cell.feature}: {found}")
        yield cell
    requests = features.REQUESTS if is_context else features.EVENT_REQUESTS
    if any(name in names for name in requests):
        yield from cells.server(
            suite, blank, "in.dat" if is_context else "temporal.concepta", requests
        )


def run(suite: Suite) -> Iterator[str]:
    every = [*(f.name for f in (*features.CONTEXTS, *features.EVENTS)), *features.EVENT_REQUESTS]
    kinds, names = _chosen(suite, shapes.SHAPES), _chosen(suite, every)
    if not kinds and not names:
        return
    python, measured = wheel.install(suite), list[Cell]()
    for kind in kinds or shapes.SHAPES:
        for size in (1, 10):
            folder = suite.work / "sweep" / f"{kind}-{size}"
            shapes.prepare(shapes.SHAPES[kind](size), folder)
            with chdir(folder):
                found = list(_measure(suite, Cell(kind, size, "", ""), names or every, python))
            (folder / "cells.jsonl").write_text(
                "".join(json.dumps(asdict(c)) + "\n" for c in found)
            )
            measured += found
    for cell in measured:
        if cell.error:
            where = f"{cell.shape}-{cell.size}: {cell.feature} ({cell.interface})"
            suite.faults.append(f"{where} failed, {cell.error}")
    ratios = gaps.find(measured, _byte_seconds(suite))
    yield gaps.summary(ratios)
    yield gaps.ranking(ratios)
