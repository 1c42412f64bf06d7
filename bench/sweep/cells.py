"""Measures one input through the command, Python and the server."""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from bench import ROOT, BenchError, engine
from bench.contender import last_json_line
from bench.suite import Suite
from bench.sweep.features import Feature

PATIENCE = 5
# A command is run again until its runs have taken so long together.
SHORT = 0.1
# What a concept and an edge count for, in bytes, where a lattice is made and not written.
CONCEPT, EDGE = 16, 8


@dataclass(frozen=True)
class Cell:
    shape: str
    size: int
    feature: str
    interface: str
    wall: float = 0
    cpu: float = 0
    peak: int = 0
    read: int = 0
    """Bytes of input."""
    written: int = 0
    lattice: int = 0
    """Bytes that stand for the concepts and edges."""
    compute: float = 0
    """The library's seconds, which is `compute` in `--timings`."""
    phases: float = 0
    """The sum of `--timings`."""
    peer: float = 0
    count: int | None = None
    stopped: bool = False
    error: str = ""


def _clear() -> int:
    """Delete the outputs, and return their size."""
    sizes = {path: path.stat().st_size for path in Path().glob("*out.*")}
    for path in sizes:
        path.unlink()
    return sum(sizes.values())


def _run(suite: Suite, cell: Cell, feature: Feature) -> Cell:
    _clear()
    words = feature.command.split()
    if feature.edits:
        shutil.copy(feature.edits, "out.concepta")
    cell = replace(
        cell, read=sum(Path(word).stat().st_size for word in words if Path(word).exists())
    )
    line = [str(suite.engine.binary), *words, "--threads", "1", "--timings", "--quiet"]
    done = suite.launcher.run(line, {}, PATIENCE)
    written = _clear()
    if done is None:
        return replace(cell, wall=PATIENCE, cpu=PATIENCE, stopped=True)
    if done.status:
        return replace(cell, error=done.stderr.strip()[:300] or f"exit status {done.status}")
    if feature.count == ".":
        cell = replace(cell, count=int(done.stdout))
    elif "--json" in words:
        answer = json.loads(done.stdout)
        count = answer[feature.count] if feature.count else None
        cell = replace(cell, count=len(count) if isinstance(count, list) else count)
        if "concepts" in answer:
            cell = replace(cell, lattice=answer["concepts"] * CONCEPT + answer["edges"] * EDGE)
    timings = last_json_line(done.stderr)
    # The timings are by the clock, and so include waits for the disk.
    return replace(
        cell,
        wall=done.wall,
        cpu=done.cpu,
        peak=done.peak_bytes,
        written=written + len(done.stdout),
        compute=min(timings["compute"], done.cpu),
        phases=min(sum(timings.values()), done.cpu),
    )


def command(suite: Suite, blank: Cell, feature: Feature) -> Cell:
    cell = replace(blank, feature=feature.name, interface="command")
    runs = [_run(suite, cell, feature)]
    while len(runs) < suite.rounds and sum(run.cpu for run in runs) < SHORT:
        runs.append(_run(suite, cell, feature))
    return min(runs, key=lambda run: run.cpu)


def adapter(suite: Suite, interpreter: Path, *words: str) -> str:
    line = [str(interpreter), "-m", "bench.adapters.sweep", *words]
    env = {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"}
    done = suite.launcher.run(line, env, engine.TIMEOUT)
    if done is None or done.status:
        raise BenchError(
            f"the sweep's Python failed: {done.stderr[-2000:] if done else 'too slow'}"
        )
    return done.stdout


def python(suite: Suite, blank: Cell, features: Sequence[Feature], program: Path) -> Iterator[Cell]:
    lines = adapter(suite, program, str(PATIENCE), *(feature.python for feature in features))
    _clear()
    for feature, line in zip(features, lines.splitlines(), strict=True):
        yield replace(blank, feature=feature.name, interface="python", **json.loads(line))


def _requests(
    blank: Cell, pid: int, connection: HTTPConnection, requests: Mapping[str, tuple[str, str]]
) -> Iterator[Cell]:
    # Linux's number for the CPU clock of another process.
    key, clock = "", ~pid << 3 | 2
    for name, (call, body) in requests.items():
        cell = replace(blank, feature=name, interface="server")
        wall, cpu = time.perf_counter(), time.clock_gettime(clock)
        headers = {"Content-Type": "application/json"}
        connection.request("POST", f"/api/{call}", body.replace("KEY", key).encode(), headers)
        try:
            response = connection.getresponse()
        except TimeoutError:
            yield replace(cell, wall=PATIENCE, cpu=PATIENCE, stopped=True)
            return
        answer = response.read()
        wall, cpu = time.perf_counter() - wall, time.clock_gettime(clock) - cpu
        if response.status != 200:
            yield replace(cell, error=answer.decode())
            return
        if not key:
            nodes = json.loads(answer)["nodes"]
            key = nodes[len(nodes) // 2]["key"]
        (peak,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        yield replace(cell, wall=wall, cpu=cpu, peak=int(peak) * 1024, written=len(answer))


def server(
    suite: Suite, blank: Cell, file: str, requests: Mapping[str, tuple[str, str]]
) -> Iterator[Cell]:
    line = (str(suite.engine.binary), "serve", file, "--port", "0", "--quiet", "--threads", "1")
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            if not (address := urlsplit(process.stdout.readline().strip()).netloc):
                raise BenchError(f"{blank.shape}: the explorer did not start")
            with closing(HTTPConnection(address, timeout=PATIENCE)) as connection:
                blank = replace(blank, read=Path(file).stat().st_size)
                yield from _requests(blank, process.pid, connection, requests)
        finally:
            process.kill()
