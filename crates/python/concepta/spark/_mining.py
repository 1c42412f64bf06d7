"""A lattice that executors mine, each task doing one share of the search."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from .. import _native
from .._errors import UsageError
from .._native import Summary
from ._summary import Batches, SummaryOptions, check_keywords, summarise

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark import Broadcast
    from pyspark.sql import DataFrame, SparkSession
    from pyspark.sql.types import StructType
    from typing_extensions import Unpack

# With several tasks for each core, a slow one or a retry holds up little.
TASKS_PER_CORE = 4


def build(
    data: DataFrame | Summary,
    *,
    min_support: int | float | str | None = None,
    top: int | None = None,
    tasks: int | None = None,
    **options: Unpack[SummaryOptions],
) -> DistributedLattice:
    """The concept lattice of a Spark DataFrame, to be mined by its cluster.

    The frame is summarised now, as by `summarise` and with its keywords. A summary can be given
    instead, and is mined in the active session. Nothing is mined until a result is used.

    `min_support` is a count, or a share as in 0.02 or "2%". `top` keeps the largest iceberg of at
    most so many concepts; the driver finds its least support. `tasks` is the number of Spark tasks
    that the search is cut into, by default four for each of the cluster's cores.
    """
    from pyspark.sql import SparkSession

    check_keywords(options, [*SummaryOptions.__annotations__, "min_support", "top", "tasks"])
    criterion = _native.Criterion({"min_support": min_support, "top": top})
    most = _native.Search.MOST_SHARES
    if tasks is not None and not 1 <= operator.index(tasks) <= most:
        raise UsageError(f"tasks= must be from 1 to {most:,}, not {tasks}")
    if isinstance(data, Summary):
        if given := [keyword for keyword, value in options.items() if value is not None]:
            raise UsageError(f"{given[0]}= is for a frame; a summary has been scaled already")
        summary, spark = data, SparkSession.active()
    else:
        summary, spark = summarise(data, **options), data.sparkSession
    tasks = tasks or min(TASKS_PER_CORE * spark.sparkContext.defaultParallelism, most)
    return DistributedLattice(spark, summary, criterion, tasks)


class DistributedLattice:
    """A lattice whose concepts and edges are Spark DataFrames. `build` makes one.

    Like any DataFrame, these are computed again by each action, unless they are cached or written.
    """

    summary: Summary
    """The attributes and distinct rows that are mined."""
    min_support: int
    """The least support of a concept, as `min_support=` and `top=` came out."""
    tasks: int
    """The number of tasks of a search, and so of partitions of a result."""

    def __init__(
        self, spark: SparkSession, summary: Summary, criterion: _native.Criterion, tasks: int
    ) -> None:
        self._spark = spark
        self._search = _native.Search(summary)
        self.summary = summary
        self.min_support = criterion.threshold(self._search)
        self.tasks = tasks

    @cached_property
    def concepts(self) -> DataFrame:
        """A row for each concept: `id`, `support`, and `intent` as a sorted array of names.

        An id is 16 bytes that follow from those names alone.
        """
        from pyspark.sql.types import ArrayType, StringType, StructType

        # The JVM makes rows sooner if it need not look for nulls.
        schema = StructType().add("id", "binary", False).add("support", "long", False)
        return self._mined("concepts", schema.add("intent", ArrayType(StringType(), False), False))

    @cached_property
    def edges(self) -> DataFrame:
        """A row for each cover pair: the ids `lower` and `upper`. `lower` has the larger intent."""
        return self._mined("edges", "lower binary not null, upper binary not null")

    def count(self) -> int:
        """The number of concepts. It makes no rows, so it is far quicker than counting those."""
        return sum(row[0] for row in self._mined("count", "count long").collect())

    def __repr__(self) -> str:
        return (
            f"<DistributedLattice: {self.summary.object_count} objects, "
            f"{len(self.summary.attributes)} attributes, "
            f"support from {self.min_support}, {self.tasks} tasks>"
        )

    @cached_property
    def _broadcast(self) -> Broadcast[_native.Search]:
        return self._spark.sparkContext.broadcast(self._search)

    def _mined(self, product: str, schema: StructType | str) -> DataFrame:
        shares = self._search.plan(product, self.min_support, self.tasks)
        mine = partial(_mine, self._broadcast, self._spark.sparkContext.broadcast(shares))
        return self._spark.range(self.tasks, numPartitions=self.tasks).mapInArrow(mine, schema)


def _mine(
    search: Broadcast[_native.Search], shares: Broadcast[list[bytes]], batches: Batches
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for index in batch["id"].to_pylist():
            yield from search.value.run(shares.value[index])
