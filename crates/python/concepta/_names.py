"""Names as users give them, and as reprs show them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

Names: TypeAlias = str | int | Iterable[str | int]
"""One name, or several. A number stands for its digits."""

_SHOWN = 8


def listed(names: Names) -> list[str]:
    """The names as a list. Text is one name, not its letters."""
    if isinstance(names, Mapping):
        raise TypeError("expected names, not a dict; extend() takes records")
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [spelled(names)]
    return [spelled(name) for name in names]


def spelled(name: str | int) -> str:
    """One name as text."""
    if isinstance(name, bool) or not (isinstance(name, str) or hasattr(name, "__index__")):
        raise TypeError(f"a name is text or a whole number, not {type(name).__name__}")
    return str(name)


def counted(count: int, noun: str) -> str:
    """As in "1 object" and "1,200 objects"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def braced(names: Sequence[str]) -> str:
    """The first few names, as a set is written."""
    rest = [f"+{len(names) - _SHOWN:,} more"] if len(names) > _SHOWN else []
    return "{" + ", ".join([*map(repr, names[:_SHOWN]), *rest]) + "}"
