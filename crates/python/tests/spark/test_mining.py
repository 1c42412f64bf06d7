"""Lattices mined on a cluster, against those that the command builds on one machine."""

import json
import os
import pickle
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

import concepta
import concepta.spark
import psutil
import pyarrow as pa
import pytest
from cluster import wait_until
from concepta import _native
from pyspark import TaskContext

DATA = Path(os.environ.get("CONCEPTA_TEST_DATA", Path(__file__).parents[5] / "shared" / "data"))


def on_one_machine(tmp_path, source, *options):
    """Each intent's support, and the edges as pairs of intents."""
    out = tmp_path / "lattice.json"
    subprocess.run(
        [sys.executable, "-m", "concepta", "build", source, "-o", out, *options], check=True
    )
    lattice = json.loads(out.read_text())
    names, concepts = lattice["attributes"], lattice["concepts"]
    intents = [tuple(sorted(names[index] for index in each["intent"])) for each in concepts]
    supports = [(intent, each["support"]) for intent, each in zip(intents, concepts, strict=True)]
    edges = [(intents[lower], intents[upper]) for lower, upper in lattice["edges"]]
    return sorted(supports), sorted(edges)


def by_intents(concepts, edges):
    """The same, from the tables of a cluster."""
    intents = [tuple(intent) for intent in concepts["intent"].to_pylist()]
    named = dict(zip(concepts["id"].to_pylist(), intents, strict=True))
    assert len(named) == len(intents)
    ends = (map(named.__getitem__, edges[end].to_pylist()) for end in ("lower", "upper"))
    supports = zip(intents, concepts["support"].to_pylist(), strict=True)
    return sorted(supports), sorted(zip(*ends, strict=True))


def mined(lattice):
    return by_intents(lattice.concepts.toArrow(), lattice.edges.toArrow())


def despite_a_kill(cluster, frame, note):
    """A frame's rows, though an executor is killed while a task is handing some of them on."""

    def stall(batches):
        task = TaskContext.get()
        for batch in batches:
            yield batch.append_column("attempt", pa.repeat(task.attemptNumber(), len(batch)))
            if task.partitionId() == 1 and task.attemptNumber() == 0:
                note.write_text(f"{os.getpid()}\n")
                time.sleep(120)

    schema = f"{frame.schema.toDDL()}, attempt long"
    cluster.wait_for_executors()
    with ThreadPoolExecutor() as pool:
        job = pool.submit(frame.mapInArrow(stall, schema).toArrow)
        wait_until(lambda: job.done() or (note.exists() and note.read_text()), "a task to stall")
        assert not job.done(), job.result()
        parents = psutil.Process(int(note.read_text())).parents()
        (executor,) = [process for process in cluster.executors() if process in parents]
        executor.kill()
        rows = job.result()
    assert executor not in cluster.executors()
    assert max(rows["attempt"].to_pylist()) > 0
    return rows


def baskets(spark, path):
    rows = [line.split() for line in path.read_text().splitlines()]
    return spark.createDataFrame(pa.table({"basket": rows})).repartition(3)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Baskets of all lengths, some of them repeated."""
    draw = random.Random(1)
    rows = [draw.sample(range(24), draw.randrange(14)) for _ in range(150)]
    path = tmp_path_factory.mktemp("baskets") / "baskets.dat"
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows + rows[:30]))
    return path


@pytest.fixture(scope="module")
def lattice(spark, source):
    return concepta.spark.build(baskets(spark, source), items="basket", tasks=4)


def test_a_cluster_finds_the_same_lattice(lattice, source, tmp_path):
    supports, edges = on_one_machine(tmp_path, source)
    assert len(supports) > 1000
    assert mined(lattice) == (supports, edges)
    assert lattice.count() == len(supports)
    assert lattice.concepts.rdd.getNumPartitions() == 4
    assert lattice.concepts.dtypes == [
        ("id", "binary"),
        ("support", "bigint"),
        ("intent", "array<string>"),
    ]
    assert lattice.edges.dtypes == [("lower", "binary"), ("upper", "binary")]
    assert not any(field.nullable for field in [*lattice.concepts.schema, *lattice.edges.schema])


def test_a_concept_has_one_id_in_other_data_and_other_tasks(spark, lattice):
    def ids(lattice):
        return {tuple(row.intent): row.id for row in lattice.concepts.collect()}

    frame = spark.createDataFrame([(["7", "new", "3"],), (["3", "7"],)], "basket array<string>")
    other = ids(concepta.spark.build(frame.coalesce(1), items="basket", tasks=1))
    known = ids(lattice)
    assert other["3", "7"] == known["3", "7"]
    assert other["3", "7", "new"] not in known.values()


def test_an_iceberg_is_mined_from_a_summary(lattice, source, tmp_path):
    iceberg = concepta.spark.build(lattice.summary, min_support=0.02, top=200, tasks=2)
    assert mined(iceberg) == on_one_machine(tmp_path, source, "--top", "200")
    assert concepta.spark.build(lattice.summary, min_support="5%").min_support == 9


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"tasks": 0}, concepta.UsageError, "from 1 to 10,000"),
        ({"tasks": 2.5}, TypeError, "integer"),
        ({"min_support": -1}, concepta.UsageError, "min_support"),
        ({"min_suport": 1}, TypeError, "did you mean 'min_support'"),
        ({"items": "basket"}, concepta.UsageError, "is for a frame"),
    ],
)
def test_wrong_options_are_refused(lattice, options, error, message):
    with pytest.raises(error, match=message):
        concepta.spark.build(lattice.summary, **options)


def test_a_share_comes_in_bounded_batches_and_stops_when_dropped(spark):
    # It has 2 to the 40th concepts.
    rows = [([str(item) for item in range(40) if item != row],) for row in range(40)]
    frame = spark.createDataFrame(rows, "basket array<string>").coalesce(1)
    search = _native.Search(concepta.spark.summarise(frame, items="basket"))
    process = psutil.Process()
    for product in ("concepts", "edges"):
        batches = pickle.loads(pickle.dumps(search)).run(search.plan(product, 0, 3)[1])
        assert all(1e6 < next(batches).nbytes < 3e6 for _ in range(3))
    share = search.plan("count", 0, 1)[0]
    before = {thread.id for thread in process.threads()}
    counting = search.run(share)
    started = {thread.id for thread in process.threads()} - before
    assert started
    del counting
    wait_until(lambda: started.isdisjoint(it.id for it in process.threads()), "the count to stop")


def test_names_of_any_length_come_whole(spark):
    names = sorted(["é" * 15, "é" * 16, "é" * 16 + "x", "x", "ü" * 500], key=str.encode)
    rows = [([name for name in names if name != lacking],) for lacking in names]
    frame = spark.createDataFrame(rows, "basket array<string>").coalesce(1)
    concepts = concepta.spark.build(frame, items="basket", tasks=1).concepts.collect()
    subsets = [list(subset) for size in range(6) for subset in combinations(names, size)]
    assert sorted(row.intent for row in concepts) == sorted(subsets)


def test_shares_in_turn_use_one_thread_which_ends_with_its_search(lattice):
    def rows(search, share):
        return [row for batch in search.run(share) for row in batch.to_pylist()]

    def threads():
        return {thread.id for thread in psutil.Process().threads()}

    search = _native.Search(lattice.summary)
    concepts, edges = (search.plan(product, 2, 3) for product in ("concepts", "edges"))
    turns = [concepts[2], concepts[0], concepts[0], edges[1], edges[0], concepts[1]]
    alone = [rows(_native.Search(lattice.summary), share) for share in turns]
    assert all(alone)
    before = threads()
    assert rows(search, turns[0]) == alone[0]
    started = threads() - before
    assert rows(search, turns[1]) == alone[1]
    assert started and threads() - before == started
    unread = search.run(turns[0])
    assert [rows(search, share) for share in turns] == alone
    del unread, search
    wait_until(lambda: threads() <= before, "the threads to end", seconds=5)


def test_a_killed_executor_changes_nothing(cluster, lattice, source, tmp_path):
    concepts = despite_a_kill(cluster, lattice.concepts, tmp_path / "stalled")
    assert by_intents(concepts, lattice.edges.toArrow()) == on_one_machine(tmp_path, source)


def mushroom(spark):
    path = DATA / "tables" / "mushroom.csv"
    return path, spark.read.csv(str(path), header=True).repartition(3), {}


def retail(spark):
    path = DATA / "bench" / "retail.dat"
    return path, baskets(spark, path), {"min_support": 10, "items": "basket"}


def grocery(spark):
    path = DATA / "streams" / "grocery_purchases_2017.csv"
    frame = spark.read.csv(str(path), header=True).repartition(5)
    return path, frame, {"object": "household_id", "columns": "department"}


@pytest.mark.full
@pytest.mark.parametrize(("read", "count"), [(grocery, 1399), (retail, 159397), (mushroom, 238710)])
def test_public_data_with_and_without_kills(cluster, tmp_path, read, count):
    path, frame, options = read(cluster.spark)
    flags = [f"--{key.replace('_', '-')}={options[key]}" for key in options.keys() - {"items"}]
    expected = on_one_machine(tmp_path, path, *flags)
    lattice = concepta.spark.build(frame, **options)
    assert lattice.count() == len(expected[0]) == count
    # Outside the assertions, whose report of a difference would take hours.
    calm = mined(lattice) == expected
    concepts = despite_a_kill(cluster, lattice.concepts, tmp_path / "concepts")
    edges = despite_a_kill(cluster, lattice.edges, tmp_path / "edges")
    killed = by_intents(concepts, edges) == expected
    assert (calm, killed) == (True, True)
