"""Questions that need no lattice of their own: one set of attributes, and two sets of objects."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _frames, _native
from ._errors import UsageError
from ._input import Data, all_named
from ._names import Names, as_rows, has_sides, listed
from ._options import Duration, Options, ReadOptions
from ._tables import ArrowStream, Table
from ._times import from_text

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Neighbour(NamedTuple):
    """A concept near the one that was asked about."""

    intent: tuple[str, ...]
    support: int


class Match(NamedTuple):
    """An object of some events. Only one that is a single event has a `position`."""

    name: str
    position: int | None
    time: datetime | None
    attributes: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Answer:
    """What goes with some attributes. It prints as the command's answer.

    `support` of all `objects` have them. Those share the `intent`, of which `follows` was not
    asked for; both are None at support 0.

    A table also gives the matches' names as `extent` and their places as `rows`, and the `broader`
    and `narrower` concepts or, at support 0, the `nearest`.

    Events give the `first` and `last` time, the `latest` matches, the number of matches that `also`
    have each other attribute, whether any were `pruned`, and under `per=` the `periods`, with the
    columns `start`, `support` and `objects`. What does not apply is None.
    """

    support: int
    objects: int
    intent: tuple[str, ...] | None
    follows: tuple[str, ...] | None
    extent: tuple[str, ...] | None
    broader: list[Neighbour] | None
    narrower: list[Neighbour] | None
    nearest: list[Neighbour] | None
    first: datetime | None
    last: datetime | None
    latest: list[Match] | None
    also: Mapping[str, int] | None
    pruned: bool | None
    periods: Table | None
    _rows: list[int] | None = field(compare=False)
    _text: str = field(compare=False)

    @property
    def rows(self) -> list[int]:
        """Where the matches are in the table that was read, from 0: for `frame.iloc`."""
        return as_rows(self._rows)

    def __repr__(self) -> str:
        return self._text.rstrip()


class QueryOptions(ReadOptions, total=False):
    """The options of `query`."""

    like: Names | None
    per: Duration | None
    show: int | Literal["all"] | None


def _periods(periods: list[dict[str, Any]]) -> Table:
    import pyarrow

    start, count = pyarrow.timestamp("us", "UTC"), pyarrow.int64()
    schema = pyarrow.schema({"start": start, "support": count, "objects": count})
    rows = [{**period, "start": from_text(period["start"])} for period in periods]
    return Table(pyarrow.Table.from_pylist(rows, schema))


def query(
    data: Data,
    has: Names = (),
    *,
    objects: _frames.Names = None,
    attributes: _frames.Names = None,
    **options: Unpack[QueryOptions],
) -> Answer:
    """Asks who has some attributes, what comes with them, and when. It builds no lattice.

    `frame.iloc[query(frame, has).rows]` are the matching rows. `has` can also be a rule, whose
    attributes must be there: give the `scale=` that it was found with. Other keywords are as in
    `build`.

    `like=` adds the attributes that some objects share. `per=` counts events in each "day", "week",
    "month" or "year" of `timezone=`, or in periods of a length such as "6h". `show=` is the number
    of the latest matches to give, 10 by default.
    """
    data = _frames.named(data, objects, attributes)
    has = listed(has) if has_sides(has) else has
    encoded, text, matches = _native.query(data, {"has": has, **options})
    found = json.loads(encoded)

    def names(key: str) -> tuple[str, ...] | None:
        return None if found[key] is None else tuple(found[key])

    def concepts(key: str) -> list[Neighbour] | None:
        return matches and [Neighbour(tuple(it["intent"]), it["support"]) for it in found[key]]

    def match(it: dict[str, Any]) -> Match:
        return Match(it["name"], it["position"], from_text(it["time"]), tuple(it["attributes"]))

    return Answer(
        support=found["support"],
        objects=matches[1] if matches else found["objects"],
        intent=names("intent"),
        follows=names("follows"),
        extent=matches and tuple(matches[0]),
        broader=concepts("broader"),
        narrower=concepts("narrower"),
        nearest=concepts("nearest"),
        first=from_text(found["first"]),
        last=from_text(found["last"]),
        latest=None if matches else [match(it) for it in found["latest"]],
        also=None if matches else {it["attribute"]: it["support"] for it in found["with"]},
        pruned=found.get("pruned"),
        periods=_periods(found["periods"]) if "periods" in found else None,
        _rows=matches and matches[2],
        _text=text,
    )


class Comparison(Table):
    """The concepts whose share of the objects changed, the most telling first.

    Each has a `trend` ("appeared", "vanished", "grew" or "shrank"), an `intent`, its supports
    `before` and `after`, and a `score`: the likelihood-ratio statistic G. `objects` is the number
    on each side, and `steady` that of the concepts which kept their share.
    """

    def __init__(self, shifts: ArrowStream, objects: tuple[int, int], steady: int) -> None:
        super().__init__(shifts)
        self.objects, self.steady = objects, steady

    def _head(self) -> list[list[str]]:
        rows = super()._head()
        for side, objects in zip(("before", "after"), self.objects, strict=True):
            place = self.columns.index(side)
            for row in rows:
                row[place] += f" ({int(row[place]) / max(objects, 1):.1%})"
        return rows

    def _caption(self) -> str:
        before, after = self.objects
        return f"{super()._caption()[:-1]}; objects: {before:,} before, {after:,} after)"


def compare(
    data: Data, other: Data = None, *, attributes: _frames.Names = None, **options: Unpack[Options]
) -> Comparison:
    """Finds what changed from one input to the `other`, or between two ranges.

    Two ranges are `during=[before, after]` or `events=[before, after]`. One holds for both sides.
    The size options apply to the objects of both sides together. `attributes=` names the columns
    of matrices.
    """
    inputs = [data] if other is None else [data, other]
    ranges = [options.get("events"), options.get("during")]
    if max(len(each) for each in [inputs, *ranges] if isinstance(each, list)) != 2:
        raise UsageError(
            "compare two inputs, as in compare(frame[mask], frame[~mask]), or two ranges: "
            "during=[before, after], or events=[before, after]"
        )
    shifts, (before, after), steady = _native.compare(all_named(inputs, attributes), options)
    return Comparison(shifts, (before, after), steady)
