"""Recording a file or a Kafka topic in a store."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from . import _native
from ._errors import UsageError
from ._feed import Feed, StreamChange, StreamOptions, StreamReport
from ._options import FilePath, RunningOptions
from ._progress import reporter
from ._times import by_the_clock

if TYPE_CHECKING:
    from typing_extensions import Unpack


class SourceOptions(StreamOptions, RunningOptions, total=False):
    """The options of a stream that reads a source. `kafka` holds librdkafka's settings."""

    follow: bool | None
    new_source: bool | None
    fields: Sequence[str] | None
    until_end: bool | None
    kafka: Mapping[str, str] | None
    kafka_config: FilePath | None


def _open(
    source: FilePath,
    store: FilePath,
    timeout: float | timedelta | None,
    tells_changes: bool,
    options: SourceOptions,
) -> Feed:
    if not isinstance(source, str | os.PathLike):
        raise TypeError("a source is a path or a kafka:// address; push other data into a Stream")
    if "changes" in options:
        raise TypeError("unexpected keyword argument 'changes'; use on_change= or stream_changes()")
    name = os.fsdecode(source)
    if name.startswith("kafka://") and not _native.HAS_KAFKA:
        raise UsageError(
            "this concepta was built without Kafka. In its source, with make, pkg-config and "
            'OpenSSL\'s headers, run\n  MATURIN_PEP517_ARGS="--features kafka" pip install .'
        )
    # Standard input belongs to the Python program.
    name = "./-" if name == "-" else name
    keywords = {**options, "changes": tells_changes}
    keywords.pop("progress", None)
    told = reporter(options.get("progress"))
    return Feed(name, store, keywords, by_the_clock("timeout", timeout), told)


def stream(
    source: FilePath,
    store: FilePath,
    *,
    on_change: Callable[[StreamChange], object] | None = None,
    on_report: Callable[[StreamReport], object] | None = None,
    report_every: float | timedelta | None = None,
    timeout: float | timedelta | None = None,
    **options: Unpack[SourceOptions],
) -> StreamReport:
    """Records a CSV, JSON Lines or FIMI file, or a Kafka topic, and reports its live lattice.

    Called again, it goes on exactly where it stopped. It returns when the source ends, which a
    followed file never does, or after `timeout` seconds. Ctrl-C or an exception in a callback
    commits what was taken, and is then raised. An event that cannot be read is a warning, and is
    kept in the store.

    `on_change` is given each `StreamChange`, and `on_report` a report every `report_every`
    seconds. The stream waits for both. `progress=` counts the events that the store has committed.
    """
    pause = by_the_clock("report_every", report_every)
    if (on_report is None) != (pause is None):
        raise UsageError("on_report= and report_every= must be given together")
    with _open(source, store, timeout, on_change is not None, options) as feed:
        while True:
            feed.native.take(pause)
            if feed.outcome(on_change):
                return feed.report()
            if on_report:
                on_report(feed.report())


def stream_changes(
    source: FilePath,
    store: FilePath,
    *,
    timeout: float | timedelta | None = None,
    **options: Unpack[SourceOptions],
) -> Generator[StreamChange, None, None]:
    """Records a source as `stream` does, and yields each `StreamChange` to its live lattice.

    The stream goes no further than the event whose change was last yielded. Closing the generator,
    as leaving a `for` loop over the call does, commits up to that event and frees the store.
    """
    with _open(source, store, timeout, True, options) as feed:
        feed.native.take(None)
        yield from feed.replies()
