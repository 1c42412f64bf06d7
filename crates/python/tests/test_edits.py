import random
from concurrent.futures import ThreadPoolExecutor

import concepta
import definitions as oracle
import pytest


def edit(chance, lattice, table, attributes, fresh):
    """Makes one edit of both. Also says whether concepts keep their identity by intent."""
    some = {m for m in sorted(attributes) if chance.random() < 0.5}
    name, attribute = chance.choice(sorted(table)), chance.choice(sorted(attributes))
    kind = chance.randrange(7)
    if kind == 0 and len(table) > 3:
        names = chance.sample(sorted(table), chance.randint(1, 2))
        for each in names:
            del table[each]
        return lattice.remove(names), True
    if kind == 1:
        value = attribute not in table[name]
        table[name] ^= {attribute}
        return lattice.set(name, attribute, value), True
    if kind == 2 and len(attributes) < 7:
        objects = chance.sample(sorted(table), 2)
        attributes.add(fresh)
        for each in objects:
            table[each].add(fresh)
        return lattice.add_attribute(fresh, objects), False
    if kind == 3 and len(attributes) > 3:
        attributes.remove(attribute)
        for row in table.values():
            row.discard(attribute)
        return lattice.remove_attribute(attribute), False
    if kind == 4:
        table[name] |= some
        table[fresh] = {attribute}
        return lattice.extend({name: some, fresh: {attribute}}), True
    if kind == 5:
        table[name] |= some
        return lattice.add(name, some), None
    table[fresh] = some
    return lattice.add(fresh, some), True


@pytest.mark.parametrize("min_support", [0, 2])
@pytest.mark.parametrize("seed", range(6))
def test_edits_keep_the_lattice_exact_and_report_their_changes(seed, min_support):
    chance, table = random.Random(seed), oracle.random_table(seed)
    attributes = set().union(*table.values())
    lattice = concepta.build(table, min_support=min_support)
    for step in range(30):
        before, old = oracle.held(lattice), list(lattice)
        changes, by_intent = edit(chance, lattice, table, attributes, f"n{step}")
        after = oracle.concepts(table, attributes, min_support)
        assert oracle.held(lattice) == after and oracle.edges(lattice) == oracle.covers(after)
        assert set(changes.born) == set(lattice) - set(old)
        assert sum(it not in lattice for it in old) == len(changes.gone)
        if by_intent:
            assert set(map(frozenset, changes.gone)) == before.keys() - after.keys()
            changed = {it for it in before.keys() & after.keys() if before[it] != after[it]}
            assert {frozenset(it.intent) for it in changes.changed} == changed
        elif by_intent is False:
            gone = {it for it, extent in before.items() if extent not in after.values()}
            assert set(map(frozenset, changes.gone)) == gone


def test_a_removed_concept_stays_stale_when_its_place_is_reused():
    lattice = concepta.build({"duck": ["swims", "flies"]})
    duck = lattice[0]
    [swimmers] = lattice.add("carp", "swims").born
    assert lattice.remove("carp").gone == [("swims",)]
    [fliers] = lattice.add("owl", "flies").born
    assert swimmers != fliers and swimmers not in lattice and duck.extent == ("duck",)
    for use in (lambda: swimmers.intent, lambda: swimmers <= duck, swimmers.filter):
        with pytest.raises(concepta.StaleConceptError, match="an edit has removed"):
            use()


def test_a_failed_edit_changes_nothing():
    table = oracle.all_but_one(5)
    last = table.pop("g4")
    lattice = concepta.build(table, limit=20)
    before, concepts = lattice.copy(), list(lattice)
    for attempt in (lambda: lattice.add("g4", last), lambda: lattice.extend({"g4": last})):
        with pytest.raises(concepta.TooLargeError, match="more than 20"):
            attempt()
    with pytest.raises(KeyError, match="no object is named `g9`"):
        lattice.remove(["g0", "g9"])
    with pytest.raises(concepta.UsageError, match="needs a name"):
        lattice.add("g0", ["m0", ""])
    assert lattice == before and list(lattice) == concepts


def test_an_interrupted_edit_changes_nothing():
    def interrupt(progress):
        raise KeyboardInterrupt

    lattice = concepta.build({"x": ["m0"]})
    with pytest.raises(KeyboardInterrupt):
        lattice.extend(oracle.all_but_one(23), progress=interrupt)
    assert oracle.held(lattice) == {frozenset({"m0"}): {"x"}}


def test_compress_retain_and_expand():
    table = oracle.random_table(3)
    lattice, whole = concepta.build(table), oracle.concepts(table, "abcde")
    lattice.compress(min_support=3)
    assert oracle.held(lattice) == oracle.concepts(table, "abcde", 3)
    lattice.retain(lambda concept: concept.support == len(table))
    born = lattice.expand(lattice.top).born
    top = frozenset(lattice.top.intent)
    assert {frozenset(it.intent) for it in born} == {a for a, b in oracle.covers(whole) if b == top}
    lattice.compress()
    assert oracle.held(lattice) == whole and lattice.is_whole


def test_more_rows_are_scaled_as_the_first_were(tmp_path):
    (first := tmp_path / "a.csv").write_text("hike,km\nridge,3\nlake,20\n")
    (second := tmp_path / "b.csv").write_text("hike,km\nmoor,4\npeak,9\n")
    lattice = concepta.build(first, scale={"km": [5, 15]})
    lattice.extend(second)
    assert lattice.concept("km<5").extent == ("ridge", "moor")


def test_threads_can_edit_and_read_one_lattice():
    table = oracle.random_table(0, 60, "abcdefg")
    lattice = concepta.build({"all": list("abcdefg")})

    def add(name):
        lattice.add(name, table[name])
        return all(concept.support <= len(concept.extent) for concept in lattice)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(add, table))
    assert oracle.held(lattice) == oracle.concepts({**table, "all": set("abcdefg")}, "abcdefg")


def test_unnamed_rows_merge_once_but_are_always_appended():
    rows = [["tea", "jam"], ["tea"]]
    lattice = concepta.merge(rows, rows)
    assert lattice == concepta.build(rows)
    lattice.extend(rows)
    lattice.extend(rows)
    assert lattice == concepta.build(rows * 3)
