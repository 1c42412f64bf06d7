//! The live lattice after every event, against the definitions.

use std::collections::{BTreeMap, BTreeSet};

use concepta_core::{AttributeId, Concept, Context, Lattice, MinSupport, Size};
use concepta_stream::{Bounds, Event, Length, Live, Model};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

type Set = BTreeSet<String>;

#[derive(Clone, Debug)]
struct Given {
    time: i64,
    key: String,
    row: Vec<AttributeId>,
}

const ATTRIBUTES: usize = 24;

fn vocabulary() -> Context {
    Context::from_rows([("", (0..ATTRIBUTES).map(|index| format!("m{index}")))])
}

/// Times mostly rise, but some events are late. Attributes drift, so that some fall out of use.
fn events() -> impl Strategy<Value = Vec<Given>> {
    let event = (
        0..4i64,
        prop_oneof![4 => Just(0), 1 => 0..12i64],
        0..4,
        prop::collection::btree_set(0..6usize, 0..6),
    );
    (prop::collection::vec(event, 0..36), 0..3usize).prop_map(|(events, drift)| {
        let mut clock = -9;
        let given =
            |(place, (step, delay, key, row)): (usize, (i64, i64, i32, BTreeSet<usize>))| {
                clock += step;
                let row = row
                    .into_iter()
                    .map(|index| AttributeId::new(index + place * drift / 4))
                    .collect();
                Given { time: clock - delay, key: format!("k{key}"), row }
            };
        events.into_iter().enumerate().map(given).collect()
    })
}

fn bounds() -> impl Strategy<Value = Bounds> {
    let length = |most: i64| {
        prop_oneof![(1..most as u64).prop_map(Length::Events), (1..most).prop_map(Length::Time)]
    };
    let least = prop_oneof![
        3 => Just(MinSupport::Objects(0)),
        2 => (1..4u64).prop_map(MinSupport::Objects),
        1 => prop::sample::select(vec![12.5, 25.0, 50.0]).prop_map(MinSupport::Percent),
    ];
    let parts = (
        prop::option::weighted(0.9, length(20)),
        least,
        prop::option::of(0..20u64),
        prop::option::of(length(6)),
    );
    parts.prop_map(|(window, min_support, top, half_life)| Bounds {
        window,
        size: Size { min_support, top },
        half_life,
    })
}

fn model() -> impl Strategy<Value = Model> {
    prop_oneof![2 => Just(Model::Rows), 1 => Just(Model::Pairs), 1 => (1..6i64).prop_map(|bucket| Model::Temporal { bucket })]
}

/// The live lattice's intents and supports after these events.
fn defined(events: &[Given], model: Model, bounds: Bounds) -> BTreeMap<Set, u32> {
    let stamp = |unit: Length, place: usize| {
        if let Length::Time(_) = unit { events[place].time } else { place as i64 }
    };
    let age = |unit, place| {
        (0..events.len()).map(|other| stamp(unit, other)).max().unwrap() - stamp(unit, place)
    };
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for place in (0..events.len())
        .filter(|&place| bounds.window.is_none_or(|window| age(window, place) < window.amount()))
    {
        let name = match model {
            Model::Rows => ("", place as i64),
            Model::Pairs => (&events[place].key[..], 0),
            Model::Temporal { bucket } => {
                (&events[place].key[..], events[place].time.div_euclid(bucket))
            }
        };
        groups.entry(name).or_default().push(place);
    }
    let row = |group: &Vec<usize>| -> Set {
        let latest = group.iter().max_by_key(|&&place| (events[place].time, place));
        let counted = group.iter().filter(|&place| model == Model::Pairs || Some(place) == latest);
        counted.flat_map(|&place| &events[place].row).map(|id| format!("m{}", id.index())).collect()
    };
    let objects: Vec<_> = groups.values().map(|group| (row(group), group)).collect();
    let mut intents =
        BTreeSet::from([objects.iter().flat_map(|(row, _)| row.clone()).collect::<Set>()]);
    for (row, _) in &objects {
        intents.extend(intents.iter().map(|intent| intent & row).collect::<Vec<_>>());
    }

    // A score to the power of the half-life is a whole number over a power of two.
    let power = bounds.half_life.map_or(1, Length::amount) as i32;
    let scored = |intent: Set| {
        let extent: Vec<_> = objects.iter().filter(|(row, _)| intent.is_subset(row)).collect();
        let ages = extent
            .iter()
            .flat_map(|(_, group)| group.iter())
            .map(|&place| bounds.half_life.map_or(0, |unit| age(unit, place)));
        let score = (extent.len() as f64).powi(power) * 0.5f64.powi(ages.min().unwrap_or(0) as i32);
        (intent, extent.len() as u32, score)
    };
    let concepts: Vec<_> = intents.into_iter().map(scored).collect();
    let least = match bounds.size.min_support {
        MinSupport::Objects(count) => count as f64,
        MinSupport::Percent(percent) => percent / 100.0 * objects.len() as f64,
    };
    let fits = |score| {
        bounds.size.top.is_none_or(|top| {
            concepts.iter().filter(|other| other.2 >= score).count() as u64 <= top
        })
    };
    let passing =
        concepts.iter().filter(|concept| concept.2 >= least.powi(power) && fits(concept.2));
    passing.map(|(intent, support, _)| (intent.clone(), *support)).collect()
}

fn names(concept: Concept) -> Set {
    concept.attribute_names().map(String::from).collect()
}

fn cover_pairs(concepts: &BTreeMap<Set, u32>) -> usize {
    let is_below = |lower: &Set, upper: &Set| lower != upper && upper.is_subset(lower);
    let pairs = concepts.keys().flat_map(|lower| concepts.keys().map(move |upper| (lower, upper)));
    pairs
        .filter(|(lower, upper)| {
            is_below(lower, upper)
                && !concepts
                    .keys()
                    .any(|between| is_below(lower, between) && is_below(between, upper))
        })
        .count()
}

fn contents(lattice: &Lattice) -> BTreeMap<Set, u32> {
    lattice.concepts().map(|concept| (names(concept), concept.support())).collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_live_lattice_is_exact_after_every_event(events in events(), model in model(), bounds in bounds(), quiet in 0..8usize) {
        let (vocabulary, mut live) = (vocabulary(), Live::new(model, bounds));
        // What a reader of the changes believes. The concept with no objects is `None`.
        let as_told = |concepts: BTreeMap<Set, u32>| -> BTreeSet<_> {
            concepts.into_iter().map(|(intent, support)| (support > 0).then_some(intent)).collect()
        };
        let mut told = as_told(defined(&events[..quiet.min(events.len())], model, bounds));
        for (place, Given { time, key, row }) in events.iter().enumerate() {
            let event = Event { position: place as u64, time: Some(*time), key, attributes: row, partial: &[] };
            let expected = defined(&events[..=place], model, bounds);
            if place < quiet {
                live.push(event);
            } else {
                let mut mentioned = BTreeSet::new();
                live.track(&vocabulary, event, |change| {
                    let name = |&id: &AttributeId| change.context.attribute_name(id).to_owned();
                    let intent = change.intent.map(|intent| intent.iter().map(name).collect::<Set>());
                    assert!(mentioned.insert(intent.clone()), "{intent:?} is told twice");
                    assert!(if change.is_born { told.insert(intent) } else { told.remove(&intent) });
                }).unwrap();
                prop_assert_eq!(&told, &as_told(expected.clone()));

                let tracked: Vec<_> = live.tracked(&vocabulary).unwrap().collect();
                let mut with_objects = expected.clone();
                with_objects.retain(|_, support| *support > 0);
                prop_assert_eq!(tracked.iter().map(|concept| concept.upper_covers().len()).sum::<usize>(), cover_pairs(&with_objects));
                prop_assert_eq!(tracked.iter().map(|&concept| (names(concept), concept.support())).collect::<BTreeMap<_, _>>(), with_objects);
            }
            let lattice = live.lattice(&vocabulary, |key, bucket| format!("{key}@{bucket}")).unwrap().lattice;
            prop_assert_eq!(lattice.edge_count(), cover_pairs(&expected));
            prop_assert_eq!(contents(&lattice), expected);
        }
    }
}
