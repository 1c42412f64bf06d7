"""Seeded contexts of any shape.

Only `Random.random` is drawn on: Python keeps its sequence, and no other, across versions.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from bench import BenchError, fimi
from bench.fimi import Rows


@dataclass(frozen=True)
class Shape:
    kind: str
    objects: int
    attributes: int
    density: float = 0.1
    distinct: int | None = None
    """If given, only so many rows are drawn, and the other objects repeat them."""
    seed: int = 1

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise BenchError(f"unknown kind {self.kind!r}: expected one of {', '.join(KINDS)}")
        if self.objects < 0 or self.attributes < 0:
            raise BenchError("the numbers of objects and attributes cannot be negative")
        if not 0 <= self.density <= 1:
            raise BenchError(f"density must be from 0 to 1, found {self.density}")
        if self.distinct is not None and self.distinct < 1:
            raise BenchError(f"distinct must be at least 1, found {self.distinct}")

    def rows(self) -> Rows:
        random = Random(self.seed)
        drawn = min(self.objects, self.distinct or self.objects)
        rows = fimi.without_gaps(KINDS[self.kind](drawn, self.attributes, self.density, random))
        return rows + [rows[_below(drawn, random)] for _ in range(self.objects - drawn)]


def _below(end: int, random: Random) -> int:
    return int(random.random() * end)


def _zipf(end: int, random: Random) -> int:
    """A number below `end`, where the chance of k is about proportional to 1/(k + 10)."""
    return min(end - 1, int(10 * math.pow(1 + end / 10, random.random())) - 10)


def _subset(size: int, chance: float, random: Random) -> list[int]:
    """Keep each of `range(size)` with `chance`, drawing the gaps so that sparse means quick."""
    if chance >= 1:
        return list(range(size))
    kept: list[int] = []
    position = -1
    while chance > 0:
        position += 1 + int(math.log1p(-random.random()) / math.log1p(-chance))
        if position >= size:
            break
        kept.append(position)
    return kept


def uniform(objects: int, attributes: int, density: float, random: Random) -> Rows:
    """Every cell is crossed with the same chance."""
    return [_subset(attributes, density, random) for _ in range(objects)]


def skewed(objects: int, attributes: int, density: float, random: Random) -> Rows:
    """Attribute k has a chance proportional to 1/k (Zipf's law), capped at 0.9."""
    harmonic = sum(1 / rank for rank in range(1, attributes + 1))
    rows: Rows = [[] for _ in range(objects)]
    for attribute in range(attributes):
        chance = min(0.9, density * attributes / harmonic / (attribute + 1))
        for holder in _subset(objects, chance, random):
            rows[holder].append(attribute)
    return rows


def baskets(objects: int, attributes: int, density: float, random: Random) -> Rows:
    """Shopping: half of a basket is from popular bundles of items, and half is single items.

    Items and bundles are chosen by Zipf's law, and the baskets' sizes are geometric.
    """
    if not attributes:
        return [[] for _ in range(objects)]
    bundles = [
        [_zipf(attributes, random) for _ in range(2 + _below(4, random))] for _ in range(attributes)
    ]
    rows: Rows = []
    for _ in range(objects):
        size = -density * attributes * math.log1p(-random.random())
        items: list[int] = []
        while len(items) < size:
            chosen = _zipf(attributes, random)
            items += bundles[chosen] if random.random() < 0.22 else [chosen]
        rows.append(sorted(set(items)))
    return rows


def graph(objects: int, attributes: int, density: float, random: Random) -> Rows:
    """A bipartite graph in which the degrees on both sides follow a power law of exponent 2.5."""
    rows: list[set[int]] = [set() for _ in range(objects)]
    for _ in range(round(density * objects * attributes)):
        holder, attribute = (int(random.random() ** 3 * end) for end in (objects, attributes))
        rows[holder].add(attribute)
    return [sorted(row) for row in rows]


def nominal(objects: int, attributes: int, density: float, random: Random) -> Rows:
    """A scaled table: each object has one of the 1/density values of every column."""
    values = max(1, round(1 / density)) if density else attributes + 1
    columns = range(0, attributes - values + 1, values)
    return [[first + _below(values, random) for first in columns] for _ in range(objects)]


def chain(objects: int, attributes: int, density: float, random: Random) -> Rows:
    """An ordinal scale: the intents are nested."""
    return [list(range(math.ceil((i + 1) * attributes / objects))) for i in range(objects)]


def contranominal(objects: int, attributes: int, density: float, random: Random) -> Rows:
    """Object i lacks attribute i alone, so that a square context has 2^n concepts."""
    return [[j for j in range(attributes) if j != i] for i in range(objects)]


KINDS: dict[str, Callable[[int, int, float, Random], Rows]] = {
    kind.__name__: kind for kind in (uniform, skewed, baskets, graph, nominal, chain, contranominal)
}
