//! Summaries against multisets of rows, and their contexts against ones that list every object.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use concepta_core::{AttributeId, Context, Error, Lattice, Miner, ObjectId, Summary};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

type Row = BTreeSet<String>;

fn row() -> impl Strategy<Value = Vec<String>> {
    vec(
        prop::sample::select(vec!["a", "b", "ab", "", "é", "Z", "c=1"]).prop_map(String::from),
        0..5,
    )
}

fn summary(rows: &[(Vec<String>, u32)]) -> Summary {
    let mut summary = Summary::new();
    for (row, weight) in rows {
        let ids: Vec<_> = row.iter().map(|name| summary.add_attribute(name)).collect();
        summary.add(&ids, *weight).unwrap();
    }
    summary
}

fn named(context: &Context, ids: &[AttributeId]) -> Row {
    ids.iter().map(|&id| context.attribute_name(id).into()).collect()
}

fn objects(context: &Context) -> Vec<Row> {
    context.objects().map(|object| named(context, context.object_intent(object))).collect()
}

fn concepts(context: &Context, min_support: u64) -> BTreeMap<Row, u64> {
    let mut found = BTreeMap::new();
    let visit = |intent: &[AttributeId], support: u32| {
        found.insert(named(context, intent), support.into());
        ControlFlow::Continue(())
    };
    Miner::new().min_support(min_support).for_each(context, visit).unwrap();
    found
}

proptest! {
    #![proptest_config(Config {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn any_tree_of_merges_gives_the_rows_in_one_order(
        parts in vec(vec((row(), 0..4_u32), 0..6), 1..7),
        picks in vec(any::<prop::sample::Index>(), 14),
    ) {
        let (mut forest, mut picks) = (Vec::from_iter(parts.iter().map(|it| summary(it))), picks.iter());
        while forest.len() > 1 {
            let taken = forest.remove(picks.next().unwrap().index(forest.len()));
            let sent = Summary::from_bytes(&taken.to_bytes()).unwrap();
            picks.next().unwrap().get_mut(&mut forest).merge(&sent).unwrap();
        }
        let all = parts.concat();
        prop_assert_eq!(forest[0].to_bytes(), summary(&all).to_bytes());

        let copies = |(row, weight): &(Vec<String>, u32)| vec![Row::from_iter(row.clone()); *weight as usize];
        let mut expected: Vec<_> = all.iter().flat_map(copies).collect();
        expected.sort();
        let (context, names) = (forest[0].to_context(), Row::from_iter(all.into_iter().flat_map(|it| it.0)));
        prop_assert_eq!(objects(&context), expected);
        prop_assert!(context.attributes().map(|id| context.attribute_name(id)).eq(&names));
        prop_assert_eq!(&Summary::of(&context), &forest[0]);
    }

    #[test]
    fn huge_weights_give_the_defined_concepts(
        rows in vec((row(), 1..500_000_000_u32), 0..9),
        min_support in prop_oneof![Just(0), 0..2_000_000_000_u64],
    ) {
        let context = summary(&rows).to_context();
        let rows: Vec<_> = rows.into_iter().map(|(row, weight)| (Row::from_iter(row), u64::from(weight))).collect();
        let mut intents = BTreeSet::from([Row::from_iter(rows.iter().flat_map(|it| it.0.clone()))]);
        for (row, _) in &rows {
            intents.extend(intents.iter().map(|intent| intent & row).collect::<Vec<_>>());
        }
        let support = |intent: &Row| rows.iter().filter(|it| intent.is_subset(&it.0)).map(|it| it.1).sum();
        let mut expected: BTreeMap<_, u64> = intents.into_iter().map(|it| (it.clone(), support(&it))).collect();
        expected.retain(|_, support| *support >= min_support);
        prop_assert_eq!(context.object_count() as u64, support(&Row::new()));
        prop_assert_eq!(&concepts(&context, min_support), &expected);
        prop_assert_eq!(Miner::new().min_support(min_support).lattice(context).unwrap().len(), expected.len());
    }

    #[test]
    fn its_context_is_an_ordinary_one(rows in vec((row(), 1..4_u32), 1..6), at: prop::sample::Index, edit in 0..4) {
        let mut counted = summary(&rows).to_context();
        let mut listed = Context::new();
        listed.receive_attributes(&counted);
        counted.objects().for_each(|object| _ = listed.add_object("", counted.object_intent(object)));
        let object = ObjectId::new(at.index(counted.object_count()));
        for context in [&mut counted, &mut listed] {
            match (edit, context.attributes().next()) {
                (0, _) => context.remove_object(object),
                (1, _) => _ = context.add_object("new", &[]),
                (2, Some(first)) => context.remove_attribute(first),
                _ => {}
            }
        }
        let facts = |context: &Context| {
            let extents: Vec<_> = context.attributes().map(|id| context.extent(&[id])).collect();
            let names: Vec<_> = context.objects().map(|it| context.object_name(it).into_owned()).collect();
            let held = [object, ObjectId::new(99)].map(|it| context.has_object(it));
            let size = Lattice::build(context.clone()).unwrap().len();
            (objects(context), extents, names, held, context.objects_named("1"), size)
        };
        prop_assert_eq!(facts(&counted), facts(&listed));
    }

    #[test]
    fn changed_bytes_are_refused_or_are_another_summary(
        rows in vec((row(), 1..300_u32), 0..6), at: prop::sample::Index, byte in prop_oneof![0..4_u8, any::<u8>()],
    ) {
        let mut bytes = summary(&rows).to_bytes();
        prop_assert!((0..bytes.len()).all(|end| Summary::from_bytes(&bytes[..end]).is_err()));
        prop_assert!(Summary::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
        *at.get_mut(&mut bytes) = byte;
        if let Ok(read) = Summary::from_bytes(&bytes) {
            prop_assert_eq!(read.to_bytes(), bytes);
        }
    }
}

#[test]
fn objects_past_the_limit_are_refused() {
    let mut full = summary(&[(vec!["a".into()], Summary::MAX_OBJECTS)]);
    let (before, refusal) = (full.clone(), Err(Error::TooManyObjects { limit: 4_294_967_294 }));
    assert_eq!(full.add(&[], 1), refusal);
    assert_eq!(full.merge(&summary(&[(vec!["b".into()], 9)])), refusal);
    assert_eq!(full, before);
    assert_eq!(Vec::from_iter(concepts(&full.to_context(), 1).into_values()), [4_294_967_294]);
}
