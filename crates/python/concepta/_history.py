"""The events of a stream's store, or of a saved snapshot."""

from __future__ import annotations

from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from . import _native
from ._build import build
from ._errors import UsageError
from ._lattice import Lattice
from ._names import Names, counted
from ._options import FilePath, Options, RangeOptions, RunningOptions
from ._query import Answer, Comparison, QueryOptions, compare, query
from ._tables import Table
from ._times import from_microseconds

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Span(NamedTuple):
    """So many `events`, among the positions from `start` up to `end`, with their extreme times."""

    events: int
    start: int
    end: int
    first: datetime | None
    last: datetime | None


def _span(covered: tuple[int, int, int, int | None, int | None]) -> Span:
    events, start, end, first, last = covered
    return Span(events, start, end, from_microseconds(first), from_microseconds(last))


class HistoryOptions(RangeOptions, RunningOptions, total=False):
    """Which events count, with the zone of the ends that name none."""

    timezone: str | tzinfo | None


class SnapshotOptions(HistoryOptions, total=False):
    """The options of `History.save`."""

    min_support: int | float | str | None
    top: int | None


class History:
    """A stream's store or a saved snapshot. It is `data` for every function.

    It holds only the path: each call opens the file, sees its latest commit, and closes it. So a
    stream can write meanwhile, in this process or another.
    """

    def __init__(self, path: FilePath) -> None:
        # A notebook may change its folder later.
        self._path = Path(path).absolute()
        self._head()

    def _head(self) -> _native._Head:
        return _native.history_head(self._path)

    def _source(self) -> _native.Input:
        return _native.Input.file(str(self._path))

    def __fspath__(self) -> str:
        return str(self._path)

    @property
    def path(self) -> Path:
        """The file."""
        return self._path

    @property
    def span(self) -> Span:
        """The number, positions and times of all its events."""
        return _span(self._head()["span"])

    @property
    def pruned(self) -> list[Span]:
        """What each pruning deleted."""
        return [_span(each) for each in self._head()["pruned"]]

    @property
    def model(self) -> Literal["rows", "pairs", "temporal"]:
        """Whether an object is an event, a key, or an entity in one `bucket` of time."""
        return self._head()["model"]

    @property
    def bucket(self) -> timedelta | None:
        """The length of a bucket, in the temporal model."""
        length = self._head()["bucket"]
        return None if length is None else timedelta(microseconds=length)

    @property
    def attributes(self) -> list[str]:
        """Every attribute that an event has had."""
        return self._head()["attributes"]

    @property
    def scales(self) -> str:
        """How columns become attributes, as the TOML of a file for `scales=`."""
        return self._head()["scales"]

    def __len__(self) -> int:
        return self.span.events

    def __repr__(self) -> str:
        head = self._head()
        events, _, _, first, last = _span(head["span"])
        times = f" from {first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M} UTC" if first else ""
        bad = f", {head['bad']:,} bad" if head["bad"] else ""
        count = counted(events, "event")
        return f"<History {self._path.name!r}: {count}{times}{bad}, in the {head['model']} model>"

    def build(self, **options: Unpack[Options]) -> Lattice:
        """The lattice of all the events, or of those `during=` some times or at `events=`."""
        return build(self, **options)

    def query(self, has: Names = (), **options: Unpack[QueryOptions]) -> Answer:
        """Asks whether and when some attributes occurred together; see `concepta.query`."""
        return query(self, has, **options)

    def counts(self, has: Names = (), **options: Unpack[QueryOptions]) -> Table:
        """For each period of `per=` that has objects: its `start`, `support` and `objects`."""
        periods = query(self, has, **options).periods
        if periods is None:
            raise UsageError('per= must be "day", "week", "month", "year" or a length of time')
        return periods

    def compare(self, **options: Unpack[Options]) -> Comparison:
        """Finds what changed over `during=[before, after]` or `events=[before, after]`."""
        return compare(self, **options)

    def events(self, **options: Unpack[HistoryOptions]) -> Table:
        """The events in order: `position`, any `time` and `key`, and `attributes`."""
        return Table(_native.history_events(self._path, options))

    def snapshots(self, **options: Unpack[HistoryOptions]) -> Table:
        """The snapshots that reach into the ranges, with the fields of a `Span` as columns."""
        return Table(_native.history_snapshots(self._path, options))

    def bad_events(self) -> Table:
        """What could not be read: `place`, `cause`, `text`, and the position it came `before`."""
        return Table(_native.history_bad_events(self._path))

    def save(self, path: FilePath, **options: Unpack[SnapshotOptions]) -> History:
        """Saves the events of the ranges as a `.concepta` snapshot, with any criterion given.

        This is also the way to copy a store that is in use.
        """
        if "limit" in options:
            raise TypeError("save() takes no limit=, since it builds no lattice")
        _native.history_save(self._path, {**options, "output": path or ""})
        return History(path)

    def prune(self, *, dry_run: bool = False, **options: Unpack[HistoryOptions]) -> Span:
        """Deletes the events of the ranges for good, and gives their span.

        It is refused while a stream writes. A dry run deletes nothing.
        """
        if options.get("events") is None and options.get("during") is None:
            raise UsageError("prune needs a range: events= or during=")
        return _span(_native.history_prune(self._path, dry_run, options))
