"""The streaming sink, against `concepta stream` on the same events."""

import json
import os
import shutil
import subprocess
import sys

import concepta
import pytest
from concepta.spark import sink
from pyspark.errors import StreamingQueryException

SCHEMA = "who string, at string, temp double, tags array<string>"
OPTIONS = {"entity": "who", "time": "at", "bucket": "1d", "scale": {"temp": [10]}}
FLAGS = ["--entity=who", "--time=at", "--bucket=1d", "--scale=temp=bins:10"]


def command(*arguments):
    main = "import sys, concepta; sys.exit(concepta._native.main(['concepta', *sys.argv[1:]]))"
    run = [sys.executable, "-c", main, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(run, check=True, capture_output=True).stdout)


def lattice(store, **ranges):
    found = concepta.concepts(store, extents=True, **ranges)
    return {frozenset(row["intent"]): frozenset(row["extent"]) for row in found}


def events(number):
    """Each file brings a new attribute, and an event without its time."""
    for row in range(6):
        at = f"2024-01-0{1 + (number + row) % 3} 10:00" if row != 4 else "soon"
        yield {
            "who": "abc"[row % 2 + number % 2],
            "at": at,
            "temp": row * 4.5,
            "tags": [f"t{number}"],
        }


class Source:
    """Files that each make a batch, and all their events in one file."""

    def __init__(self, spark, folder):
        self.spark, self.folder, self.files = spark, folder, 0
        (folder / "in").mkdir()

    def add(self):
        text = "".join(json.dumps(event) + "\n" for event in events(self.files))
        path = self.folder / "in" / f"{self.files}.json"
        path.write_text(text)
        os.utime(path, (1e9 + self.files, 1e9 + self.files))
        with (self.folder / "all.jsonl").open("a") as whole:
            whole.write(text)
        self.files += 1

    def run(self, write, schema=SCHEMA):
        # Files are split, so that a batch has several partitions.
        self.spark.conf.set("spark.sql.files.maxPartitionBytes", "250")
        try:
            reader = self.spark.readStream.schema(schema).option("maxFilesPerTrigger", 1)
            writer = reader.json(str(self.folder / "in")).writeStream.foreachBatch(write)
            writer = writer.option("checkpointLocation", str(self.folder / "checkpoint"))
            query = writer.trigger(availableNow=True).start()
            query.awaitTermination()
            return str(query.id)
        finally:
            self.spark.conf.unset("spark.sql.files.maxPartitionBytes")


@pytest.fixture
def source(spark, tmp_path):
    source = Source(spark, tmp_path)
    source.add()
    return source


@pytest.mark.filterwarnings("ignore::concepta.ConceptaWarning")
def test_each_event_is_stored_once_through_a_crash_and_a_lost_checkpoint(source, tmp_path):
    store, seen = tmp_path / "spark.concepta", []
    write = sink(store, **OPTIONS)

    def watched(frame, number):
        write(frame, number)
        seen.append((number, command("snapshots", store)["events"]))
        if len(seen) == 2:
            raise RuntimeError("a crash before Spark's commit")

    source.add()
    source.add()
    with pytest.raises(StreamingQueryException, match="a crash before"):
        source.run(watched)
    first = source.run(watched)
    assert seen == [(0, 5), (1, 10), (1, 10), (2, 15)]

    expected = tmp_path / "command.concepta"
    command("stream", tmp_path / "all.jsonl", "--store", expected, *FLAGS)
    for ranges in [{}, {"events": "3..12"}, {"during": "2024-01-02.."}]:
        assert lattice(store, **ranges) == lattice(expected, **ranges)
    question = ["--has", "tags=t1"]
    assert command("query", store, *question) == command("query", expected, *question)

    shutil.rmtree(tmp_path / "checkpoint")
    for number in range(3):
        (tmp_path / "in" / f"{number}.json").unlink()
    source.add()
    with pytest.raises(
        StreamingQueryException, match=f'(?s)checkpoint lost.*after_query="{first}"'
    ):
        source.run(write)
    assert command("snapshots", store)["events"] == 15
    source.run(sink(store, **OPTIONS, after_query=first))
    assert command("snapshots", store)["events"] == 20


@pytest.fixture
def as_query(spark):
    """Lets a test call a sink as a query would, which is far quicker than starting one."""
    spark.sparkContext.setLocalProperty("sql.streaming.queryId", "q")
    yield
    spark.sparkContext.setLocalProperty("sql.streaming.queryId", None)


@pytest.mark.usefixtures("as_query")
def test_a_failed_batch_leaves_nothing_and_later_ones_may_bring_columns(
    spark, tmp_path, monkeypatch
):
    store = tmp_path / "pairs.concepta"
    write = sink(store, object="who")
    frame = spark.sql("VALUES ('ann', 'tea'), ('bob', 'jam'), (NULL, 'egg') AS t(who, `an.item`)")
    fetch = type(frame).toLocalIterator

    def broken(parcels):
        yield next(fetch(parcels))
        raise ConnectionError("the second partition is lost")

    with monkeypatch.context() as patch:
        patch.setattr(type(frame), "toLocalIterator", broken)
        with pytest.raises(ConnectionError):
            write(frame, 0)
    assert command("snapshots", store)["events"] == 0

    with pytest.warns(concepta.ConceptaWarning, match="bad events in batch 0: 1"):
        write(frame, 0)
    write(frame.where("false"), 1)
    write(spark.sql("SELECT 'ann' AS who, true AS vip"), 2)
    assert lattice(store)[frozenset(["an.item=tea", "vip=true"])] == {"ann"}
    assert command("snapshots", store)["events"] == 3

    with pytest.raises(concepta.StoreError, match="batch 2 with 1 rows, but the query now gives 3"):
        write(frame, 2)
    with pytest.raises(concepta.StoreError, match="now gives other rows"):
        write(spark.sql("SELECT 'ann' AS who, false AS vip"), 2)
    with pytest.raises(concepta.StoreError, match="needs batch 3 next"):
        write(frame, 4)
    with pytest.raises(concepta.UsageError, match="the pairs model, not the rows model"):
        sink(store)(frame, 3)
    with pytest.raises(concepta.UsageError, match=r'scale=\{"km": "…"\}'):
        write(spark.sql("SELECT 'ann' AS who, 1.5 AS km"), 3)


def test_misuse_is_refused_before_a_store_is_made(spark, tmp_path):
    store = tmp_path / "never.concepta"
    with pytest.raises(TypeError, match="window"):
        sink(store, window=5)
    with pytest.raises(concepta.UsageError, match="needs time="):
        sink(store, snapshot_every="1h")
    with pytest.raises(concepta.UsageError, match="foreachBatch"):
        sink(store)(spark.sql("SELECT 'a'"), 0)
    assert not store.exists()
