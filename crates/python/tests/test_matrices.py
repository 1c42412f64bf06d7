"""Matrices, and lists and dicts of sets."""

import os
import subprocess
import sys

import concepta
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from frame_views import objects, view
from scipy import sparse

CELLS = np.random.default_rng(3).random((1100, 9)) < 0.3


def by_definition(cells):
    rows = [{str(at) for at, cell in enumerate(row) if cell} for row in cells.tolist()]
    names = [str(at) for at in range(cells.shape[1])]
    return names, [(str(number), row) for number, row in enumerate(rows, 1)]


@pytest.mark.parametrize("kind", ["bool", "uint8", ">i4", "float32"])
def test_a_matrix_of_marks_in_any_layout(kind):
    cells = CELLS.astype(kind)
    for layout in (cells, np.asfortranarray(cells), cells[::-3, ::2], cells[:2], cells[:0]):
        assert view(layout) == by_definition(layout)
    assert view(cells[:4, :0]) == by_definition(cells[:4, :0])


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "bsr"])
def test_a_sparse_matrix_in_any_format(form):
    for kind in (sparse.coo_array, sparse.coo_matrix):
        assert view(kind(CELLS[:60] * 3).asformat(form)) == by_definition(CELLS[:60])


def test_stored_cells_are_summed_and_the_matrix_is_left_alone():
    values, columns = [1, 0, 1, 1, 1, -1], [2, 1, 0, 2, 1, 1]
    matrix = sparse.csr_array((values, columns, [0, 4, 6]), shape=(2, 3))
    assert view(matrix) == by_definition(matrix.toarray())
    assert (matrix.data.tolist(), matrix.indices.tolist()) == (values, columns)


def test_a_sparse_matrix_is_never_dense():
    side = 200_000
    matrix = sparse.coo_array(([1, 1], ([0, side - 1], [side - 1, 0])), shape=(side, side))
    assert set(concepta.concepts(matrix, min_support=1)["intent"]) == {(), ("0",), ("199999",)}


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("kind", ["float32", "float64"])
def test_degrees(form, kind):
    cells = form(np.array([[0.7, 0.2], [1, 0.9], [0, np.nan]], kind))
    table = concepta.concepts(cells, confidence=0.7, extents=True, objects=list("abc"))
    assert {row["intent"]: (row["extent"], row["degrees"]) for row in table} == {
        (): (("a", "b", "c"), [1, 1, 1]),
        ("0",): (("a", "b"), [0.7, 1]),
        ("0", "1"): (("b",), [0.9]),
    }
    with pytest.raises(concepta.InputError, match="degree"):
        view(cells * 2, confidence=0.7)


def test_other_matrices_are_tables():
    cells = np.array([[5, 1], [6, 0], [7, 1]])
    assert view(cells)[0] == ["0=5", "0=6", "0=7", "1=0", "1=1"]
    assert view(np.array([["a"], ["b"]]), attributes=["x"])[0] == ["x=a", "x=b"]
    assert view(np.ma.masked_equal(cells, 6))[1][1] == ("2", {"1=0"})
    assert view(np.array([(2, "a")] * 2, "i4,U1"))[0] == ["f0=2", "f1=a"]


def test_names():
    names = {"objects": np.array(["owl", "cod"]), "attributes": pd.Index(["flies", "swims"])}
    for cells in (np.eye(2), sparse.eye_array(2)):
        assert view(cells, **names) == (
            ["flies", "swims"],
            [("owl", {"flies"}), ("cod", {"swims"})],
        )


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        (np.eye(2), {"objects": ["a"]}, concepta.UsageError, "1 names for 2 rows"),
        (np.eye(2), {"attributes": ["a"]}, concepta.UsageError, "1 names for 2 columns"),
        (np.eye(2), {"attributes": ["a", "a"]}, concepta.InputError, "two attributes"),
        (np.eye(2), {"attributes": {"a", "b"}}, TypeError, "in an order"),
        (np.ones((2, 2, 2)), {}, concepta.InputError, "2 dimensions"),
        (sparse.eye_array(2) / 2, {}, concepta.InputError, "(?s):1: column `0`.*confidence="),
        (sparse.coo_array((1, 10**12)), {}, concepta.TooLargeError, "attributes"),
        ([["a"], "bc"], {}, TypeError, "row 2 is a string"),
        ([["a"], 3], {}, TypeError, "row 2 is a int"),
        ([[True, False]], {}, TypeError, "numpy.array"),
        ([[1, 0, 1], [0, 0, 1]], {}, TypeError, "numpy.array"),
        ([[object()]], {}, TypeError, "names no attribute"),
        ([["a"]], {"attributes": ["a"]}, concepta.UsageError, "attributes="),
        ("birds.csv", {"objects": ["a"]}, concepta.UsageError, "objects="),
        ({frozenset("a")}, {}, TypeError, "not set"),
        (7, {}, TypeError, "not int"),
    ],
)
def test_refusals(data, options, error, message):
    with pytest.raises(error, match=message):
        view(data, **options)


def test_collections_of_attributes():
    rows = [["tea", "jam", "tea"], [], ["egg", "jam"]]
    expected = (["tea", "jam", "egg"], [("1", {"tea", "jam"}), ("2", set()), ("3", {"egg", "jam"})])
    series = (pd.Series(rows), pl.Series(rows), pa.array(rows))
    for data in (rows, map(iter, rows), [np.array(row) for row in rows], *series):
        assert view(data) == expected
    assert view([["a", None, float("nan"), ""], None]) == (["a"], [("1", {"a"}), ("2", set())])
    assert objects({"ann": {"tea"}, 7: ()}) == ["ann", "7"]
    assert objects(pd.Series({"ann": {"tea"}})) == objects([{"tea"}], objects=["ann"]) == ["ann"]


def test_numbers_rise():
    assert view([[10, np.int8(9)], [2**40, -1, 9.0]])[0] == ["-1", "9", "10", str(2**40)]


def test_dicts_are_records():
    records = {"owl": {"legs": 2}, "cat": {"legs": 4, "coat": "fur"}}
    assert view(records)[1] == [("owl", {"legs=2"}), ("cat", {"legs=4", "coat=fur"})]


def test_the_order_of_a_set_does_not_count():
    code = "import concepta; print(*concepta.read([set('zyx'), frozenset('dcxba')]).attributes)"
    for seed in "12":
        env = {**os.environ, "PYTHONHASHSEED": seed}
        printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
        assert printed.split() == list("xyzabcd")


def test_rows_are_identified_by_content():
    assert concepta.merge(CELLS, sparse.csc_array(CELLS), top=1).top.support == len(CELLS)
    assert concepta.merge(CELLS, CELLS[::-1], top=1).top.support == 2 * len(CELLS)
    assert concepta.merge([{"a", "b"}], [["a", "b"]]).top.support == 1
    assert concepta.merge([{"a"}], [{"b"}]).top.support == 2
