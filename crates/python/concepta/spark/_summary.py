"""A Spark DataFrame's summary: executors summarise their partitions, and a tree merges them."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import tzinfo
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

from .. import _native
from .._errors import ConceptaError, UsageError
from .._native import Summary
from .._options import FilePath, unknown

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame
    from typing_extensions import Unpack

Batches: TypeAlias = "Iterable[pa.RecordBatch]"
Merge: TypeAlias = Callable[[Iterable[bytes]], bytes]

# The most parts that one task merges, and that reach the driver.
FAN_IN = 16


class ScaleOptions(TypedDict, total=False):
    """How a frame's columns become attributes, and what an object is."""

    columns: str | Sequence[str] | None
    missing: str | Sequence[str] | None
    scale: Mapping[str, str | Sequence[float]] | None
    scales: FilePath | None
    confidence: float | None
    decimal: Literal["point", "comma"] | None
    dates: Literal["day-first", "month-first"] | None
    timezone: str | tzinfo | None
    object: str | None


class SummaryOptions(ScaleOptions, total=False):
    """The options of `summarise`."""

    items: str | None
    save_scales: FilePath | None


def summarise(frame: DataFrame, **options: Unpack[SummaryOptions]) -> Summary:
    """The attributes and distinct rows of a Spark DataFrame, however it is partitioned.

    - By default each row is an object, and its columns are scaled as `concepta.build` would scale
      them, with the same keywords. The frame is read twice: once to learn the scales.
    - `items="basket"` takes the items of that array column, or the values of a plain one, as
      attributes with their own names. No other column counts, and the frame is read once.
    - `object="customer"` goes with either, and makes one object of all the rows with one value
      there, with the union of their attributes. It takes one shuffle.

    A null gives no attribute, and is an `InputError` as an object's key. Scales are learned from
    all the rows, never from a sample. So a `UsageError` asks for `scale=`, and suggests one, for a
    column with over 50,000 distinct values, or with over 1,000 distinct numbers in over 32,768
    cells. The summary must fit on the driver and on one executor, and counts at most
    4,294,967,294 objects.
    """
    check_frame(frame)
    check_keywords(options, SummaryOptions.__annotations__)
    keywords = {key: value for key, value in options.items() if value is not None}
    keywords.pop("items", None)
    items = options.get("items")
    if items is not None:
        if others := sorted(keywords.keys() - {"object", "missing"}):
            raise UsageError(f"items= cannot be used with {others[0]}=, since nothing is scaled")
        frame = _narrowed(frame, {items, options.get("object") or items})

    learner = _native.Learner(schema_of(frame), keywords)
    frame = numbered(frame)
    if items is not None:
        recipe, has_keys, scales, scaling = learner.items(items)
    else:
        empty = learner.census()
        count = partial(_in_place, _native.census_of, empty)
        census = _reduce(frame, count, _native.merge_censuses, empty)
        recipe, has_keys, scales, scaling = learner.learn(census)

    summarise_part = partial(_in_place, _native.summary_of_rows, recipe)
    # Even without rows, a cross table has its attributes.
    nothing = summarise_part([])
    if has_keys:
        parts = "key string, attributes array<string>, failure binary"
        frame = frame.mapInArrow(partial(_group, recipe), parts)
        frame = frame.repartition("key").sortWithinPartitions("key")
    whole = _reduce(frame, _unite if has_keys else summarise_part, _native.merge_summaries, nothing)
    return Summary(whole, scales, scaling)


def check_frame(frame: object) -> None:
    """Refuses anything but a Spark DataFrame that can be read to its end."""
    from pyspark.sql import DataFrame

    if not isinstance(frame, DataFrame):
        raise TypeError(f"expected a Spark DataFrame, not {type(frame).__name__}")
    if frame.isStreaming:
        raise UsageError("the frame is a stream; give concepta.spark.sink to its foreachBatch")
    if not frame.columns:
        raise UsageError("the frame has no columns")


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    """Refuses the keywords that a call does not have, though the native parser may."""
    for keyword in given:
        if keyword not in known:
            raise unknown(keyword, list(known))


def schema_of(frame: DataFrame) -> pa.Schema:
    """The schema of the record batches that executors will see."""
    return frame.limit(0).toArrow().schema


def numbered(frame: DataFrame) -> DataFrame:
    """The frame under plain names, since `mapInArrow` takes a dot in one for a field."""
    return frame.toDF(*(f"c{place}" for place in range(len(frame.columns))))


def partition() -> str:
    """The running task's partition, as a place in a message."""
    from pyspark import TaskContext

    task = TaskContext.get()
    return f"partition {task.partitionId() if task else 0}"


def binary(values: Sequence[bytes | None]) -> pa.Array:
    """An array for one of Spark's binary columns."""
    import pyarrow as pa

    return pa.array(values, pa.binary())


def _narrowed(frame: DataFrame, names: set[str]) -> DataFrame:
    """Only these columns, unless one is a struct's field or a slip, for the learner to judge."""
    if any(frame.columns.count(name) != 1 for name in names):
        return frame
    kept = sorted(names)
    return numbered(frame).select(*(f"c{frame.columns.index(name)}" for name in kept)).toDF(*kept)


def _in_place(work: Callable[[Batches, bytes, str], bytes], plan: bytes, batches: Batches) -> bytes:
    return work(batches, plan, f"the frame, {partition()}")


# A fault in the data travels as a value. Raised in a task, it would be retried in vain, and then
# reach the caller as the text of a traceback.
Part: TypeAlias = "tuple[bytes | None, bytes | None]"


def _attempt(work: Callable[[], bytes]) -> Part:
    try:
        return work(), None
    except ConceptaError as error:
        return None, pickle.dumps(error)


def _results(parts: Iterable[Part]) -> Iterator[bytes]:
    for result, failure in parts:
        if failure is not None:
            raise pickle.loads(failure)
        yield bytes(result or b"")


def _reduce(frame: DataFrame, work: Callable[[Batches], bytes], merge: Merge, zero: bytes) -> bytes:
    """Merges what `work` gives for each partition, as a tree.

    It is built level by level, since `treeReduce` would merge two at a time, and so encode the
    growing result again for each part.
    """

    def leaf(batches: Batches) -> Iterator[pa.RecordBatch]:
        import pyarrow as pa

        part = _attempt(lambda: work(batches))
        yield pa.record_batch([binary([value]) for value in part], ["result", "failure"])

    def node(parts: Iterable[tuple[int, Part]]) -> Iterator[Part]:
        yield _attempt(lambda: merge(chain([zero], _results(part for _, part in parts))))

    level = frame.mapInArrow(leaf, "result binary, failure binary").rdd
    parts = level.map(lambda row: (row[0], row[1]))
    while (count := parts.getNumPartitions()) > FAN_IN:
        keyed = parts.mapPartitionsWithIndex(lambda index, each: ((index, it) for it in each))
        parts = keyed.partitionBy(-(-count // FAN_IN), int).mapPartitions(node)
    return merge(chain([zero], _results(parts.collect())))


def _group(recipe: bytes, batches: Batches) -> Iterator[pa.RecordBatch]:
    import pyarrow as pa

    grouper = _native.Grouper(recipe, f"the frame, {partition()}")
    for batch in batches:
        try:
            groups = grouper.group(batch)
        except ConceptaError as error:
            nulls = [pa.nulls(1, kind) for kind in (pa.string(), pa.list_(pa.string()))]
            failure = binary([pickle.dumps(error)])
            yield pa.record_batch([*nulls, failure], ["key", "attributes", "failure"])
            return
        yield groups.append_column("failure", pa.nulls(len(groups), pa.binary()))


def _unite(batches: Batches) -> bytes:
    import pyarrow as pa

    # A session can be set to use wider offsets.
    schema = pa.schema({"key": pa.string(), "attributes": pa.list_(pa.string())})

    def checked(batch: pa.RecordBatch) -> pa.RecordBatch:
        if failures := batch["failure"].drop_null():
            raise pickle.loads(failures[0].as_py())
        return batch.select(schema.names).cast(schema)

    return _native.summary_of_groups(map(checked, batches))
