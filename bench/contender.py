"""One command in a race, and how to understand its answer."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bench.process import Finished


@dataclass(frozen=True)
class Answer:
    seconds: float
    concepts: int
    """Or, for a basis, implications."""
    edges: int | None = None


@dataclass(frozen=True)
class Contender:
    name: str
    command: tuple[str, ...]
    parse: Callable[[Finished], Answer]
    timeout: float
    is_peer: bool
    env: Mapping[str, str] = field(default_factory=dict)


def last_json_line(text: str) -> Any:
    return json.loads(text.strip().rpartition("\n")[2])
