import copy
import pickle
from collections.abc import Sequence

import concepta
import definitions as oracle
import pytest

SEEDS = range(8)


def case(seed, **options):
    table = oracle.random_table(seed)
    attributes = sorted(set().union(*table.values()))
    return table, attributes, concepta.build(table, **options)


@pytest.mark.parametrize("algorithm", ["auto", "batch", "addatom"])
@pytest.mark.parametrize("min_support", [0, 2])
def test_concepts_and_covers_are_those_of_the_definitions(algorithm, min_support):
    for seed in SEEDS:
        table, attributes, lattice = case(seed, algorithm=algorithm, min_support=min_support)
        expected = oracle.concepts(table, attributes, min_support)
        assert oracle.held(lattice) == expected
        assert len(lattice) == concepta.count(table, min_support=min_support) == len(expected)
        assert oracle.edges(lattice) == oracle.covers(expected)
        assert lattice.edge_count == len(oracle.covers(expected))
        assert all(a in b.lower_covers for a in lattice for b in a.upper_covers)


@pytest.mark.parametrize("seed", SEEDS)
def test_order_meet_and_join(seed):
    table, attributes, lattice = case(seed)
    for a in lattice:
        assert a.filter() == [b for b in lattice if set(b.extent) >= set(a.extent)]
        assert a.ideal() == [b for b in lattice if set(b.extent) <= set(a.extent)]
        assert oracle.extent(table, a.minimal_generator) == set(a.extent)
        for b in lattice:
            x, y = set(a.extent), set(b.extent)
            assert (a <= b, a < b, a >= b, a > b) == (x <= y, x < y, x >= y, x > y)
            assert set((a & b).extent) == x & y
            assert set((a | b).intent) == set(a.intent) & set(b.intent)
    for some in oracle.subsets(attributes):
        assert set(lattice.concept(some).extent) == oracle.extent(table, some)
    assert all(set(lattice.object_concept(g).intent) == row for g, row in table.items())
    assert all(lattice.attribute_concept(m) == lattice.find(m) for m in attributes)
    assert (lattice.top, lattice.bottom) == (lattice[0], lattice[-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_exact_representatives_of_a_concept_are_its_covers(seed):
    lattice = case(seed)[2]
    for it in lattice:
        assert lattice.intent_representatives(it.intent, exact=True, above=it) == it.upper_covers
        assert lattice.extent_representatives(it.extent, exact=True, below=it) == it.lower_covers


@pytest.mark.parametrize("seed", SEEDS)
def test_measures(seed):
    table, attributes, lattice = case(seed)
    for it in lattice:
        parts = oracle.subsets(it.extent)
        same = [part for part in parts if oracle.intent(table, attributes, part) == set(it.intent)]
        assert it.stability == pytest.approx((len(same) / len(parts),) * 2)
        assert it.delta == it.support - max((len(p) for p in parts if p not in same), default=0)
    stable = lattice.select(min_delta=1, sort="lift")
    assert set(stable) == {it for it in lattice if it.delta >= 1 and it.support}
    assert [it.lift for it in stable] == sorted((it.lift for it in stable), reverse=True)
    assert lattice.select(min_delta=1, sort="lift", show=2) == stable[:2]


@pytest.mark.parametrize("seed", SEEDS)
def test_aoc_poset_and_ea_lattice(seed):
    table, attributes, lattice = case(seed)
    own = {frozenset(row) for row in table.values()}
    own |= {oracle.intent(table, attributes, oracle.extent(table, m)) for m in attributes}
    for poset in (lattice.aoc(), concepta.aoc(table)):
        assert oracle.held(poset) == {it: oracle.extent(table, it) for it in own}
        assert oracle.edges(poset) == oracle.covers(own)
    ea = lattice.ea()
    assert sorted(atom.extent for atom in ea[-1].upper_covers) == [(g,) for g in sorted(table)]
    # The atom of an object without attributes also lies just under the top.
    coatoms = [node.intent for node in ea[0].lower_covers if node.intent]
    assert sorted(coatoms) == [(m,) for m in attributes]


def test_it_is_a_sequence():
    lattice = concepta.build(oracle.all_but_one(11))
    items = list(lattice)
    assert isinstance(lattice, Sequence) and len(set(items)) == 2048
    for index in (
        0,
        -1,
        1500,
        slice(None, None, -3),
        slice(5, 1900, 7),
        slice(9, 2),
        slice(-4, None),
    ):
        assert lattice[index] == items[index]
    assert [lattice.index(it) for it in items] == list(range(2048))
    stranger = lattice.copy()[0]
    assert items[7] in lattice and stranger not in lattice and "m1" not in lattice
    with pytest.raises(IndexError):
        lattice[2048]
    with pytest.raises(ValueError, match="not in the lattice"):
        lattice.index(items[3], 4)
    with pytest.raises(concepta.UsageError, match="another lattice"):
        lattice.meet(items[0], stranger)


def test_a_compressed_lattice_says_what_it_lacks():
    lattice = concepta.build({"duck": ["swims", "flies"], "carp": ["swims"]}, min_support=2)
    assert (lattice.find("flies"), lattice.bottom, lattice.is_whole) == (None, None, False)
    assert lattice.virtual_arcs("duck") == [lattice.top]
    with pytest.raises(concepta.UsageError, match="concept of 1 object"):
        lattice.concept("flies")
    empty = concepta.build(lattice, min_support=3)
    assert (list(empty), empty.top) == ([], None)
    assert "<svg" in empty._repr_svg_() and "0 concepts" in str(empty)


def test_context_derives_as_defined():
    table, attributes, lattice = case(1)
    context = concepta.read(table)
    assert context == lattice.context and context.objects == tuple(table)
    for some in oracle.subsets(attributes):
        objects = oracle.extent(table, some)
        assert set(context.extent(some)) == objects and context.support(some) == len(objects)
        assert context.closure(some) == context.intent(objects)
        assert set(context.closure(some)) == oracle.intent(table, attributes, objects)
    twice = concepta.read({"x": ["a", "b"], "y": ["a", "b"], "z": ["c"], "none": []})
    assert (twice.clarify().shape, twice.reduce().shape) == ((3, 2), (2, 2))


def test_degrees(tmp_path):
    (path := tmp_path / "days.csv").write_text(",mild,dry\nmon,0.6,0.9\ntue,1,0.7\nwed,0.2,1\n")
    concept = concepta.build(path, confidence=0.5).concept(["mild", "dry"])
    assert dict(zip(concept.extent, concept.degrees, strict=True)) == {"mon": 0.6, "tue": 0.7}


@pytest.mark.parametrize("seed", SEEDS)
def test_merge_is_the_lattice_of_the_union(seed):
    left, right = oracle.random_table(seed, 4, "abc"), oracle.random_table(seed + 99, 6, "cde")
    union = {name: left.get(name, set()) | row for name, row in right.items()}
    merged = concepta.merge(concepta.build(left, top=1), right)
    assert oracle.held(merged) == oracle.concepts(union, set().union(*union.values()))
    assert merged == concepta.merge(concepta.read(right), left) == concepta.merge(merged, merged)


def test_a_number_is_a_name():
    lattice = concepta.build([[7, 8], [8]])
    assert lattice.concept(7) == lattice.concept(["7"]) == lattice.object_concept(1) == lattice[1]


def test_equality():
    lattice = concepta.build({"x": ["a"], "y": ["b"]})
    assert lattice == concepta.build({"y": ["b"], "x": ["a"]})
    assert lattice != concepta.build({"x": ["b"], "y": ["a"]})
    assert lattice != concepta.build(lattice, min_support=1)
    other = lattice.copy()
    lattice.retain([lattice.find("a")])
    other.retain([other.find("b")])
    assert lattice != other


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_clone_keeps_criterion_scales_and_identities(clone):
    iceberg = concepta.build(oracle.EXAMPLES / "hikes.csv", top=9)
    twin = clone(iceberg)
    assert twin == iceberg and twin.context.scales == iceberg.context.scales != ""
    assert (
        clone(iceberg.context) == iceberg.context and clone(iceberg[3]).intent == iceberg[3].intent
    )
    twin.add("new", ["x"])
    assert len(twin) <= 9 and "new" not in iceberg.context.objects
    iceberg.expand(iceberg[-1])
    assert oracle.held(clone(iceberg)) == oracle.held(iceberg)
    baskets = concepta.build(oracle.EXAMPLES / "baskets.dat")
    assert concepta.merge(clone(baskets), baskets) == baskets


def test_reprs_and_pictures():
    lattice = concepta.build({"duck": ["swims", "<b>"], "carp": ["swims"]})
    assert repr(lattice) == "<Lattice of 2 concepts and 1 edge: 2 objects, 2 attributes>"
    assert repr(lattice[0]) == "<Concept {'swims'} of 2 objects>"
    assert "duck, carp" in str(lattice)
    assert "&lt;b&gt;" in lattice._repr_svg_()
    assert "duck" not in lattice.draw(labels="none", legend=False).svg
    assert "4,096" in concepta.build(oracle.all_but_one(12)).draw(draw=13).notes[0]


def test_posets_and_pictures_pickle(tmp_path):
    lattice = concepta.build(oracle.EXAMPLES / "instruments.cxt", min_support=2)
    for poset in lattice.ea(), lattice.aoc():
        nodes, copied = (
            [(it.intent, it.extent, [cover.place for cover in it.upper_covers]) for it in each]
            for each in (poset, pickle.loads(pickle.dumps(poset)))
        )
        assert nodes == copied
    picture = lattice.draw(labels="none")
    twin = pickle.loads(pickle.dumps(picture))
    twin.save(page := tmp_path / "page.html")
    assert twin.svg == picture.svg and "accordion" in page.read_text()
