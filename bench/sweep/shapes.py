"""The inputs of the sweep, each at two sizes. Their files are made once, in a folder for each."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from bench import fimi
from bench.generators import Shape

SEED = 1010


@dataclass(frozen=True)
class Events:
    """A table with a time, a key and columns of words. A minute has an event for each key."""

    events: int
    keys: int
    columns: int = 4
    values: int = 5
    skew: float = 1
    """Above 1, low keys and values are the likeliest."""
    repeats: float = 0
    """The chance that an event has the cells of its key's last."""

    def lines(self) -> Iterator[str]:
        random, start, last = Random(SEED).random, datetime(2024, 1, 1), dict[int, str]()
        yield "at,key," + ",".join(f"c{column}" for column in range(self.columns))
        for event in range(self.events):
            key = event % self.keys if self.skew == 1 else int(random() ** self.skew * self.keys)
            if key not in last or random() >= self.repeats:
                values = (int(random() ** self.skew * self.values) for _ in range(self.columns))
                last[key] = ",".join(f"v{value}" for value in values)
            at = start + timedelta(minutes=event // self.keys)
            yield f"{at.isoformat()}Z,k{key},{last[key]}"


# From 1 or 10 to the input of that size.
SHAPES: dict[str, Callable[[int], Shape | Events]] = {
    "tiny": lambda n: Shape("uniform", 12 * n, 8, 0.35, seed=SEED),
    "tall": lambda n: Shape("uniform", 30_000 * n, 15, 0.25, seed=SEED),
    "wide": lambda n: Shape("uniform", 45, 1_000 * n, 0.1, seed=SEED),
    "dense": lambda n: Shape("uniform", round(55 * n**0.45), 30, 0.52, seed=SEED),
    "sparse": lambda n: Shape("uniform", 2_500 * n, 900, 0.005, seed=SEED),
    "skewed": lambda n: Shape("skewed", 2_000 * n, 600, 0.008, seed=SEED),
    "duplicates": lambda n: Shape("uniform", 20_000 * n, 50, 0.15, distinct=900, seed=SEED),
    "chain": lambda n: Shape("chain", round(450 * n**0.5), round(450 * n**0.5)),
    "ev-tiny": lambda n: Events(24 * n, 3, 2, 3),
    "ev-few-keys": lambda n: Events(25_000 * n, 8),
    "ev-many-keys": lambda n: Events(25_000 * n, 5_000 * n),
    "ev-wide": lambda n: Events(5_000, 50, 12 * n, 12),
    "ev-skewed": lambda n: Events(25_000 * n, 2_000, 4, 150, skew=4),
    "ev-repeats": lambda n: Events(25_000 * n, 300, 8, 4, repeats=0.98),
}


def _crosses(rows: fimi.Rows, width: int, blank: str, cross: Callable[[], str]) -> Iterator[str]:
    for row in rows:
        cells = [blank] * width
        for attribute in row:
            cells[attribute] = cross()
        yield ",".join(cells)


def _files(shape: Shape | Events) -> Iterator[tuple[str, Iterable[str]]]:
    if isinstance(shape, Events):
        yield "in.csv", shape.lines()
        return
    rows, random = shape.rows(), Random(SEED).random
    names = [f"m{attribute}" for attribute in range(len(set[int]().union(*rows)))]
    half, width = len(rows) // 2, len(names)
    parts = {"in": rows, "head": rows[:half], "tail": rows[half:], "few": rows[half : half + 5]}
    for name, part in parts.items():
        yield f"{name}.dat", fimi.dumps(part).splitlines()
    marks = (line.replace(",", "") for line in _crosses(rows, width, ".", lambda: "X"))
    objects = (f"g{number}" for number in range(len(rows)))
    yield "in.cxt", ["B", "", str(len(rows)), str(width), "", *objects, *names, *marks]
    yield "in.csv", [",".join(names), *_crosses(rows, width, "0", lambda: "1")]
    degrees = _crosses(rows, width, "0", lambda: f"0.{5 + int(random() * 5)}")
    yield "fuzzy.csv", [",".join(names), *degrees]
    yield "in.jsonl", (json.dumps({"has": [names[at] for at in row]}) for row in rows)


def prepare(shape: Shape | Events, folder: Path) -> None:
    stamp = folder / "shape"
    if stamp.exists() and stamp.read_text() == repr(shape):
        return
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in _files(shape):
        with (folder / name).open("w") as file:
            file.writelines(line + "\n" for line in lines)
    stamp.write_text(repr(shape))
