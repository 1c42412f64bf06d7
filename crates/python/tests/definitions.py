"""An oracle written from the definitions, and the command to compare with.

A table is a dict from each object to its set of attributes.
"""

import random
import subprocess
import sys
from itertools import combinations
from pathlib import Path

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-m", "concepta"]


def command(*arguments):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, check=True)
    return done.stdout.decode()


def random_table(seed, objects=7, attributes="abcde"):
    chance = random.Random(seed)
    return {f"g{i}": {m for m in attributes if chance.random() < 0.5} for i in range(objects)}


def subsets(items):
    return [frozenset(it) for n in range(len(items) + 1) for it in combinations(items, n)]


def extent(table, attributes):
    return frozenset(name for name, row in table.items() if row >= set(attributes))


def intent(table, attributes, objects):
    return frozenset(m for m in attributes if all(m in table[name] for name in objects))


def concepts(table, attributes, min_support=0):
    """Each intent with its extent."""
    extents = {extent(table, some) for some in subsets(attributes)}
    return {intent(table, attributes, it): it for it in extents if len(it) >= min_support}


def covers(intents):
    """The pairs of a lower and an upper intent."""
    below = {(a, b) for a in intents for b in intents if a > b}
    return {(a, b) for a, b in below if not any(a > c > b for c in intents)}


def held(lattice):
    return {frozenset(it.intent): frozenset(it.extent) for it in lattice}


def edges(lattice):
    return {(frozenset(a.intent), frozenset(b.intent)) for a in lattice for b in a.upper_covers}


def all_but_one(size):
    """The table with the most concepts: 2 ** size."""
    return {f"g{i}": [f"m{j}" for j in range(size) if j != i] for i in range(size)}
