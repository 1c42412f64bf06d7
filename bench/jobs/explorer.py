"""The explorer's first view and its steps down, as a client waits for them, against reading."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from bench import catalogue, engine, report
from bench.inputs import Source
from bench.suite import Suite

SOURCES = (catalogue.MUSHROOM, catalogue.RETAIL, Source("chess", "bench/chess.dat"))
STEPS = 10
COVERS = 6


def _view(connection: HTTPConnection, request: dict[str, Any]) -> tuple[float, dict[str, Any]]:
    body, start = json.dumps(request).encode(), time.perf_counter()
    connection.request("POST", "/api/view", body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    seconds = time.perf_counter() - start
    if response.status != 200:
        raise RuntimeError(f"the explorer refused a view: {answer.decode()}")
    return seconds, json.loads(answer)


def _walk(connection: HTTPConnection) -> Iterator[float]:
    """The first view, and then each step opens the least supported node that has more below."""
    seconds, view = _view(connection, {})
    yield seconds
    down: dict[str, int] = {}
    for _ in range(STEPS):
        node = next(node for node in reversed(view["nodes"]) if node["moreBelow"])
        down[node["key"]] = node["shownBelow"] + COVERS
        places = zip(view["nodes"], view["scene"]["nodes"], strict=True)
        pins = {shown["key"]: {"x": at["x"], "y": at["y"]} for shown, at in places}
        seconds, view = _view(connection, {"down": down, "pins": pins})
        yield seconds


def _round(binary: Path, path: Path) -> list[float]:
    """The seconds of a fresh server's reading, first view and steps."""
    command = (str(binary), "serve", str(path), "--port", "0", "--quiet", "--timings")
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as server:
        try:
            assert server.stdout and server.stderr
            address = urlsplit(server.stdout.readline().strip()).netloc
            if not address:
                raise RuntimeError(f"the explorer did not start: {server.stderr.read()}")
            read = float(json.loads(server.stderr.readline())["read"])
            with closing(HTTPConnection(address, timeout=engine.TIMEOUT)) as connection:
                return [read, *_walk(connection)]
        finally:
            server.terminate()


def run(suite: Suite) -> Iterator[str]:
    rows = []
    for given in suite.inputs(SOURCES):
        rounds = [_round(suite.engine.binary, given.path) for _ in range(suite.rounds)]
        read, first, *steps = (min(times) for times in zip(*rounds, strict=True))
        rows.append(
            {
                "Input": given.source.name,
                "Reading": report.figure(read * 1e3),
                "First view": report.figure(first * 1e3),
                "View / reading": str(report.ratio(first, read)),
                "Median step": report.figure(median(steps) * 1e3),
                "Slowest step": report.figure(max(steps) * 1e3),
                "Slowest / reading": str(report.ratio(max(steps), read)),
            }
        )
    yield report.table("The explorer (milliseconds)", rows)
