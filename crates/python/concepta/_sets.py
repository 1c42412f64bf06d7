"""The rarer kinds of rows and items in a list of sets. The native module reads the usual ones."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Set
from numbers import Integral
from typing import Any


def is_missing(value: Any) -> bool:
    """Whether it is None, NaN, or one of pandas' two missing values."""
    pandas = sys.modules.get("pandas")
    if value is None or (pandas and (value is pandas.NA or value is pandas.NaT)):
        return True
    return isinstance(value, float) and value != value


def text(name: object, separator: str = ", ") -> str:
    """A name as text. A missing one is empty, and the parts of a tuple are joined."""
    if isinstance(name, str):
        return str.__str__(name)
    if isinstance(name, tuple):
        return separator.join(filter(None, map(text, name)))
    if isinstance(name, Set):
        return separator.join(sorted(map(text, name)))
    if isinstance(name, bytes):
        return name.decode(errors="backslashreplace")
    return "" if is_missing(name) else str(name)


def items(row: Any, index: int) -> tuple[Iterable[object], bool]:
    """A row's attributes, and whether their order means anything."""
    if is_missing(row):
        return (), True
    if isinstance(row, str | bytes):
        raise TypeError(
            f"row {index + 1} is a string, not a collection of attributes; "
            f"one attribute is written [{row[:40]!r}]"
        )
    if isinstance(row, Mapping) or not isinstance(row, Iterable):
        raise TypeError(f"row {index + 1} is a {type(row).__name__}, not a set of attributes")
    if hasattr(row, "tolist"):
        return row.tolist(), True
    return row, not isinstance(row, Set)


def item(value: Any, index: int) -> str | int:
    """An attribute as a whole number or as text."""
    if type(value).__name__ in ("bool", "bool_"):
        raise TypeError(
            f"row {index + 1} has {value}, which names no attribute; "
            "a cross table is read from numpy.array(rows)"
        )
    if isinstance(value, Integral) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    # The default text of an object holds its address, which differs from run to run.
    if isinstance(value, list | dict) or str(value) == object.__repr__(value):
        raise TypeError(f"row {index + 1} has a {type(value).__name__}, which names no attribute")
    return text(value)
