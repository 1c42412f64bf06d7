"""The keyword arguments that calls share, and how their values are spelled as options."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, timedelta, tzinfo
from numbers import Integral, Real
from typing import Literal, TypeAlias, TypedDict

from ._errors import UsageError
from ._progress import Progress

FilePath: TypeAlias = str | os.PathLike[str]
Duration: TypeAlias = str | timedelta
Moment: TypeAlias = str | date | None
Positions: TypeAlias = str | range | slice | tuple[int | None, int | None]
Times: TypeAlias = str | slice | tuple[Moment, Moment]


class RunningOptions(TypedDict, total=False):
    """How a call runs. The result is the same."""

    threads: int | None
    progress: bool | Callable[[Progress], object] | None


class SizeOptions(TypedDict, total=False):
    """Which concepts are wanted. A support is a count, or a share as in 0.02 or "2%"."""

    min_support: int | float | str | None
    top: int | None
    limit: int | None


class RangeOptions(TypedDict, total=False):
    """Which events count: one half-open range, or a list of them."""

    events: Positions | list[Positions] | None
    during: Times | list[Times] | None


class TableOptions(TypedDict, total=False):
    """How a table is read and scaled, and what an object is."""

    format: str | None
    delimiter: str | None
    header: bool | None
    sheet: str | int | None
    decimal: Literal["point", "comma"] | None
    dates: Literal["day-first", "month-first"] | None
    columns: str | Sequence[str] | None
    missing: str | Sequence[str] | None
    scale: Mapping[str, str | Sequence[float]] | None
    confidence: float | None
    scales: FilePath | None
    save_scales: FilePath | None
    object: str | None
    entity: str | None
    time: str | None
    bucket: Duration | None
    timezone: str | tzinfo | None


class ReadOptions(TableOptions, RangeOptions, RunningOptions, total=False):
    """The options of a call that reads data."""


class Options(ReadOptions, SizeOptions, total=False):
    """The options of a call that reads data and finds its concepts."""


_RANGES = {"events", "during", "before", "after"}


def words(keyword: str, value: object) -> list[str]:
    """The values of an option as the command takes them, one for each time that it is given."""
    if keyword in _RANGES:
        ranges = value if isinstance(value, list) else [value]
        if not ranges:
            raise UsageError(f"{keyword}= is an empty list; None stands for all events")
        return [_range(keyword, each) for each in ranges]
    if keyword == "min_support" and isinstance(value, Real) and not isinstance(value, Integral):
        if not 0 <= float(value) <= 1:
            raise UsageError(f"min_support= as a float is a share from 0 to 1, not {value}")
        # Rounded down, so that 2/3 of three objects is two. The excess covers a float's error.
        return [f"{int(float(value) * 1e11 + 1e-3) / 1e9:.9f}%"]
    if isinstance(value, Mapping):
        spell = _scale if keyword == "scale" else _word
        return [f"{key}={spell(keyword, each)}" for key, each in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        spelled = [_word(keyword, each) for each in value]
        if keyword == "columns" and not spelled:
            raise UsageError("columns= is empty; None stands for all columns")
        return spelled
    return [_word(keyword, value)]


def _word(keyword: str, value: object) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        seconds, rest = divmod(value, timedelta(seconds=1))
        return f"{seconds}.{rest.microseconds:06}s" if rest else f"{seconds}s"
    if isinstance(value, tzinfo):
        # A zone goes by its name, and a fixed offset prints as in UTC+05:30.
        return str(value).removeprefix("UTC") or "UTC"
    if isinstance(value, Real) and not isinstance(value, bool):
        return str(value)
    raise TypeError(f"{keyword}= cannot take a value of type {type(value).__name__}")


def _scale(keyword: str, scale: object) -> str:
    if isinstance(scale, Iterable) and not isinstance(scale, str):
        return "bins:" + ",".join(_word(keyword, limit) for limit in scale)
    return _word(keyword, scale)


def _range(keyword: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, range | slice):
        if value.step not in (None, 1):
            raise UsageError(f"{keyword}= takes no range with a step")
        value = (value.start, value.stop)
    if not isinstance(value, tuple) or len(value) != 2:
        raise TypeError(f'{keyword}= takes (start, end), "START..END", or a list of those')
    return "..".join("" if end is None else _word(keyword, end) for end in value)


# What other libraries call an option, the option that does it here, and how.
_GUESSES = [
    (("exclude", "drop"), "scale", 'scale={COL: "skip"} leaves a column out'),
    (("bins",), "scale", 'scale={COL: "quantiles:3"} makes three bins of a column'),
    (("groupby", "by"), "object", "object=COL makes one object of the rows with each value"),
    (("consequents", "target"), "conclusion", "conclusion= names an attribute or a column"),
    (("metric", "min_threshold"), "conclusion", "min_confidence= and min_lift= filter rules"),
    (("top", "show", "max_concepts"), "draw", "draw=N draws the N best-supported concepts"),
]
# The parser has these, but no call takes them as keywords.
_INTERNAL = {"output", "force", "store"}


def unknown(keyword: str, options: list[str]) -> TypeError:
    """The error for a keyword that is none of a call's options."""
    from difflib import get_close_matches

    spelled = (option.removeprefix("no-").replace("-", "_") for option in [*options, "progress"])
    known = [option for option in dict.fromkeys(spelled) if option not in _INTERNAL]
    advice = [
        *(how for guesses, option, how in _GUESSES if keyword in guesses and option in known),
        *(f"did you mean {near!r}?" for near in get_close_matches(keyword, known, 1, 0.75)),
        f"the options are {', '.join(known)}",
    ]
    return TypeError(f"unexpected keyword argument {keyword!r}; {advice[0]}")
