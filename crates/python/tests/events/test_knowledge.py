import itertools
import random

import concepta
import pandas
import pytest


def test_the_basis_is_the_commands(examples, printed, plain):
    path = examples / "instruments.cxt"
    assert plain(concepta.implications(path)) == printed("implications", path)["implications"]
    part = concepta.implications(path, min_support=1, max_premise=1)
    expected = printed("implications", path, "--min-support=1", "--max-premise=1")
    assert plain(part) == expected["implications"]


def test_a_published_basis_has_its_size(published):
    assert len(concepta.implications(published("bench/car.dat"))) == 578


@pytest.mark.parametrize("seed", range(3))
def test_closures_and_verdicts_follow_the_definitions(seed):
    rng = random.Random(seed)
    rows = {f"o{n}": {name for name in "abcde" if rng.random() < 0.5} for n in range(9)}
    names, basis = sorted(set().union(*rows.values())), concepta.implications(rows)
    for premise in itertools.combinations(names, 2):
        extent = [name for name, row in rows.items() if row >= set(premise)]
        assert set(basis.closure(premise)) == set(names).intersection(*map(rows.get, extent))
        failing = tuple(name for name in extent if names[0] not in rows[name])
        verdict = basis.check(premise, names[0])
        assert (verdict.counterexamples, bool(verdict)) == (failing, not failing)
        assert verdict.support == len(extent) - len(failing)
        assert verdict == concepta.check_implication(rows, premise, names[0])


def test_a_basis_is_a_sequence_and_a_table(examples):
    basis = concepta.implications(examples / "instruments.cxt")
    rows = list(basis)
    assert str(rows[0]) == "plucked → strings"
    for key in [0, -1, slice(2, 5), slice(None, None, -3), slice(5, 2), slice(3, 999)]:
        assert basis[key] == rows[key]
    with pytest.raises(IndexError):
        basis[len(rows)]
    assert list(basis.to_pandas().itertuples(index=False)) == rows
    assert basis.to_polars().shape == basis.to_arrow().shape == (len(rows), 3)
    assert f"the first 10 of {len(rows)} rows" in repr(basis)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, []),
        ({"min_confidence": 0.6, "sort": "lift"}, ["--min-confidence=0.6", "--sort=lift"]),
        ({"conclusion": "blown", "generators": True}, ["--then=blown", "--generators"]),
        ({"min_lift": 1.5, "show": 3, "top": 12}, ["--min-lift=1.5", "--show=3", "--top=12"]),
    ],
)
def test_rules_are_the_commands(examples, printed, plain, options, words):
    path = examples / "instruments.cxt"
    found = plain(concepta.rules(path, **options))
    assert found
    assert found == printed("rules", path, *words)["rules"]


def test_the_first_highlight_of_the_titanic(published):
    rules = concepta.rules(pandas.read_csv(published("tables/titanic.csv")), highlights=True)
    assert (len(rules), rules.passed) == (10, 241)
    assert rules[0][:4] == (("sex=female",), ("survived=yes",), 344, 344 / 470)


@pytest.mark.parametrize("kind", ["rules", "implications"])
def test_files_are_the_commands(examples, printed, tmp_path, kind):
    path = examples / "instruments.cxt"
    found = getattr(concepta, kind)(path)
    for extension in ["csv", "tex"]:
        ours, theirs = tmp_path / f"a.{extension}", tmp_path / f"b.{extension}"
        found.save(ours)
        printed(kind, path, "-o", theirs)
        assert ours.read_bytes() == theirs.read_bytes()
    with pytest.raises(concepta.UsageError, match="extension"):
        found.save(tmp_path / "a.svg")


def test_a_lattice_answers_as_it_is_after_an_edit():
    rows = {"duck": {"swims", "flies"}, "carp": {"swims"}}
    lattice = concepta.build(rows)
    assert lattice.implications().check("flies", "swims")
    lattice.add("owl", ["flies"])
    assert lattice.implications().check("flies", "swims").counterexamples == ("owl",)
    expected = concepta.rules({**rows, "owl": {"flies"}}, min_confidence=0.6)
    assert list(lattice.rules(min_confidence=0.6)) == list(expected) != []


def test_a_query_of_a_table_is_the_commands(examples, printed, plain):
    path = examples / "instruments.cxt"
    for options, words in [
        ({"has": "keyboard"}, ["--has=keyboard"]),
        ({"like": ["harp", "piano"]}, ["--like=harp", "--like=piano"]),
        ({"has": ["bowed", "reed"]}, ["--has=bowed", "--has=reed"]),
    ]:
        answer, expected = concepta.query(path, **options), printed("query", path, *words)
        assert list(answer.extent) == expected.pop("examples")
        assert {key: plain(getattr(answer, key)) for key in expected} == expected
    assert repr(answer).startswith("Has:      bowed, reed\nSupport:  0 of 15 objects")


def test_mistakes_have_their_classes(examples):
    path = examples / "instruments.cxt"
    with pytest.raises(concepta.UnknownNameError, match="did you mean `keyboard`"):
        concepta.rules(path, conclusion="keybord")
    with pytest.raises(concepta.UsageError, match="min_confidence="):
        concepta.rules(path, min_confidence=80)
    with pytest.raises(concepta.UsageError, match="per= is for events"):
        concepta.query(path, per="month")
    for search in [concepta.rules, concepta.implications]:
        with pytest.raises(concepta.TooLargeError, match="min_support="):
            search(path, limit=3)
