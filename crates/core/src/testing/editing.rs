//! Random sequences of edits, compressions and additions against the oracle.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::Index;

use super::oracle::{Picture, Set, intent};
use super::seeded;
use super::tables::{self, Table, name};
use crate::{
    Algorithm, AttributeId, Changes, ConceptId, Context, Lattice, MinSupport, Miner, ObjectId, Size,
};

#[derive(Clone, Debug)]
enum Step {
    /// A row of the table, or of new attributes, with some cells flipped.
    Insert(Index, Vec<Index>, bool),
    Remove(Index),
    AddAttribute(u64),
    RemoveAttribute(Index),
    Flip(Index, Index),
    Compress(Size),
    Retain(u64),
    Expand(Index),
    Extend(Vec<Index>, Algorithm),
    SaveAndRestore,
}

fn size() -> impl Strategy<Value = Size> {
    let least = prop_oneof![
        2 => Just(MinSupport::Objects(0)),
        2 => (1..5u64).prop_map(MinSupport::Objects),
        1 => (1.0..60.0).prop_map(MinSupport::Percent),
    ];
    (least, prop::option::weighted(0.4, 0..25u64))
        .prop_map(|(min_support, top)| Size { min_support, top })
}

fn step(compressions: u32) -> impl Strategy<Value = Step> {
    let index = any::<Index>;
    let indexes = || prop::collection::vec(index(), 0..4);
    let algorithm =
        prop::sample::select(vec![Algorithm::Auto, Algorithm::Batch, Algorithm::AddAtom]);
    let edit = prop_oneof![
        5 => (index(), indexes(), prop::bool::weighted(0.2)).prop_map(|(a, b, c)| Step::Insert(a, b, c)),
        5 => index().prop_map(Step::Remove),
        2 => any::<u64>().prop_map(Step::AddAttribute),
        2 => index().prop_map(Step::RemoveAttribute),
        3 => (index(), index()).prop_map(|(a, b)| Step::Flip(a, b)),
        1 => (indexes(), algorithm).prop_map(|(a, b)| Step::Extend(a, b)),
    ];
    let shaping = prop_oneof![
        3 => size().prop_map(Step::Compress),
        2 => any::<u64>().prop_map(Step::Retain),
        3 => index().prop_map(Step::Expand),
        1 => Just(Step::SaveAndRestore),
    ];
    (edit, shaping, 0..10u32)
        .prop_map(move |(edit, shaping, draw)| if draw < compressions { shaping } else { edit })
}

type Names = BTreeSet<String>;

/// Each concept's intent and extent, by id.
fn snapshot(lattice: &Lattice) -> BTreeMap<ConceptId, (Names, Vec<ObjectId>)> {
    let parts = |concept: crate::Concept| {
        (concept.attribute_names().map(String::from).collect(), concept.extent())
    };
    lattice.concepts().map(|concept| (concept.id(), parts(concept))).collect()
}

fn names(context: &Context, set: &Set) -> Names {
    set.iter().map(|&index| context.attribute_name(AttributeId::new(index)).to_owned()).collect()
}

/// The report must be the difference between the two lattices.
fn check_report(before: &Lattice, after: &Lattice, changes: &Changes, by_extent: bool) {
    let (old, new) = (snapshot(before), snapshot(after));
    let sorted = |ids: &[ConceptId]| {
        let mut ids = ids.to_vec();
        ids.sort_unstable();
        ids
    };
    let only_in = |a: &BTreeMap<ConceptId, _>, b: &BTreeMap<_, _>| {
        a.keys().copied().filter(|id| !b.contains_key(id)).collect::<Vec<_>>()
    };
    assert_eq!(sorted(&changes.born), only_in(&new, &old));
    assert_eq!(sorted(&changes.gone), only_in(&old, &new));
    let differs = |id: &ConceptId| new.get(id).is_some_and(|now| *now != old[id]);
    assert_eq!(sorted(&changes.changed), old.keys().copied().filter(differs).collect::<Vec<_>>());
    for (&id, intent) in changes.gone.iter().zip(changes.gone_intents()) {
        assert_eq!(before.concept(id).intent(), intent);
    }
    // What survives keeps its id. Only the empty bottom takes in new attributes.
    for (id, (intent, extent)) in &old {
        let is_same = |(_, now): &(_, &(Names, Vec<_>))| {
            if by_extent { now.1 == *extent } else { now.0 == *intent }
        };
        let widened = extent.is_empty()
            && after.context().attribute_count() > before.context().attribute_count();
        if by_extent || !widened {
            assert_eq!(
                new.iter().find(is_same).map(|(id, _)| id),
                new.contains_key(id).then_some(id)
            );
        }
    }
}

/// Applies a step, and checks the result against the definitions.
fn check_step(lattice: &mut Lattice, table: &Table, number: usize, step: &Step) {
    let before = lattice.clone();
    let held = snapshot(&before);
    let objects: Vec<_> = before.context().objects().collect();
    let attributes: Vec<_> = before.context().attributes().collect();
    let concepts: Vec<_> = held.keys().copied().collect();
    let table_row = |index: &Index| {
        if table.rows.is_empty() { Set::new() } else { index.get(&table.rows).clone() }
    };
    let chosen = |bits: u64, place: usize| bits >> (place % 64) & 1 == 1;
    // The intents at or above which the step must hold concepts, if no size decides.
    let mut seeds: Vec<Names> = held.values().map(|(intent, _)| intent.clone()).collect();
    let mut size = before.size();

    let changes = match step {
        Step::Insert(row, flips, new) => {
            let flips = flips.iter().map(|flip| flip.index(table.attributes + 1)).collect();
            let row = (&table_row(row) ^ &flips).into_iter().map(name);
            lattice.insert("", row.chain(new.then(|| format!("new{number}")))).1
        }
        Step::Remove(object) if !objects.is_empty() => lattice.remove(*object.get(&objects)),
        Step::AddAttribute(bits) => {
            let holders: Vec<_> =
                objects.iter().copied().filter(|object| chosen(*bits, object.index())).collect();
            lattice.add_attribute(&format!("new{number}"), &holders).1
        }
        Step::RemoveAttribute(attribute) if !attributes.is_empty() => {
            lattice.remove_attribute(*attribute.get(&attributes))
        }
        Step::Flip(object, attribute) if !objects.is_empty() && !attributes.is_empty() => {
            let (object, attribute) = (*object.get(&objects), *attribute.get(&attributes));
            lattice.set_cell(
                object,
                attribute,
                !before.context().object_intent(object).contains(&attribute),
            )
        }
        Step::Compress(wanted) => {
            size = *wanted;
            Miner::new().size(size).compress(lattice).unwrap()
        }
        Step::Retain(bits) => {
            let passes = |id: ConceptId| chosen(bits & bits >> 7, id.index());
            size = Size::default();
            seeds = held
                .iter()
                .filter(|(id, _)| passes(**id))
                .map(|(_, (intent, _))| intent.clone())
                .collect();
            lattice.retain(|concept| passes(concept.id()))
        }
        Step::Expand(concept) if !concepts.is_empty() => {
            let concept = before.concept(*concept.get(&concepts));
            let edges = Picture::of_context(before.context()).edges;
            let covers = edges.iter().filter(|(_, upper)| *upper == intent(concept));
            seeds.extend(covers.map(|(lower, _)| names(before.context(), lower)));
            Miner::new().expand(lattice, concept.id()).unwrap()
        }
        Step::Extend(rows, algorithm) => {
            let more = Context::from_rows(
                rows.iter().map(|row| ("", table_row(row).into_iter().map(name))),
            );
            let (extended, changes) =
                Miner::new().algorithm(*algorithm).extend(before.clone(), &more).unwrap();
            *lattice = extended;
            changes
        }
        Step::SaveAndRestore => {
            *lattice = Lattice::restore(
                before.context().clone(),
                size,
                before.min_support(),
                before.held(),
            )
            .unwrap();
            assert_eq!(
                (Picture::of(lattice), lattice.is_shaped()),
                (Picture::of(&before), before.is_shaped())
            );
            return;
        }
        _ => return,
    };

    let by_extent = matches!(step, Step::AddAttribute(_) | Step::RemoveAttribute(_));
    check_report(&before, lattice, &changes, by_extent);
    let (context, found) = (lattice.context(), Picture::of(lattice));
    let whole = Picture::of_context(context);
    let is_shaping = matches!(step, Step::Retain(_) | Step::Expand(_));
    assert_eq!(lattice.size(), size);
    if !is_shaping && (!size.is_whole() || before.is_whole() || matches!(step, Step::Compress(_))) {
        assert_eq!(found, whole.iceberg(size.min_support.of(context.object_count()), size.top));
        assert!(!lattice.is_shaped());
    } else if by_extent {
        // The concepts whose extents survive, and all above them.
        let extent = |set: &Set| {
            context.extent(&set.iter().copied().map(AttributeId::new).collect::<Vec<_>>())
        };
        let survivors: Vec<_> = whole
            .supports
            .keys()
            .filter(|set| held.values().any(|(_, old)| *old == extent(set)))
            .collect();
        assert_eq!(found, whole.only(|set, _| survivors.iter().any(|seed| set.is_subset(seed))));
    } else {
        assert_eq!(
            found,
            whole.only(|set, _| seeds.iter().any(|seed| names(context, set).is_subset(seed)))
        );
    }
}

fn check_steps(table: &Table, algorithm: Algorithm, steps: &[Step]) {
    let mut lattice = Miner::new().algorithm(algorithm).lattice(table.context()).unwrap();
    steps
        .iter()
        .enumerate()
        .for_each(|(number, step)| check_step(&mut lattice, table, number, step));
}

fn algorithm() -> impl Strategy<Value = Algorithm> {
    prop::sample::select(vec![Algorithm::Batch, Algorithm::AddAtom])
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn edits_keep_a_whole_lattice_exact(
        table in prop_oneof![6 => tables::small(), 1 => tables::wide()],
        algorithm in algorithm(),
        steps in prop::collection::vec(step(0), 0..14),
    ) {
        check_steps(&table, algorithm, &steps);
    }

    #[test]
    fn edits_and_compressions_keep_any_lattice_exact(
        table in prop_oneof![6 => tables::small(), 1 => tables::wide()],
        algorithm in algorithm(),
        steps in prop::collection::vec(step(4), 0..16),
    ) {
        check_steps(&table, algorithm, &steps);
    }

    #[test]
    fn full_expansion_gives_the_whole_lattice(table in tables::small()) {
        let mut lattice = Miner::new().top(1).lattice(table.context()).unwrap();
        let mut pending = vec![lattice.top().unwrap().id()];
        while let Some(concept) = pending.pop() {
            pending.extend(Miner::new().expand(&mut lattice, concept).unwrap().born);
        }
        prop_assert_eq!(Picture::of(&lattice), Picture::of_context(lattice.context()));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_sliding_window_stays_exact_and_reuses_its_space(table in prop_oneof![tables::tall(), tables::sparse()]) {
        let mut lattice = Lattice::build(Context::new()).unwrap();
        let (mut window, mut largest) = (std::collections::VecDeque::new(), 0);
        for (count, row) in table.rows.iter().cycle().take(3000).enumerate() {
            window.push_back(lattice.insert("", row.iter().copied().map(name)).0);
            largest = largest.max(lattice.len());
            if window.len() > 40 {
                lattice.remove(window.pop_front().unwrap());
            }
            if count % 250 == 0 {
                prop_assert_eq!(Picture::of(&lattice), Picture::of_context(lattice.context()));
            }
        }
        prop_assert_eq!((lattice.slots(), lattice.context().object_slots()), (largest, 41));
        prop_assert!(lattice.bytes() < 400 * largest + 20_000, "{} bytes", lattice.bytes());
    }
}

/// Section 4.4 of the AddAtom chapter.
#[test]
fn the_chapters_example_creates_its_three_concepts() {
    let letters = |word: &str| word.chars().map(String::from).collect::<Vec<_>>();
    let context =
        Context::from_rows(["abcdefh", "abcdef", "cde", "ab"].map(|word| (word, letters(word))));
    let mut lattice = Lattice::build(context).unwrap();
    let (_, changes) = lattice.insert("o3", letters("abdefgh"));
    let words = |ids: &[ConceptId]| {
        let word = |&id| {
            lattice.concept(id).attribute_names().collect::<BTreeSet<_>>().into_iter().collect()
        };
        ids.iter().map(word).collect::<BTreeSet<String>>()
    };
    // Besides them come the object's own concept and, since g is new, a bottom.
    assert_eq!(
        words(&changes.born),
        ["de", "abdef", "abdefh", "abdefgh", "abcdefgh"].map(String::from).into()
    );
    assert_eq!(words(&changes.generators), ["cde", "abcdef", "abcdefh"].map(String::from).into());
    assert_eq!(words(&changes.changed), ["", "ab"].map(String::from).into());
}

#[test]
fn an_expansion_past_the_limit_changes_nothing() {
    let rows =
        (0..12).map(|missing| ("", (0..12).filter(move |&index| index != missing).map(name)));
    let mut lattice = Miner::new().top(1).lattice(Context::from_rows(rows)).unwrap();
    let (before, top) = (Picture::of(&lattice), lattice.top().unwrap().id());
    let refused = Miner::new().limit(5).expand(&mut lattice, top);
    assert_eq!(refused.unwrap_err(), crate::Error::TooManyConcepts { limit: 5 });
    assert_eq!(Picture::of(&lattice), before);
}
