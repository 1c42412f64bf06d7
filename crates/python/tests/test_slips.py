"""Calls that could easily be misread give the right result, a warning or an error."""

import re
import subprocess
import sys

import concepta
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from definitions import ROOT


@pytest.mark.parametrize("count", range(1, 13))
def test_a_share_keeps_the_concepts_at_its_threshold(count):
    chain = [range(size) for size in range(1, 13)]
    assert concepta.build(chain, min_support=count / 12)[-1].support == count


def test_numbers_that_are_taken_for_names_are_pointed_out():
    frame = pd.DataFrame({"age": [23, 35, 41, 58], "smoker": [True, False, True, False]})
    with pytest.warns(concepta.ConceptaWarning, match="`age` names the objects"):
        concepta.read(frame)
    assert "age=23" in concepta.read(frame, scale={"age": "nominal"}).attributes


def test_small_frames_that_are_united_by_a_guessed_name_are_pointed_out():
    left, right = (pd.DataFrame({"region": ["coast", "hills"], "size": size}) for size in "SL")
    with pytest.warns(concepta.ConceptaWarning, match="`region` names the objects"):
        concepta.merge(left, right)


def test_a_batch_of_zeros_and_ones_does_not_pass_by_the_scales():
    lattice = concepta.build(np.array([[1, 2], [0, 1], [2, 0]]))
    with pytest.raises(concepta.ConceptaError, match="has a scale"):
        lattice.extend(np.array([[1, 0]]))
    assert lattice.top.support == 3


def test_add_knows_a_row_by_its_number():
    lattice = concepta.build([{"a"}, {"b"}])
    lattice.add(1, ["z"])
    assert lattice.top.support == 2
    assert lattice.concept(["z"]).intent == ("a", "z")


@pytest.mark.parametrize("row", [{"a": True, "b": False}, [True, False]])
def test_add_refuses_a_row_of_truths(row):
    with pytest.raises(TypeError):
        concepta.build([{"a"}]).add("new", row)


def test_a_series_is_read_by_its_values():
    tags = [["a", "b"], ["b"]]
    typed = pd.Series(tags, name="tags", dtype=pd.ArrowDtype(pa.list_(pa.string())))
    assert concepta.read(typed).attributes == concepta.read(pd.Series(tags)).attributes
    assert concepta.read(pd.Series([None, "a", "a"], name="x", dtype=object)).attributes == ("x=a",)


def test_a_decimal_comma_is_only_for_text(tmp_path):
    frame = pd.DataFrame({"text": ["1,500", "1,500", "2,250"], "typed": [1.234, 2.345, 2.345]})
    frame.to_parquet(tmp_path / "both.parquet")
    for data in frame, tmp_path / "both.parquet":
        found = concepta.read(data, decimal="comma").attributes
        assert found == ("text=1.5", "text=2.25", "typed=1.234", "typed=2.345")


def test_no_option_is_ignored_for_data_in_memory():
    assert concepta.read([{"a", "?"}, {"b"}], missing="?").attributes == ("a", "b")
    with pytest.raises(concepta.UsageError, match="for files"):
        concepta.read([{"a"}], delimiter=";")


def test_a_snapshot_takes_no_limit(tmp_path):
    concepta.stream(ROOT / "examples/baskets.dat", tmp_path / "a.concepta")
    with pytest.raises(TypeError, match="no limit="):
        concepta.History(tmp_path / "a.concepta").save(tmp_path / "b.concepta", limit=2)


def test_the_example_in_the_readme_runs():
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    assert b"swims" in subprocess.check_output([sys.executable, "-c", example])


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_frame_that_was_read_with_the_wrong_separator(tmp_path, library):
    (path := tmp_path / "hikes.csv").write_text("hike;dogs\nridge;yes\nlake;no\n")
    with pytest.warns(concepta.ConceptaWarning, match="';' in its header"):
        concepta.read(pytest.importorskip(library).read_csv(path))


def test_a_way_out_is_given_as_a_keyword():
    frame = pd.DataFrame({"kind": ["a", "b"] * 20, "it's = g": range(100, 140)})
    with pytest.warns(concepta.ConceptaWarning) as caught:
        concepta.read(frame, scale={"it's = g": "bins:3"})
    assert """scale={"it's = g": 'quantiles:3'}""" in str(caught[0].message)
