"""Names as users give them, and as reprs show them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from ._errors import UsageError

if TYPE_CHECKING:
    from typing_extensions import TypeIs


class Sides(Protocol):
    """A rule or an implication."""

    @property
    def premise(self) -> Sequence[str]: ...
    @property
    def conclusion(self) -> Sequence[str]: ...


Names: TypeAlias = str | int | Iterable[str | int] | Sides
"""One name, or several. A number stands for its digits, and a rule for both of its sides."""

_SHOWN = 8


def has_sides(names: object) -> TypeIs[Sides]:
    """Whether it is a rule, or its row of a frame."""
    return hasattr(names, "premise") and hasattr(names, "conclusion")


def listed(names: Names) -> list[str]:
    """The names as a list. Text is one name, not its letters."""
    if isinstance(names, Mapping):
        raise TypeError("expected names, not a dict; extend() takes records")
    if has_sides(names):
        return listed(names.premise) + listed(names.conclusion)
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [spelled(names)]
    return [spelled(name) for name in names]


def spelled(name: str | int) -> str:
    """One name as text."""
    if isinstance(name, bool) or not (isinstance(name, str) or hasattr(name, "__index__")):
        raise TypeError(f"a name is text or a whole number, not {type(name).__name__}")
    return str(name)


def as_rows(positions: list[int] | None) -> list[int]:
    """The positions that the native module gave, if it could."""
    if positions is None:
        raise UsageError(
            "the objects are not single rows of one table, as after object=, entity=, an addition "
            "or a merge, or in a query of events; select the rows by the objects' names instead"
        )
    return positions


def counted(count: int, noun: str) -> str:
    """As in "1 object" and "1,200 objects"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def braced(names: Sequence[str]) -> str:
    """The first few names, as a set is written."""
    rest = [f"+{len(names) - _SHOWN:,} more"] if len(names) > _SHOWN else []
    return "{" + ", ".join([*map(repr, names[:_SHOWN]), *rest]) + "}"
