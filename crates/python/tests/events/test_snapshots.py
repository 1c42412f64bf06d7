"""A lattice of events keeps them."""

import pickle

import concepta
import pandas
import pytest

TIMED = {"time": "walked"}
MODELS = [TIMED, {**TIMED, "object": "region"}, {**TIMED, "entity": "region", "bucket": "90d"}]


def events(path):
    return concepta.History(path).events()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.filterwarnings("ignore:.* is a view of those")
def test_it_is_saved_as_the_command_saves_it(examples, printed, tmp_path, model):
    ours, theirs = tmp_path / "ours.concepta", tmp_path / "theirs.concepta"
    options = {**model, "events": "2..9", "min_support": 2}
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    printed("build", examples / "hikes.csv", *flags, "-o", theirs)
    lattice = concepta.build(examples / "hikes.csv", **options)
    for same in lattice, pickle.loads(pickle.dumps(lattice)), lattice.ea(), lattice.aoc():
        same.save(ours)
        assert events(ours) == events(theirs) and len(events(ours)) == 7
        assert concepta.build(ours) == concepta.build(theirs) == lattice


@pytest.mark.parametrize("model", MODELS)
def test_overlapping_parts_merge_exactly(examples, store, model):
    frame = pandas.read_csv(examples / "hikes.csv")
    parts = [concepta.build(frame, events=ends, **model) for ends in [(5, None), (0, 8)]]
    merged = concepta.merge(*parts)
    assert merged == concepta.build(frame, **model)
    merged.save(store)
    assert events(store)["position"] == list(range(12))


@pytest.mark.parametrize("ends", [(0, None), (40, 70), (50, 52)])
def test_it_outlasts_its_store(store, tmp_path, ends):
    with concepta.Stream(store) as shop:
        shop.extend([{n % 3, n % 7} for n in range(60)])
        shop.commit()
        shop.extend([{n % 5} for n in range(40)])
        history = shop.history
        lattice, before = history.build(events=ends), history.events(events=ends)
        shop.push({"late"})
    history.prune(events=range(101))
    for same in lattice, pickle.loads(pickle.dumps(lattice)), concepta.build(lattice):
        same.save(kept := tmp_path / "kept.concepta")
        assert events(kept) == before and concepta.build(kept) == lattice


def test_a_later_criterion_is_kept(examples, store):
    lattice = concepta.build(examples / "hikes.csv", min_support=2, **TIMED)
    lattice.compress(min_support=4)
    lattice.save(store)
    assert concepta.build(store) == concepta.build(lattice) == lattice
    assert len(events(store)) == 12


@pytest.mark.parametrize(
    "edit",
    [
        lambda it: it.add("new", ["dogs=yes"]),
        lambda it: it.remove(it.context.objects[0]),
        lambda it: it.remove_attribute("dogs=yes"),
        lambda it: it.extend([["dogs=yes"]]),
        lambda it: it.retain(it[:3]),
    ],
)
def test_no_edit_is_lost_to_the_events(examples, store, edit):
    lattice = concepta.build(examples / "hikes.csv", **TIMED)
    before = lattice.copy()
    edit(lattice)
    lattice.save(store)
    assert concepta.build(store) == concepta.build(lattice) == lattice != before
    before.save(store)
    assert len(events(store)) == 12
