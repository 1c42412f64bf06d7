"""The conversation with the thread that takes a stream in, and what it tells."""

from __future__ import annotations

import json
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from time import monotonic
from typing import Any, Literal, NamedTuple

from . import _native
from ._errors import UsageError, warn
from ._lattice import Lattice
from ._options import Duration, FilePath, SizeOptions, TableOptions
from ._progress import Progress, Reporter
from ._times import from_microseconds, from_text

_UPDATE = 0.05


class StreamOptions(TableOptions, SizeOptions, total=False):
    """How a stream is read, and what its live lattice holds. A length is of events or of time."""

    window: int | Duration | None
    half_life: int | Duration | None
    max_jump: Duration | None
    snapshot_every: int | Duration | None
    threads: int | None


class StreamChange(NamedTuple):
    """What the event at `position` did.

    A concept is "born" into the live lattice or "gone" from it, with its `support`; the one with no
    objects has the `intent` None. An event is "novel" if no object in the store's history has had
    its attributes together; it has no support, and names its `object` unless each event is one.
    """

    kind: Literal["born", "gone", "novel"]
    position: int
    time: datetime | None
    intent: tuple[str, ...] | None
    support: int | None
    object: str | None


@dataclass(frozen=True)
class StreamReport:
    """A stream at one moment.

    The store has `events`, of which this run added `new` and `held_back` jumped too far ahead in
    time, and `bad` ones that could not be read. The live `lattice` is of the `window_events` up to
    `now`, and has the concepts whose support or score is at least `threshold`.
    """

    events: int
    new: int
    bad: int
    held_back: int
    window_events: int
    now: datetime | None
    threshold: float
    lattice: Lattice = field(repr=False, compare=False)


class Feed:
    """An open store, with a source or with none for events that are pushed."""

    def __init__(
        self,
        source: str | None,
        store: FilePath,
        options: Mapping[str, object],
        timeout: timedelta | None = None,
        reporter: Reporter | None = None,
    ) -> None:
        for keyword in {"progress", "report_every"} & options.keys():
            raise TypeError(f"unexpected keyword argument {keyword!r}")
        self._reporter, self._start, self._due = reporter, monotonic(), _UPDATE
        self.native = _native.Feed(source, timeout, {**options, "store": store})
        self._names: list[str] = []
        try:
            self.outcome()
        except BaseException:
            self.native.close()
            if reporter:
                reporter.abandon(*self._progress())
            raise

    def _progress(self) -> Progress:
        return Progress("events", self.native.committed(), monotonic() - self._start)

    def replies(self, waits: bool = True) -> Generator[StreamChange, None, Any]:
        """Yields changes and gives warnings until the last request is done, and returns that."""
        while True:
            kind, content = self.native.reply(waits)
            if self._reporter and (state := self._progress()).seconds >= self._due:
                self._due = state.seconds + _UPDATE
                self._reporter.update(*state)
            if kind == "note":
                warn(content.removeprefix("warning: "))
            elif kind == "changes":
                names = self._names
                names += content[0]
                for sort, position, time, places, support, name in content[1]:
                    intent = None if places is None else tuple([names[at] for at in places])
                    yield StreamChange(
                        sort, position, from_microseconds(time), intent, support, name
                    )
                self.native.permit()
            elif kind == "closed":
                raise UsageError("the stream is closed")
            elif kind == "done" or not waits:
                return content

    def outcome(self, on_change: Callable[[StreamChange], object] | None = None) -> Any:
        """Waits until the last request is done."""
        replies = self.replies()
        while True:
            try:
                change = next(replies)
            except StopIteration as end:
                return end.value
            if on_change:
                on_change(change)

    def report(self) -> StreamReport:
        self.native.report()
        text, lattice = self.outcome()
        figures = json.loads(text)
        counts = [figures[key] for key in ("events", "new", "bad", "held_back", "window_events")]
        events, new, bad, held_back, window = counts
        now, threshold = from_text(figures["now"]), figures["threshold"]
        return StreamReport(events, new, bad, held_back, window, now, threshold, Lattice(lattice))

    def close(self) -> None:
        """Commits, and frees the store before any warning can be raised as an error."""
        self.native.close()
        notes = []
        while (reply := self.native.reply(True))[0] != "closed":
            notes += [reply[1]] if reply[0] == "note" else []
        for note in notes:
            warn(note.removeprefix("warning: "))

    def __enter__(self) -> Feed:
        return self

    def __exit__(self, failure: type[BaseException] | None, *rest: object) -> None:
        try:
            self.close()
        finally:
            if reporter := self._reporter:
                (reporter.abandon if failure else reporter.finish)(*self._progress())
