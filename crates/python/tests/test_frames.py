"""A frame gives the context of the same table in a file."""

import datetime as dt
import random
import uuid
from decimal import Decimal

import concepta
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from frame_views import objects, view

pytestmark = pytest.mark.filterwarnings("ignore::concepta.ConceptaWarning")

WORDS = ["", " a ", "a", "é", "e\u0301", "NA", "fifteen letters", "sixteen letters!", "x" * 40]
NOON = dt.datetime(2024, 2, 29, 12, 30, 1)
TIMES = [NOON, NOON.replace(hour=0, minute=0, second=0), NOON.replace(year=1904)]
TYPES = [
    *((kind(), WORDS) for kind in (pa.string, pa.large_string, pa.string_view)),
    *((kind(), [b"a", b"\xff\x00"]) for kind in (pa.binary, pa.large_binary, pa.binary_view)),
    (pa.binary(2), [b"ab", b"\xff\x00"]),
    (pa.bool_(), [True, False]),
    (pa.null(), [None]),
    (pa.int8(), range(-128, 128)),
    (pa.uint16(), [0, 1]),
    (pa.int64(), [-(2**63), 2**63 - 1, 0, 256]),
    (pa.uint64(), [2**64 - 1, 3]),
    (pa.float16(), np.array([0.5, 2, "nan"], "float16")),
    (pa.float32(), [0.1, 1e-9, float("nan")]),
    (pa.float64(), [0.1, -0.0, 0.0, 1e30, float("nan"), float("inf")]),
    (pa.decimal128(9, 2), [Decimal("1.50"), Decimal("-0.05")]),
    (pa.decimal256(50, 0), [Decimal(7), Decimal(-12)]),
    *((kind(), [NOON.date(), dt.date(1960, 1, 1)]) for kind in (pa.date32, pa.date64)),
    *((pa.timestamp(u, z), TIMES) for u in ("s", "ms", "us", "ns") for z in (None, "Asia/Tokyo")),
    *((kind, [NOON.time(), dt.time(0, 0, 0, 5000)]) for kind in (pa.time32("ms"), pa.time64("us"))),
    (pa.time64("ns"), [NOON.time(), dt.time(0, 0, 0, 5)]),
    (pa.duration("ms"), [dt.timedelta(1), dt.timedelta(seconds=-2)]),
    (pa.dictionary(pa.int8(), pa.string()), WORDS),
    (pa.dictionary(pa.uint32(), pa.int64()), [5, -7]),
    (pa.list_(pa.string()), [[], ["a, b", "c"], ["c", None]]),
    (pa.large_list(pa.int32()), [[1, 2], [2]]),
    (pa.list_(pa.dictionary(pa.int8(), pa.string())), [["a"], ["b", "a"]]),
    (pa.map_(pa.string(), pa.int8()), [[("a", 1)], [("a", 2), ("b", 1)]]),
    (pa.struct({"x": pa.int8(), "y": pa.struct({"z": pa.string()})}), [{"x": 1, "y": {"z": "a"}}]),
]


def drawn(kind, values, rows, seed=0):
    return pa.array(random.Random(seed).choices([*values, None], k=rows), kind)


def filed(table, folder, **options):
    pq.write_table(table, folder / "table.parquet")
    return view(folder / "table.parquet", **options)


@pytest.mark.parametrize(("kind", "values"), TYPES, ids=[str(kind) for kind, _ in TYPES])
def test_each_type_reads_as_in_parquet(kind, values, tmp_path):
    whole = pa.table({"key": drawn(pa.string(), "pq", 90, 1), "it": drawn(kind, values, 90)})
    table = pa.concat_tables([whole.slice(3, 41), whole.slice(0, 0), whole.slice(50)])
    assert view(table) == filed(table, tmp_path)
    if kind.num_fields == 0:
        nominal = {"scale": {"it": "nominal"}}
        assert view(table, **nominal) == filed(table, tmp_path, **nominal)


def test_other_encodings_read_as_the_plain_ones():
    import pyarrow.compute as pc

    words, lists = drawn(pa.string(), "ab", 40), drawn(pa.list_(pa.int8()), [[1, 2], [3, 1]], 40)
    forms = [
        (words, pc.run_end_encode(words)),
        (words, words.dictionary_encode(null_encoding="encode")),
        *((lists, pa.array(lists.to_pylist(), kind)) for kind in LISTS),
    ]
    for plain, other in forms:
        assert view(pa.table({"it": other[5:]})) == view(pa.table({"it": plain[5:]}))


LISTS = [pa.list_view(pa.int8()), pa.large_list_view(pa.int8()), pa.list_(pa.int8(), 2)]


@pytest.fixture(scope="module")
def long_table():
    """Long enough for codes to give way to numbers and to text, and for quartiles to be sampled."""
    rng, rows = np.random.default_rng(5), 70_000
    return pa.table(
        {
            "name": pa.array(np.arange(rows).astype(str)).cast(pa.string()),
            "level": pa.array(rng.normal(50, 9, rows), mask=rng.random(rows) < 0.1),
            "count": rng.integers(-9000, 9000, rows),
            "short": rng.random(rows).astype("float32"),
            "note": [f"note {n} of some length" for n in range(rows)],
            "kind": pa.array(rng.integers(0, 700, rows).astype(str)).dictionary_encode(),
        }
    )


def test_a_long_table_reads_as_in_parquet(long_table, tmp_path):
    pq.write_table(long_table, tmp_path / "long.parquet")
    theirs, ours = (concepta.concepts(data) for data in (tmp_path / "long.parquet", long_table))
    assert len(ours) > 400
    assert ours == theirs


def test_rows_are_identified_by_content_however_they_are_split(long_table):
    table = long_table.drop_columns(["name", "note"]).slice(0, 9000)
    batches = pa.RecordBatchReader.from_batches(table.schema, table.to_batches(777))
    assert concepta.merge(table, batches, top=1).top.support == 9000
    swapped = table.take([1, 0, *range(2, 9000)])
    assert concepta.merge(table, swapped, top=1).top.support == 18_000


def test_truths_without_nulls_are_the_same_rows_as_their_words():
    rng, rows = np.random.default_rng(3), 5003
    shares = {"none": 0, "rare": 0.001, "half": 0.5, "most": 0.999, "all": 1}
    truths = pa.table({name: rng.random(rows) < share for name, share in shares.items()}).slice(3)
    words = pa.table({name: truths[name].cast(pa.string()) for name in shares})
    nominal = {"scale": dict.fromkeys(shares, "nominal")}
    assert view(truths) == view(words)
    assert view(truths, **nominal) == view(words, **nominal)
    assert concepta.merge(truths, words).top.support == 5000


def test_a_blank_last_column_leaves_the_names():
    names, coats = ["owl", "cat", "eel"], ["down", "fur", "fur"]
    padded = pa.table({"name": names, "coat": coats, "": pa.nulls(3, pa.string())})
    assert view(padded) == view(padded.drop_columns([""]))


def test_pandas_and_polars_read_as_their_csv(tmp_path):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(
        {
            "name": [f"bird {n}" for n in range(60)],
            "mass": np.where(rng.random(60) < 0.2, np.nan, rng.normal(4, 1, 60).round(2)),
            "legs": pd.array(rng.choice([2, 4, None], 60), "Int64"),
            "coat": pd.Categorical(rng.choice(["fur", "down", None], 60), ["none", "fur", "down"]),
            "home": pd.Series(rng.choice(["sea", "land", None], 60), dtype=object),
            "seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 3, 60), "D"),
        }
    )
    frame.to_csv(tmp_path / "birds.csv", index=False)
    expected = view(tmp_path / "birds.csv")
    assert {"legs=2", "coat=fur", "home=sea"} < set(expected[0])
    polars = pl.from_pandas(frame)
    arrow = frame.convert_dtypes(dtype_backend="pyarrow")
    enum = polars.cast({"home": pl.Enum(["land", "sea"]), "legs": pl.Int128})
    for data in (frame, arrow, polars, polars.lazy(), enum, polars.with_columns(nothing=None)):
        assert view(data) == expected


@pytest.mark.parametrize("order", "CF")
def test_a_frame_of_truths_is_a_cross_table(order):
    cells = np.random.default_rng(1).random((77, 5)) < 0.4
    frame = pd.DataFrame(np.array(cells, order=order), copy=False)
    assert view(frame) == view(cells)
    assert view(frame[::-2]) == view(cells[::-2])
    assert view(frame, columns=["1", "3"]) == view(cells[:, [1, 3]], attributes=[1, 3])


def test_a_first_column_of_truths_names_nothing():
    frame = pd.DataFrame({"flies": [True, False], "swims": [True, True]})
    for data in (frame, pl.from_pandas(frame)):
        assert view(data) == (["flies", "swims"], [("1", {"flies", "swims"}), ("2", {"swims"})])


FRAME = pd.DataFrame({"coat": ["fur", "down", "fur"], "legs": [4, 2, 4]})


def test_an_index_names_the_objects():
    assert objects(FRAME.set_axis(["cat", "owl", "cat"])) == ["cat", "owl", "cat"]
    assert objects(FRAME.rename_axis("row")) == ["0", "1", "2"]
    assert objects(FRAME.set_index("coat", drop=False)) == ["fur", "down", "fur"]
    assert objects(FRAME.set_index(["coat", "legs"])) == ["fur, 4", "down, 2", "fur, 4"]
    assert view(FRAME.set_index("coat"))[0] == ["legs=2", "legs=4"]


def test_an_index_that_only_counts_is_passed_over():
    filtered = FRAME.iloc[[2, 0, 1]]
    assert view(filtered) == view(filtered.reset_index(drop=True))
    assert objects(filtered.set_index(filtered.index * 9)) == ["1", "2", "3"]


def test_options_reach_the_index():
    expected = view(FRAME, object="coat")
    assert expected[1] == [("fur", {"legs=4"}), ("down", {"legs=2"})]
    assert view(FRAME.set_index("coat"), object="coat") == expected
    assert view(FRAME.set_axis(list("xyz")), object="coat") == expected
    assert "coat=fur" in view(FRAME.set_index("coat"), columns=["coat"])[0]


def test_column_names_become_text():
    assert view(FRAME.set_axis([7, ("a", "b")], axis=1))[0] == ["7=fur", "7=down", "a.b=2", "a.b=4"]
    for names in (["a", "a"], [1, "1"]):
        with pytest.raises(concepta.InputError, match="twice"):
            view(FRAME.set_axis(names, axis=1))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["a", 1, 2.5, None], ["it=a", "it=1", "it=2.5"]),
        ([True, 2.0], ["it=True", "it=2.0"]),
        ([{"b", "a"}, ("c",), "de", np.nan], ["it=a", "it=b", "it=c", "it=de"]),
        ([["a", 1], np.array([2])], ["it=a", "it=1", "it=2"]),
        ([{"x": "a"}, {"y": "b"}], ["it.x=a", "it.y=b"]),
        ([2**70, 1j], [f"it={2**70}", "it=1j"]),
        ([uuid.UUID(int=1)], [f"it={uuid.UUID(int=1)}"]),
        (pd.cut([1, 7, 99], [0, 5, 9]), ["it=(0, 5]", "it=(5, 9]"]),
        (pd.PeriodIndex(["2024Q1", None], freq="Q"), ["it=2024Q1"]),
        (pd.arrays.SparseArray([0, 0, 3]), ["it=0", "it=3"]),
    ],
)
def test_unusual_cells(cells, expected):
    column = pd.Series(cells * 2, dtype=object) if isinstance(cells, list) else cells
    assert view(pd.DataFrame({"it": column}))[0] == expected


def test_sparse_columns_read_as_dense_ones():
    dense = pd.get_dummies(FRAME.astype(str)).set_axis(["cat", "owl", "dog"])
    for kind in (pd.SparseDtype(bool), pd.SparseDtype(int, 0), pd.SparseDtype(bool, True)):
        assert view(dense.astype(kind)) == view(dense)


def test_empty_frames():
    for data in (pd.DataFrame(), pl.DataFrame(), pa.table({}), FRAME[:0], pl.DataFrame(FRAME)[:0]):
        assert list(concepta.concepts(data)) == [{"support": 0, "intent": ()}]
    assert view(FRAME[[]]) == ([], [("1", set()), ("2", set()), ("3", set())])


def test_errors_have_their_place():
    with pytest.raises(concepta.InputError, match="<frame>:2") as raised:
        view(pd.DataFrame({"km": ["1", "far"]}), scale={"km": "bins:5"})
    assert (raised.value.line, raised.value.column) == (2, "km")
    with pytest.raises(concepta.InputError, match="Python objects"):
        view(pl.DataFrame({"it": pl.Series([object()], dtype=pl.Object)}))
    with pytest.raises(concepta.InputError, match="Unicode"):
        view(pd.DataFrame({"it": pd.Series(["\ud800"], dtype=object)}))
    with pytest.raises(concepta.UsageError, match="objects="):
        view(FRAME, objects=list("abc"))


def test_a_failing_reader_is_an_error():
    def batches():
        yield pa.record_batch({"a": [1]})
        raise OSError("the disk is gone")

    reader = pa.RecordBatchReader.from_batches(pa.schema({"a": pa.int64()}), batches())
    with pytest.raises(concepta.InputError, match="the disk is gone"):
        concepta.count(reader)
