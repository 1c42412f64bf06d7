"""Concepts and edges as tables."""

import json
import pickle
import subprocess
import sys
from itertools import combinations

import concepta
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

BIRDS = {"duck": ["swims", "flies"], "carp": ["swims"], "owl": ["flies", "<b>"]}
# No row has its own attribute, so every set of attributes is an intent.
ENDLESS = ~np.eye(60, dtype=bool)


def cells(rows, columns, density, seed=0):
    return np.random.default_rng(seed).random((rows, columns)) < density


def by_definition(cells):
    """Each intent with its extent. The intents are the intersections of rows."""
    rows = [frozenset(np.flatnonzero(row).tolist()) for row in cells]
    intents = {frozenset(range(cells.shape[1]))}
    for row in rows:
        intents |= {intent & row for intent in intents}
    return {
        tuple(map(str, sorted(intent))): tuple(str(n) for n, r in enumerate(rows, 1) if intent <= r)
        for intent in intents
    }


# Intents of one word, of two, and as lists; and a context that is searched by its transpose.
@pytest.mark.parametrize("shape", [(30, 12, 0.5), (50, 120, 0.1), (80, 200, 0.05), (9, 99, 0.5)])
@pytest.mark.parametrize("support", [0, 2])
def test_concepts_are_those_of_the_definition(shape, support):
    data = cells(*shape)
    expected = {(len(e), i, e) for i, e in by_definition(data).items() if len(e) >= support}
    table = concepta.concepts(data, extents=True, min_support=support)
    assert sorted(tuple(row.values()) for row in table) == sorted(expected)
    batches = concepta.concept_batches(data, extents=True, min_support=support, rows=37)
    assert [row for batch in batches for row in batch] == list(table)


def test_the_order_is_the_commands_on_any_threads(tmp_path):
    path = tmp_path / "rows.dat"
    path.write_text("".join(f"{' '.join(map(str, r.nonzero()[0]))}\n" for r in cells(90, 70, 0.42)))
    table = concepta.concepts(path, threads=3)
    assert table["support"].count(1) and table.to_arrow()["intent"].num_chunks > 1
    assert table == concepta.concepts(path, threads=1)
    streamed = pa.RecordBatchReader.from_stream(concepta.concept_batches(path))
    assert table == concepta.Table(streamed)
    command = [sys.executable, "-m", "concepta", "concepts", path, "--json", "--min-support=8"]
    lines = map(json.loads, subprocess.check_output(command).splitlines())
    printed = [{"support": line["support"], "intent": tuple(line["intent"])} for line in lines]
    assert printed == list(concepta.concepts(path, min_support=8))


def test_limits():
    with pytest.raises(concepta.TooLargeError):
        concepta.concepts(ENDLESS, limit=1000)
    with pytest.raises(concepta.TooLargeError):
        next(concepta.concept_batches(ENDLESS, limit=1000))
    assert len(concepta.concepts(ENDLESS, top=100)) == 61
    nothing = concepta.concepts(BIRDS, min_support=9)
    assert nothing.to_pandas().shape == nothing.to_polars().shape == (0, 2)
    assert pa.table(concepta.concept_batches(BIRDS, min_support=9)).shape == (0, 2)


def test_batches_come_before_the_search_ends():
    batches = concepta.concept_batches(ENDLESS, rows=500)
    assert [len(next(batches)) for _ in range(3)] == [500] * 3


def test_a_lattice_as_tables():
    lattice = concepta.build(cells(14, 7, 0.5))
    lattice.remove("3")
    rows = lattice.to_arrow(extents=True).to_pylist()
    assert rows == [
        {"id": n, "support": c.support, "intent": list(c.intent), "extent": list(c.extent)}
        for n, c in enumerate(lattice)
    ]
    intents = [set(row["intent"]) for row in rows]
    below = {(b, a) for a, b in combinations(range(len(rows)), 2) if intents[a] < intents[b]}
    covers = [(a, b) for a, b in below if not any({(a, c), (c, b)} <= below for c in range(b, a))]
    assert [(edge["lower"], edge["upper"]) for edge in lattice.edges()] == sorted(covers)
    assert pa.table(lattice) == lattice.to_arrow()
    assert list(lattice.to_pandas().id) == list(lattice.to_polars()["id"]) == [*range(len(rows))]


def test_measures_keep_the_ids():
    lattice = concepta.build(cells(14, 7, 0.5))
    table = lattice.to_table(measure="all", sort="lift", show=5)
    assert table.columns[3:] == [
        "stability_lower",
        "stability_upper",
        "delta",
        "separation",
        "lift",
    ]
    assert table["lift"] == sorted((concept.lift for concept in lattice), reverse=True)[:5]
    assert all(lattice[row["id"]].delta == row["delta"] for row in table)
    same = concepta.concepts(lattice.context, measure="all", sort="lift", show=5)
    assert same == concepta.Table(table.to_arrow().drop_columns("id"))


def test_what_pandas_gets_is_usable(tmp_path):
    table = concepta.concepts(BIRDS, extents=True)
    frame = table.to_pandas()
    assert "(swims, flies)" in str(frame)
    assert frame.explode("intent").intent.value_counts()["flies"] == 4
    assert frame[frame.intent.map(lambda intent: "<b>" in intent)].support.sum() == 1
    assert len(frame.merge(frame, on="intent")) == len(frame)
    frame.to_parquet(tmp_path / "concepts.parquet")
    assert [*map(tuple, pd.read_parquet(tmp_path / "concepts.parquet").intent)] == table["intent"]
    lengths = table.to_pandas(dtype_backend="pyarrow").extent.list.len()
    assert list(lengths) == table["support"]


def test_what_polars_gets_is_usable(tmp_path):
    twins = concepta.concepts([["a"], ["a", "b"], []], objects=["x", "x", "y"], extents=True)
    frame = twins.to_polars().filter(pl.col("intent").list.contains("a"))
    assert frame["extent"].to_list() == [["x", "x"], ["x"]]
    frame.write_parquet(tmp_path / "concepts.parquet")
    assert pl.read_parquet(tmp_path / "concepts.parquet")["intent"].to_list() == [["a"], ["a", "b"]]


def test_a_table_is_indexed_printed_and_pickled():
    table = concepta.concepts(BIRDS)
    rows = list(table)
    assert (table[-1], list(table[1:3]), list(table[::-2])) == (rows[-1], rows[1:3], rows[::-2])
    assert pickle.loads(pickle.dumps(table)) == table
    assert "{swims, flies}" in repr(table)
    assert "&lt;b&gt;" in table._repr_html_() and "<b>" not in table._repr_html_()
    with pytest.raises(IndexError):
        table[len(table)]
    with pytest.raises(KeyError, match="support, intent"):
        table["extent"]
