"""The soak's seeded events, and what is true of any range of them, from the definitions.

Events come in ticks, one for each hour of their own time. A key belongs to one tick and has one
time, which can be some hours late. So the objects of whole ticks, or of whole hours, add up.
"""

import math
import random
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from operator import add, sub

# No divisor of a snapshot's length, so that snapshots cut through keys.
TICK = 2001
KEYS = 700
MOST_LATE = 48
START = 1_700_002_800
HEADER = "at,visit,zone,load,smoke,flood\n"
ATTRIBUTES = ("zone=a", "zone=b", "zone=c", "load=low", "load=high", "smoke=yes", "flood=yes")
RARE = ("smoke=yes", "flood=yes")
SETS = 1 << len(ATTRIBUTES)

Event = tuple[int, int, int]
"""Its hour, its key, and its attributes as bits."""


def bits(names: Iterable[str]) -> int:
    return sum(1 << ATTRIBUTES.index(name) for name in names)


# The cells and the weight of each row. About one event in 100,000 has both alarms.
_ROWS = {
    bits([f"zone={zone}", f"load={load}", *RARE[:smoke], *RARE[1 : 1 + flood]]): (
        f"{zone},{load},{'yes' * smoke},{'yes' * flood}",
        weight * 0.003 ** (smoke + flood),
    )
    for zone, load, weight in zip("aabbcc", ("low", "high") * 3, (40, 9, 20, 5, 3, 1), strict=True)
    for smoke in (0, 1)
    for flood in (0, 1)
}


def events(tick: int) -> list[Event]:
    draw = random.Random(tick)
    late = [draw.randint(1, MOST_LATE) if draw.random() < 0.03 else 0 for _ in range(KEYS)]
    keys = draw.choices(range(KEYS), k=TICK)
    rows = draw.choices(list(_ROWS), [weight for _, weight in _ROWS.values()], k=TICK)
    now, first = tick + MOST_LATE, tick * KEYS
    return [(now - late[key], first + key, row) for key, row in zip(keys, rows, strict=True)]


def csv(given: Iterable[Event]) -> str:
    return "".join(f"{START + hour * 3600},v{key},{_ROWS[row][0]}\n" for hour, key, row in given)


def time_of(hour: int) -> str:
    return datetime.fromtimestamp(START + hour * 3600, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def hour_from(time: str) -> int:
    """The first hour that is not before this time."""
    return math.ceil((datetime.fromisoformat(time).timestamp() - START) / 3600)


@dataclass(frozen=True)
class Context:
    counts: Sequence[int]
    """The number of objects with each set of attributes."""

    def __add__(self, other: "Context") -> "Context":
        return Context(array("I", map(add, self.counts, other.counts)))

    def __sub__(self, other: "Context") -> "Context":
        return Context(array("I", map(sub, self.counts, other.counts)))

    def _rows(self, having: int = 0) -> list[int]:
        return [row for row, count in enumerate(self.counts) if count and row & having == having]

    def support(self, names: Iterable[str] = ()) -> int:
        return sum(self.counts[row] for row in self._rows(bits(names)))

    def intent(self, names: Iterable[str]) -> list[str] | None:
        rows = self._rows(bits(names))
        shared = [name for name in ATTRIBUTES if all(row & bits([name]) for row in rows)]
        return sorted(shared) if rows else None

    def sizes(self) -> dict[str, int]:
        """What `build --json` gives."""
        present = bits(name for name in ATTRIBUTES if self.support([name]))
        intents = {present}
        for row in self._rows():
            intents |= {row & intent for intent in intents}
        edges = 0
        for upper in intents:
            below = [it for it in intents if it != upper and it & upper == upper]
            edges += sum(all(it == low or it & low != it for it in below) for low in below)
        sizes = {"objects": self.support(), "attributes": present.bit_count()}
        return sizes | {"concepts": len(intents), "edges": edges}


def _context(rows: Iterable[int]) -> Context:
    counts = Counter(rows)
    return Context(array("I", (counts[row] for row in range(SETS))))


class Ledger:
    """Running totals of one model's objects, by tick and by hour. They are only appended to."""

    def __init__(self, by_key: bool) -> None:
        self._by_key = by_key
        self._before_tick = [_context([])]
        self._before_hour = [_context([])]
        self._open_hours: dict[int, list[int]] = {}

    def _objects(self, given: Sequence[Event]) -> list[tuple[int, int]]:
        """The hour and the attributes of each."""
        if not self._by_key:
            return [(hour, row) for hour, _, row in given]
        united: dict[tuple[int, int], int] = {}
        for hour, key, row in given:
            united[hour, key] = united.get((hour, key), 0) | row
        return [(hour, row) for (hour, _), row in united.items()]

    def count(self, given: Sequence[Event]) -> None:
        """Takes the next tick. No later one has an event in the hour of its number."""
        tick, objects = len(self._before_tick) - 1, self._objects(given)
        for hour, row in objects:
            self._open_hours.setdefault(hour, []).append(row)
        self._before_tick.append(self._before_tick[-1] + _context(row for _, row in objects))
        self._before_hour.append(self._before_hour[-1] + _context(self._open_hours.pop(tick, [])))

    def at(self, start: int, end: int) -> Context:
        """The context of the events at these positions."""
        first, last = start // TICK, end // TICK
        context = self._before_tick[last] - self._before_tick[min(first + 1, last)]
        for tick in {first, last}:
            part = events(tick)[max(start - tick * TICK, 0) : end - tick * TICK]
            context += _context(row for _, row in self._objects(part))
        return context

    def during(self, start: int, end: int) -> Context:
        """The context of these hours, as far as they are counted."""
        last = len(self._before_hour) - 1
        start, end = (min(max(hour, 0), last) for hour in (start, max(start, end)))
        return self._before_hour[end] - self._before_hour[start]
