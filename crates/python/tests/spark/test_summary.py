"""Summaries of Spark frames, against the same data on one machine."""

import pickle
import random
from datetime import date, datetime, timezone
from decimal import Decimal

import concepta
import pyarrow as pa
import pytest
from concepta.spark import _summary, summarise


def concepts(data, **options):
    return {frozenset(row["intent"]): row["support"] for row in concepta.concepts(data, **options)}


def assert_same(summary, data, **options):
    expected = concepts(data, **options)
    assert set(summary.attributes) == max(expected, key=len)
    assert concepts(summary) == expected


@pytest.fixture(scope="module")
def table():
    """Sorted, so that no partition would learn the scales of the whole."""
    pick, rows = random.Random(1).choice, range(60)
    return pa.table(
        {
            "name": [f"hike {row}" for row in rows],
            "km.total": [None if row == 7 else row * 1.5 for row in rows],
            "dog": [pick([True, False, None]) for _ in rows],
            "sky": [pick(["fog", "é", "?", None]) if row > 30 else "1" for row in rows],
            "gear": [pick([["a,b"], ["rope", "map"], [], None]) for _ in rows],
            "hut": [pick([{"beds": 2}, {"beds": None}, None]) for _ in rows],
            "day": [date(2024, 1, 1 + row % 2) for row in rows],
            "at": [datetime(2024, 1, 1, row % 2, tzinfo=timezone.utc) for row in rows],
            "fee": [Decimal(row % 2) / 4 for row in rows],
        }
    )


def test_a_table_is_scaled_as_a_whole_and_merged_as_a_tree(spark, table, monkeypatch, tmp_path):
    frame = spark.createDataFrame(table)
    options = {"missing": "?", "scale": {"at": "hour"}, "timezone": "+05:00"}
    whole = summarise(frame.coalesce(1), **options, save_scales=tmp_path / "scales.toml")
    assert_same(whole, table, **options)
    assert (whole.object_count, whole.scales) == (60, (tmp_path / "scales.toml").read_text())
    assert "name: names the objects" in whole.scaling
    assert pickle.loads(pickle.dumps(whole)) == whole

    monkeypatch.setattr(_summary, "FAN_IN", 2)
    assert summarise(frame.repartitionByRange(5, "`km.total`"), **options) == whole


def test_pairs_are_united_across_partitions(spark):
    pick = random.Random(2).choice
    keys = ["ann", " ann", "bob", "cy", "di", "ed"]
    rows = [(pick(keys), pick(["tea", "jam", "egg", "oat", None])) for _ in range(16)]
    rows += [*rows[:5], ("flo", None)]
    frame = spark.createDataFrame(rows, "who string, item string").repartition(3)
    assert_same(summarise(frame, object="who"), frame.toArrow(), object="who")

    baskets = {who.strip(): set() for who, _ in rows}
    for who, item in rows:
        baskets[who.strip()] |= {item} - {None}
    assert_same(summarise(frame, object="who", items="item"), baskets)


def test_items_keep_their_names_and_partitions_may_be_empty(spark):
    rows = [(1, ["a,b", "c", "c"]), (2, ["c", None]), (3, []), (4, None), (5, ["c", "a,b"])]
    frame = spark.createDataFrame(rows, "n int, `the.basket` array<string>").repartition(4, "n")
    summary = summarise(frame.where("n != 2"), items="the.basket")
    assert (summary.object_count, summary.row_count, summary.attributes) == (4, 2, ["a,b", "c"])
    assert concepts(summary) == {frozenset(): 4, frozenset(["a,b", "c"]): 2}


def test_an_empty_frame_has_only_the_attributes_of_its_crosses(spark):
    frame = spark.createDataFrame([], "who string, a int, b string").where("false")
    summary = summarise(frame, scale={"a": "cross", "b": "quantiles:3"}, object="who")
    assert (summary.object_count, summary.attributes) == (0, ["a"])


def test_bad_cells_come_back_as_input_errors(spark):
    frame = spark.createDataFrame([("ann", "7"), (None, "warm")], "who string, temp string")
    with pytest.raises(concepta.InputError, match=r"partition \d: .*warm.* not a number") as raised:
        summarise(frame, scale={"temp": [5]})
    assert raised.value.column == "temp"
    with pytest.raises(concepta.InputError, match="`who` holds nothing"):
        summarise(frame, object="who", items="temp")


def test_a_scale_that_would_be_a_guess_is_asked_for(spark):
    frame = spark.range(60_000, numPartitions=2).selectExpr("id", "id % 2000 AS km", "id % 2 AS b")
    with pytest.raises(concepta.UsageError) as raised:
        summarise(frame)
    assert 'scale={"id": "skip", "km": "bins:500,1000,1500"}' in str(raised.value)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"time": "a"}, TypeError, "unexpected keyword"),
        ({"delimiter": ";"}, TypeError, "unexpected keyword"),
        ({"scale": {"a": "time"}}, concepta.UsageError, "no times"),
        ({"items": "a", "columns": "a"}, concepta.UsageError, "cannot be used with columns="),
        ({"items": "a", "object": "a"}, concepta.UsageError, "the same column"),
        ({"items": "baskte"}, concepta.UnknownNameError, "basket"),
        ({"object": "nobody"}, concepta.UnknownNameError, "nobody"),
    ],
)
def test_wrong_options_are_refused(spark, options, error, words):
    with pytest.raises(error, match=words):
        summarise(spark.sql("SELECT 1 AS a, array(1) AS basket"), **options)


def test_other_data_is_refused(table):
    with pytest.raises(TypeError, match="Spark DataFrame"):
        summarise(table)
    with pytest.raises(concepta.InputError, match="not a summary"):
        _summary.Summary(b"junk")
