"""Generated CSV files, the same on every run."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain, islice
from pathlib import Path
from random import Random
from string import ascii_lowercase

CHUNK = 10_000
Rows = Iterator[Iterable[str]]


def _draw(random: Random, columns: list[list[str]]) -> Rows:
    while True:
        yield from zip(*(random.choices(values, k=CHUNK) for values in columns), strict=True)


def _words(random: Random, count: int) -> list[str]:
    return ["".join(random.choices(ascii_lowercase, k=random.randint(3, 10))) for _ in range(count)]


def _numbers(random: Random, digits: int) -> list[str]:
    mean, spread = random.uniform(0, 100), random.uniform(10, 100)
    return [f"{random.gauss(mean, spread):.{digits}f}" for _ in range(200_000)]


def _repeating(random: Random, columns: list[list[str]]) -> Rows:
    return _draw(random, [[",".join(row) for row in islice(_draw(random, columns), 20_000)]])


def categories(random: Random) -> Rows:
    """Ten columns of words, in 20,000 distinct rows."""
    return _repeating(random, [_words(random, random.randint(2, 12)) for _ in range(10)])


def quoted(random: Random) -> Rows:
    """The same, with every cell in quotes."""
    columns = [_words(random, random.randint(2, 12)) for _ in range(10)]
    return _repeating(random, [[f'"{word}"' for word in words] for words in columns])


def measurements(random: Random) -> Rows:
    """Eight continuous columns, with one to four decimals."""
    return _draw(random, [_numbers(random, 1 + column % 4) for column in range(8)])


def sensors(random: Random) -> Rows:
    """A time that names the row, a station, and four continuous columns."""
    columns = [_words(random, 50), *(_numbers(random, 2) for _ in range(4))]
    start = datetime(2024, 1, 1)
    for second, row in enumerate(_draw(random, columns)):
        yield (f"{start + timedelta(seconds=second)}", *row)


def distinct(random: Random) -> Rows:
    """Twenty columns of single letters, in which hardly a row repeats."""
    return _draw(random, [list(ascii_lowercase[: random.randint(2, 10)]) for _ in range(20)])


def write(table: Callable[[Random], Rows], rows: int, path: Path) -> None:
    lines = (",".join(row) + "\n" for row in islice(table(Random(1)), rows))
    first = next(lines)
    header = ",".join(f"c{column}" for column in range(first.count(",") + 1)) + "\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    # An interrupted run must not leave a short file to be measured by the next.
    draft = path.with_suffix(".part")
    with draft.open("w") as file:
        file.writelines(chain([header, first], lines))
    draft.replace(path)
