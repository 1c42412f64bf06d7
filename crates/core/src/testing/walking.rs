//! Walking a lattice that is not built, against the definitions and against a built one.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::navigating::{attribute_ids, least};
use super::oracle::{Picture, Set};
use super::{seeded, tables};
use crate::{
    ClosedSet, Context, Diagram, Excerpt, Lattice, Measure, Miner, ObjectId, Surroundings,
};

fn closed((intent, &support): (&Set, &u32)) -> ClosedSet {
    ClosedSet { intent: attribute_ids(intent), support }
}

fn set(concept: &ClosedSet) -> Set {
    concept.intent.iter().map(|id| id.index()).collect()
}

/// Some have lost an object, whose slot stays in the index of extents.
fn contexts() -> impl Strategy<Value = Context> {
    let table = prop_oneof![6 => tables::small(), 1 => tables::wide(), 1 => tables::tall()];
    (table, any::<bool>()).prop_map(|(table, loses)| {
        let mut context = table.context();
        if loses && !table.rows.is_empty() {
            context.remove_object(ObjectId::new(0));
        }
        context
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn concepts_and_lower_covers_are_as_defined(context in contexts(), bits: u64) {
        let whole = Picture::of_context(&context);
        let some: Vec<_> = context.attributes().filter(|id| bits >> (id.index() % 32 * 2) & 3 == 0).collect();
        prop_assert_eq!(context.concept(&some), context.closure(&some));
        for concept in whole.supports.iter().map(closed).take(60) {
            prop_assert_eq!(&context.concept(&concept.intent), &concept);
            let found: Vec<_> = context.lower_covers(&concept).collect();
            let defined = whole.edges.iter().filter(|(_, upper)| *upper == set(&concept));
            let defined: BTreeSet<_> = defined.map(|(lower, _)| lower.clone()).collect();
            prop_assert_eq!(found.iter().map(set).collect::<BTreeSet<_>>(), defined);
            prop_assert_eq!(context.lower_cover_count(&concept), found.len());
            prop_assert_eq!(found, context.narrower(&concept.intent));
        }
    }

    #[test]
    fn an_excerpt_has_the_order_among_its_concepts(context in contexts(), bits: [u64; 2]) {
        let whole = Picture::of_context(&context);
        let chosen = (0..64).zip(&whole.supports).filter(|(at, _)| (bits[0] | bits[1]) >> at & 1 == 1);
        let chosen: Vec<_> = chosen.map(|(_, concept)| closed(concept)).collect();
        let excerpt = Excerpt::new(&context, [&chosen[..], &chosen].concat());
        let shown: Vec<_> = excerpt.concepts().iter().map(set).collect();
        prop_assert_eq!(shown.len(), chosen.len());
        let (mut edges, mut uppers) = (BTreeSet::new(), Vec::new());
        for (place, intent) in shown.iter().enumerate() {
            excerpt.upper_covers_at(place, &mut uppers);
            for &upper in &uppers {
                let edge = (intent.clone(), shown[upper as usize].clone());
                prop_assert_eq!(excerpt.is_cover(place, upper as usize), whole.edges.contains(&edge));
                edges.insert(edge);
            }
            let below: Vec<_> = whole.edges.iter().filter(|it| it.1 == *intent).map(|it| shown.contains(&it.0)).collect();
            let above: Vec<_> = whole.edges.iter().filter(|it| it.0 == *intent).map(|it| shown.contains(&it.1)).collect();
            let count = |all: &[bool]| all.iter().filter(|&&is_shown| is_shown).count();
            prop_assert_eq!(excerpt.surroundings(place), Surroundings {
                below: count(&below),
                above: count(&above),
                has_more_below: below.contains(&false),
                has_more_above: above.contains(&false),
            });
            prop_assert_eq!(excerpt.lowest_within(&attribute_ids(intent)), Some(place));
        }
        prop_assert_eq!(excerpt.edge_count(), edges.len());
        prop_assert_eq!(edges, Picture::covers(&shown.into_iter().collect()));
    }

    #[test]
    fn the_leading_concepts_have_the_greatest_supports(context in contexts(), count in 1..20usize, least in least()) {
        let whole = Picture::of_context(&context);
        let mut listed: Vec<_> = whole.supports.iter().map(closed).filter(|it| u64::from(it.support) >= least).collect();
        listed.sort_by_key(|concept| std::cmp::Reverse(concept.support));
        listed.truncate(count);
        prop_assert_eq!(Miner::new().min_support(least).leading(&context, count).unwrap(), listed);
    }

    #[test]
    fn measures_generators_and_rules_need_no_lattice(context in contexts()) {
        let lattice = Lattice::build(context.clone()).unwrap();
        let measures = lattice.measures();
        for held in lattice.concepts().take(60) {
            let concept = context.concept(&held.intent());
            prop_assert_eq!(context.minimal_generator(&concept), held.minimal_generator());
            prop_assert_eq!(context.measure(Measure::Stability, &concept), measures.stability_bounds(held.id()));
            for measure in [Measure::Delta, Measure::Separation, Measure::Lift] {
                prop_assert_eq!(context.measure(measure, &concept), measures.of(measure, held.id()));
            }
        }
        for rule in lattice.rules(&Default::default()).take(60) {
            let found = context.association(&rule.premise(&lattice), &rule.conclusion(&lattice)).unwrap();
            prop_assert_eq!((found.support, found.confidence, found.lift), (rule.support, rule.confidence(), rule.lift()));
        }
    }
}
