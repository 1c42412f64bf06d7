"""From a dataframe to its rules, and from those back to its rows."""

import pickle
import random

import concepta
import pandas as pd
import pyarrow.parquet
import pytest

BASKETS = [["bread", "butter"]] * 5 + [["milk"]] * 5


def shuffled():
    """A filtered frame in no order, with blank rows."""
    rng = random.Random(1)
    cells = {name: rng.choices(["p", "q", None], k=60) for name in "abcd"}
    return pd.DataFrame(cells).sample(45, random_state=1)


def places(frame, attributes):
    wanted = [name.split("=") for name in attributes]
    rows = enumerate(frame.to_dict("records"))
    return [place for place, row in rows if all(row[key] == value for key, value in wanted)]


def test_rules_that_always_hold():
    edges, exact = concepta.rules(BASKETS), concepta.rules(BASKETS, min_confidence=1)
    assert [*map(str, exact)] == ["bread → butter", "butter → bread"]
    assert list(concepta.rules(BASKETS, exact=True)) == [*exact, *edges]
    for text in repr(edges), edges._repr_html_():
        assert "2 more rules always hold. exact=True adds those, and min_confidence=1 " in text
        assert "bread → butter (5 objects)" in text
    assert "always" not in repr(exact)


@pytest.mark.parametrize("index", [None, "label"])
def test_rows_are_positions_in_the_frame(index):
    frame = shuffled().rename_axis(index)
    rules, lattice = concepta.rules(frame, exact=True), concepta.build(frame)
    for rule in rules[::5]:
        expected = places(frame, rule.premise + rule.conclusion)
        assert rules.rows(rule) == concepta.query(frame, rule).rows == expected
        assert len(frame.iloc[rules.rows(rule)]) == rule.support
        assert rules.rows(rule.premise) == places(frame, rule.premise)
    assert [it.rows for it in lattice] == [places(frame, it.intent) for it in lattice]
    later = concepta.read(frame, events=(10, None)).rows("a=p")
    assert later == [place for place in places(frame, ["a=p"]) if place >= 10]
    lattice.remove(lattice.top.extent[0])
    assert lattice.top.rows == list(range(1, len(frame)))


def test_objects_that_are_not_rows_have_no_positions():
    frame = shuffled().dropna()
    for ask in [
        lambda: concepta.query(frame, "b=p", object="a").rows,
        lambda: concepta.rules(frame, object="a").rows("b=p"),
        lambda: concepta.merge(frame[:5], frame[5:]).top.rows,
    ]:
        with pytest.raises(concepta.UsageError, match="not single rows"):
            ask()


def test_rules_as_a_table():
    frame = shuffled()
    rules = concepta.rules(frame)
    assert rules["share"] == [rule.support / len(frame) for rule in rules]
    assert rules["premise_support"] == [len(places(frame, rule.premise)) for rule in rules]
    assert len(rules) > 64
    assert [rules[place] for place in range(-len(rules), len(rules))] == 2 * list(rules)
    premises = ["; ".join(rule.premise) for rule in rules]
    assert list(rules.to_pandas(join="; ").premise) == premises
    assert list(rules.to_polars(join="; ")["premise"]) == premises
    assert pickle.loads(pickle.dumps(rules.table())) == rules.table()
    for result in rules, rules.table():
        with pytest.raises(AttributeError, match=r"to_pandas\(\)\.head"):
            result.head()


@pytest.mark.parametrize("find", [concepta.rules, concepta.implications])
@pytest.mark.parametrize("least", [0, 99])
def test_parquet_holds_the_rows(find, least, tmp_path):
    found = find(shuffled(), min_support=least)
    found.save(tmp_path / "a.parquet")
    read = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist()
    lists = [it._replace(premise=[*it.premise], conclusion=[*it.conclusion]) for it in found]
    assert read == [it._asdict() for it in lists]
    assert bool(read) == (least == 0)
    with pytest.raises(concepta.UsageError, match="to_excel"):
        found.save(tmp_path / "a.xlsx")


def test_a_list_says_what_cut_it_short():
    with pytest.warns(concepta.ConceptaWarning, match="show=N keeps"):
        assert "support of at least 6 of 10" in repr(concepta.rules(BASKETS, top=2))
    assert "None passes min_lift=9." in repr(concepta.rules(BASKETS, min_lift=9))
    with pytest.warns(concepta.ConceptaWarning, match="as min_confidence= does"):
        concepta.rules(pd.get_dummies(shuffled()).astype(int), confidence=0.9)


@pytest.mark.parametrize(
    ("guess", "advice"),
    [
        ({"exclude": ["a"]}, '"skip"'),
        ({"target": "a"}, "conclusion="),
        ({"objects": "a"}, "object='a'"),
        ({"min_suport": 2}, "did you mean 'min_support'"),
        ({"use_colnames": True}, "the options are min_confidence"),
    ],
)
def test_a_guessed_keyword_leads_to_the_right_one(guess, advice):
    with pytest.raises(TypeError, match=advice):
        concepta.rules(shuffled(), **guess)


def test_a_picture_names_its_size_option():
    with pytest.raises(TypeError, match="draw=N"):
        concepta.build(BASKETS).draw(top=2)


def test_a_comparison_shows_shares_and_sizes():
    text = repr(concepta.compare(BASKETS, [["milk"]] * 20))
    assert "5 (50.0%)  20 (100.0%)" in text
    assert "objects: 10 before, 20 after" in text


def test_a_joined_side_is_not_read_as_its_letters():
    rules = concepta.rules([["ab", "c"], ["ab"], ["a", "b"]], conclusion="c")
    assert rules.rows(rules.to_pandas(join="; ").iloc[0]) == [0]
