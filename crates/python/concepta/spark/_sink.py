"""A Structured Streaming sink: executors scale and encode, and the driver commits."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from .. import _native
from .._errors import UsageError, warn
from .._options import Duration, FilePath
from ._summary import (
    Batches,
    ScaleOptions,
    binary,
    check_frame,
    check_keywords,
    numbered,
    partition,
    schema_of,
)

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame
    from typing_extensions import Unpack


class SinkOptions(ScaleOptions, total=False):
    """The options of `sink`."""

    entity: str | None
    time: str | None
    bucket: Duration | None
    snapshot_every: int | Duration | None
    max_jump: Duration | None
    after_query: str | None


def sink(store: FilePath, **options: Unpack[SinkOptions]) -> Callable[[DataFrame, int], None]:
    """A function for `foreachBatch` that records each row, exactly once, in a stream's store.

    The store is a `.concepta` file on the driver, made if it is absent. The keywords are those of
    `concepta stream`, and the model and scales are fixed when the store is made. Text, truth values
    and dates give an attribute for each value, and arrays one for each item. Numbers and times
    need `scale=`. A row that cannot be scaled is kept as a bad event, with a warning.

    Each batch is committed whole, together with its query's id and its own, so that a replay
    changes nothing. The query needs a `checkpointLocation`: a batch of another query, or one out
    of turn, is a `StoreError`. `after_query=ID` lets a new query add to a store that the query
    with that id wrote last.
    """
    check_keywords(options, SinkOptions.__annotations__)
    path = Path(store).absolute()
    target = _native.BatchStore(path, options)

    def write(frame: DataFrame, batch_id: int) -> None:
        check_frame(frame)
        query = frame.sparkSession.sparkContext.getLocalProperty("sql.streaming.queryId")
        if query is None:
            raise UsageError("a sink is to be called by foreachBatch, and on its thread")
        batch = target.begin(query, batch_id, schema_of(frame))
        if batch is None:
            replay = target.replay(schema_of(frame))
            # This also lets a query with state commit it, which needs its rows to be read.
            _append(frame, batch_id, replay)
            replay.confirm()
            return
        with closing(batch):
            _append(frame, batch_id, batch)
            _, bad = batch.commit()
        if bad:
            warn(f"{path}: bad events in batch {batch_id}: {bad:,}; the store keeps them")

    return write


def _pack(recipe: bytes, batch_id: int, batches: Batches) -> Iterator[pa.RecordBatch]:
    import pyarrow as pa

    packer = _native.Packer(recipe, f"batch {batch_id}, {partition()}")
    for batch in batches:
        if parcels := packer.add(batch):
            yield pa.record_batch([binary(parcels)], ["parcel"])
    if last := packer.flush():
        yield pa.record_batch([binary([last])], ["parcel"])


def _append(frame: DataFrame, batch_id: int, batch: _native.Batch | _native.Replay) -> None:
    """Packs the rows, and brings the parcels to the driver a partition at a time, in order."""
    from pyspark import StorageLevel

    parcels = numbered(frame).mapInArrow(partial(_pack, batch.recipe, batch_id), "parcel binary")
    # Fetching alone would also compute the partitions one at a time.
    parcels.persist(StorageLevel.DISK_ONLY)
    try:
        parcels.write.format("noop").mode("overwrite").save()
        for row in parcels.toLocalIterator():
            batch.append(bytes(row[0]))
    finally:
        parcels.unpersist()
