"""A stream whose events a program pushes."""

from __future__ import annotations

import json
import math
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _columns, _frames, _native
from ._feed import Feed, StreamChange, StreamOptions, StreamReport
from ._history import History
from ._lattice import Lattice
from ._names import listed
from ._options import FilePath

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Event: TypeAlias = Mapping[str, object] | Iterable[str | int]

_BATCH_ROWS = 1 << 15
_OF_TEXT = {"format", "delimiter", "header", "sheet"}
_encode = json.JSONEncoder(allow_nan=False, check_circular=False, separators=(",", ":")).encode


def _plain(value: Any) -> object:
    """A value as JSON can hold it."""
    if isinstance(value, float):
        return None if math.isnan(value) else value if math.isfinite(value) else str(value)
    if value is None or isinstance(value, str | int):
        return value
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=str)
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if hasattr(value, "tolist"):
        # NumPy gives a time in nanoseconds as a bare number.
        is_time = getattr(getattr(value, "dtype", None), "kind", "") == "M"
        return _plain((value.astype("datetime64[us]") if is_time else value).tolist())
    if isinstance(value, Decimal) or type(value).__name__ == "UUID":
        return str(value)
    raise TypeError(f"an event cannot hold a value of type {type(value).__name__}")


def _line(event: Event) -> bytes:
    if isinstance(event, Mapping):
        try:
            text = _encode(event)
        except (TypeError, ValueError):
            text = _encode(_plain(event))
    elif isinstance(event, set | frozenset | list | tuple):
        # A set's order differs from run to run, and would number the attributes differently.
        text = _encode(sorted(listed(event)))
    else:
        raise TypeError(f"an event is a dict or a set of names, not {type(event).__name__}")
    return text.encode() + b"\n"


def _is_frame(data: object) -> bool:
    return hasattr(type(data), "__arrow_c_stream__")


def _arrow(frame: Any) -> Any:
    """A frame's record batches. An event has no name, so only named levels of an index count."""
    import pyarrow

    if not _frames._is(frame, "pandas", "DataFrame"):
        return pyarrow.RecordBatchReader.from_stream(frame)
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    columns = list(frame.reset_index(levels).items())
    arrays = [_columns.of_pandas(series) for _, series in columns]
    return pyarrow.Table.from_arrays(arrays, [str(name) for name, _ in columns]).to_batches()


def _batches(events: Any) -> Iterator[bytes]:
    if _is_frame(events):
        for batch in _arrow(events):
            for start in range(0, batch.num_rows, _BATCH_ROWS):
                yield _native.event_lines(batch.slice(start, _BATCH_ROWS))
    elif isinstance(events, list | tuple):
        rest = iter(events)
        while lines := b"".join(map(_line, islice(rest, _BATCH_ROWS))):
            yield lines
    else:
        # The next event may be long in coming, so none waits for it.
        yield from map(_line, events)


class Stream:
    """A store that a program pushes events into, with the live lattice of the latest.

    Events are committed within half a second of a push, and by `commit`, `close` or the end of a
    `with` block, also after an exception. Meanwhile a second writer is refused. An event that
    cannot be scaled is a warning, and is kept among the `history`'s bad events.

    A new store learns the scales that are not given from the first push, so make that a frame or a
    list of over 20 rows, or give `scale=` for the columns of measurements.

    With `changes=True`, each push commits, and returns what it did to the live lattice.
    """

    def __init__(
        self, store: FilePath, *, changes: bool = False, **options: Unpack[StreamOptions]
    ) -> None:
        for keyword in _OF_TEXT & options.keys():
            raise TypeError(f"unexpected keyword argument {keyword!r}: pushed events are not text")
        self._path = Path(store).absolute()
        self._feed = Feed(None, self._path, {**options, "format": "jsonl", "changes": changes})
        self._tells_changes, self._has_begun = changes, False
        self._lock = threading.RLock()
        self._close = weakref.finalize(self, self._feed.close)

    def push(self, event: Event | Any) -> list[StreamChange]:
        """Adds a dict of cells, a set of attributes, or all the rows of a frame."""
        return self._add(_batches(event) if _is_frame(event) else [_line(event)])

    def extend(self, events: Iterable[Event] | Any) -> list[StreamChange]:
        """Adds each event of an iterable, or each row of a frame."""
        return self._add(_batches(events))

    def _add(self, batches: Iterable[bytes]) -> list[StreamChange]:
        changes: list[StreamChange] = []
        for lines in batches:
            with self._lock:
                self._feed.native.push(lines)
                # The first push fails here if it cannot fix the scales. Large ones do not pile up.
                waits = self._tells_changes or not self._has_begun or len(lines) > 1 << 14
                if waits:
                    self._feed.native.take(None)
                changes += self._feed.replies(waits)
                self._has_begun = True
        return changes

    def commit(self) -> None:
        """Returns once all that was pushed is on the disk, where readers see it."""
        with self._lock:
            self._feed.native.take(None)
            self._feed.outcome()

    def report(self) -> StreamReport:
        """Commits, and gives the counts and the live lattice, which is built from the window."""
        with self._lock:
            return self._feed.report()

    def lattice(self) -> Lattice:
        """Commits, and gives the live lattice as it is now. Later events do not change it."""
        return self.report().lattice

    @property
    def history(self) -> History:
        """The store, with all that was pushed so far committed."""
        if self._close.alive:
            self.commit()
        return History(self._path)

    def close(self) -> None:
        """Commits, and frees the store for another writer."""
        with self._lock:
            self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Stream into {self._path.name!r}{'' if self._close.alive else ', closed'}>"
