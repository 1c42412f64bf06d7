"""FIMI files: one object a line, as the numbers of its attributes."""

from collections.abc import Iterable
from pathlib import Path

Rows = list[list[int]]


def read(path: Path) -> Rows:
    with path.open() as lines:
        return [[int(word) for word in line.split()] for line in lines]


def dumps(rows: Iterable[Iterable[int]]) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def without_gaps(rows: Rows) -> Rows:
    """Number the attributes that occur from 0, as programs disagree on what an unused number is."""
    number = {old: new for new, old in enumerate(sorted(set[int]().union(*rows)))}
    return [sorted(number[attribute] for attribute in row) for row in rows]
