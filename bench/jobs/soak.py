"""A long stream under a memory cap, with readers and the explorer at work on its store."""

import json
import subprocess
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import count, cycle, islice
from pathlib import Path
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from bench import BenchError, report
from bench.jobs import soak_events
from bench.jobs.soak_events import MOST_LATE, TICK, Ledger
from bench.jobs.soak_readers import Reader
from bench.suite import Suite

TICKS_A_SECOND = 10
CAP_MB = 512
WINDOW = 10_000
MODELS = {"rows": (), "pairs": ("--object", "visit")}
OPTIONS = ("--time", "at", "--columns", "zone,load,smoke,flood", "--window", str(WINDOW))
# Events that are stored before the first question, so that every attribute has occurred.
HEAD_START = 10 * TICK


def _start(stack: ExitStack, *command: str | Path) -> subprocess.Popen[str]:
    capped = ("sh", "-c", f'ulimit -d {CAP_MB * 10**6 // 1024} && exec "$@"', "sh", *command)
    process = subprocess.Popen(capped, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    stack.enter_context(suppress(BrokenPipeError))
    stack.enter_context(process)
    stack.callback(process.kill)
    return process


def _resident(process: subprocess.Popen[str]) -> int:
    if process.poll() is not None:
        raise BenchError(f"{process.args!r} ended with status {process.returncode}")
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) * 1024


def _feed(stream: subprocess.Popen[str], text: str) -> None:
    assert stream.stdin
    try:
        stream.stdin.write(text)
        stream.stdin.flush()
    except BrokenPipeError:
        raise BenchError(f"{stream.args!r} ended with status {stream.wait()}") from None


def _ticks(ledgers: Sequence[Ledger]) -> Iterator[str]:
    """The text of each tick, given only once all hours that it touches are counted in full."""
    waiting: deque[str] = deque()
    for tick in count():
        events = soak_events.events(tick)
        for ledger in ledgers:
            ledger.count(events)
        waiting.append(soak_events.csv(events))
        if tick > MOST_LATE:
            yield waiting.popleft()


@dataclass
class Subject:
    """One model's stream, with its explorer and its reader."""

    stream: subprocess.Popen[str]
    server: subprocess.Popen[str]
    reader: Reader

    def sizes(self) -> dict[str, int]:
        store = self.reader.store
        return {
            "stream": _resident(self.stream),
            "server": _resident(self.server),
            "store": store.stat().st_size,
            "-wal": Path(f"{store}-wal").stat().st_size,
        }

    def reports(self) -> int:
        """Checks each live lattice that the stream reports, and gives its last count of events."""
        assert self.stream.stdout
        events = 0
        for line in map(json.loads, self.stream.stdout):
            events = line["events"]
            truth = self.reader.ledger.at(max(events - WINDOW, 0), events)
            self.reader.expect_sizes(f"the live lattice at {events}", line, truth)
            self.reader.checked["live lattice"] += 1
        return events


def _subjects(
    stack: ExitStack, binary: Path, folder: Path, ledgers: dict[str, Ledger], head: str
) -> Iterator[Subject]:
    for model, flags in MODELS.items():
        store = folder / f"{model}.concepta"
        reporting = ("--json", "--quiet", "--report-every", "2s")
        stream = _start(
            stack, binary, "stream", "-", "--store", store, *OPTIONS, *flags, *reporting
        )
        _feed(stream, soak_events.HEADER + head)
        assert stream.stdout
        next(line for line in stream.stdout if json.loads(line)["events"] == HEAD_START)
        server = _start(stack, binary, "serve", store, "--port", "0", "--quiet")
        assert server.stdout
        address = urlsplit(server.stdout.readline().strip()).netloc
        yield Subject(
            stream, server, Reader(binary, store, address, ledgers[model], ledgers["rows"])
        )


def _repeat(rounds: Sequence[Callable[[], None]], stop: Event) -> None:
    """Rests longer than it works, since questions about a long history take a while."""
    for ask in cycle(rounds):
        start = time.monotonic()
        ask()
        if stop.wait(max(0.25, 3 * (time.monotonic() - start))):
            return


def _soak(stack: ExitStack, binary: Path, folder: Path, seconds: int) -> Iterator[str]:
    ledgers = {model: Ledger(by_key=bool(flags)) for model, flags in MODELS.items()}
    ticks = _ticks(list(ledgers.values()))
    # The pool is left last, when the processes that its threads wait for are gone.
    pool, stop = stack.enter_context(ThreadPoolExecutor(len(MODELS) + 1)), Event()
    stack.callback(stop.set)
    head = "".join(islice(ticks, HEAD_START // TICK))
    subjects = dict(zip(MODELS, _subjects(stack, binary, folder, ledgers, head), strict=True))
    readers = [subject.reader for subject in subjects.values()]
    asking = pool.submit(_repeat, [ask for it in readers for ask in (it.page, it.commands)], stop)
    reports = [pool.submit(subject.reports) for subject in subjects.values()]

    peaks: dict[str, list[int]] = {}
    start, total = time.monotonic(), seconds * TICKS_A_SECOND
    for tick, text in enumerate(islice(ticks, total)):
        for model, subject in subjects.items():
            _feed(subject.stream, text)
            for name, size in subject.sizes().items():
                quarters, quarter = peaks.setdefault(f"{model}: {name}", [0] * 4), tick * 4 // total
                quarters[quarter] = max(quarters[quarter], size)
        rest = start + (tick + 1) / TICKS_A_SECOND - time.monotonic()
        tasks: list[Future[Any]] = [asking, *reports]
        for ended in wait(tasks, max(rest, 0), FIRST_COMPLETED).done:
            ended.result()
    elapsed, events = time.monotonic() - start, HEAD_START + total * TICK
    stop.set()
    asking.result()
    for subject, last in zip(subjects.values(), reports, strict=True):
        assert subject.stream.stdin
        subject.stream.stdin.close()
        subject.reader.expect("the end", (last.result(), subject.stream.wait()), (events, 0))

    rows = [
        {"Of": name} | {f"Quarter {n}": report.figure(it / 1e6) for n, it in enumerate(sizes, 1)}
        for name, sizes in peaks.items()
    ]
    title = f"{events:,} events in {elapsed:,.0f} s, each stream and server capped at {CAP_MB} MB"
    yield report.table(f"{title} (greatest resident memory or file size, MB)", rows)
    rows = [
        {"Model": model} | {name: f"{n:,}" for name, n in sorted(it.reader.checked.items())}
        for model, it in subjects.items()
    ]
    yield report.table("Answers checked, all of them right", rows)


def run(suite: Suite) -> Iterator[str]:
    seconds = 60 if "short" in suite.patterns else 20 * 60
    with tempfile.TemporaryDirectory(dir=suite.work) as folder, ExitStack() as stack:
        yield from _soak(stack, suite.engine.binary, Path(folder), seconds)
