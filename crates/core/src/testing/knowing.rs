//! Implications, rules, measures and the AOC-poset against their definitions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::navigating::{attribute_ids, least, subsets};
use super::oracle::{Picture, Set, intent};
use super::seeded;
use super::tables::{self, Table};
use crate::{AttributeId, Criteria, Diagram, Measure, Miner, Rule, RuleOrder, Rules};

fn set(ids: &[AttributeId]) -> Set {
    ids.iter().map(|id| id.index()).collect()
}

impl Table {
    fn support(&self, attributes: &Set) -> u32 {
        self.extent(attributes).len() as u32
    }

    /// A pseudo-intent is not closed, and contains the closure of each smaller one inside it.
    fn pseudo_intents(&self) -> Vec<Set> {
        let mut candidates: Vec<_> = subsets(&(0..self.attributes).collect()).collect();
        candidates.sort_by_key(Set::len);
        let mut found: Vec<(Set, Set)> = Vec::new();
        for candidate in candidates {
            let closure = self.closure(&candidate);
            let respects = |(premise, closure): &(Set, Set)| {
                !premise.is_subset(&candidate) || closure.is_subset(&candidate)
            };
            if closure != candidate && found.iter().all(respects) {
                found.push((candidate, closure));
            }
        }
        found.into_iter().map(|(premise, _)| premise).collect()
    }
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * b.abs().max(1.0)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_basis_has_one_implication_for_each_pseudo_intent(
        table in prop_oneof![5 => tables::small(), 1 => tables::tall()],
        least in least(),
        longest in prop_oneof![Just(usize::MAX), 0..5usize],
        threads in 1..3usize,
    ) {
        let basis = Miner::new().threads(threads).min_support(least).basis_up_to(&table.context(), longest).unwrap();
        let mut found: Vec<_> = basis.iter().map(|rule| (set(rule.premise), set(&rule.conclusion()), rule.support)).collect();
        let wanted = table.pseudo_intents().into_iter().filter(|premise| premise.len() <= longest && u64::from(table.support(premise)) >= least);
        let mut expected: Vec<_> = wanted.map(|premise| (premise.clone(), &table.closure(&premise) - &premise, table.support(&premise))).collect();
        prop_assert!(basis.iter().is_sorted_by_key(|rule| (Reverse(rule.support), rule.premise.len(), rule.premise)));
        found.sort();
        expected.sort();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn the_basis_is_sound_complete_and_irredundant(
        table in prop_oneof![3 => tables::small(), 1 => tables::wide()],
        picks in prop::collection::vec(prop::collection::vec(any::<prop::sample::Index>(), 0..4), 30),
    ) {
        let context = table.context();
        let basis = Miner::new().basis(&context).unwrap();
        for (place, rule) in basis.iter().enumerate() {
            prop_assert!(context.counterexamples(rule.premise, &rule.conclusion()).is_empty());
            if place < 12 {
                let mut others = basis.clone();
                others.retain(|other| other.premise != rule.premise);
                prop_assert_eq!(others.close(rule.premise), rule.premise);
            }
        }
        for pick in picks.iter().filter(|_| table.attributes > 0) {
            let asked: Set = pick.iter().map(|index| index.index(table.attributes)).collect();
            prop_assert_eq!(set(&basis.close(&attribute_ids(&asked))), table.closure(&asked));
            let failing = &table.extent(&asked) - &table.extent(&[0].into());
            let found = context.counterexamples(&attribute_ids(&asked), &[AttributeId::new(0)]);
            prop_assert_eq!(found.iter().map(|id| id.index()).collect::<Set>(), failing);
        }
    }

    #[test]
    fn the_rules_are_the_edges(table in prop_oneof![tables::small(), tables::wide()], least in least(), min_confidence in 0.0..0.9, aimed: bool) {
        let lattice = Miner::new().min_support(least).lattice(table.context()).unwrap();
        let aim: Set = (0..table.attributes.min(aimed.into())).collect();
        let mut expected = Picture::of(&lattice).edges;
        expected.retain(|(both, premise)| {
            let (support, given) = (table.support(both), table.support(premise));
            support > 0 && f64::from(support) / f64::from(given) >= min_confidence && aim.is_subset(&(both - premise))
        });
        for rule in lattice.rules(&Rules { min_confidence, concluding: attribute_ids(&aim), ..Rules::default() }) {
            let (premise, conclusion) = (set(&rule.premise(&lattice)), set(&rule.conclusion(&lattice)));
            let share = |set: &Set| f64::from(table.support(set)) / table.rows.len() as f64;
            let both = &premise | &conclusion;
            prop_assert!(premise.is_disjoint(&conclusion) && rule.support == table.support(&both));
            prop_assert!(close(rule.confidence(), share(&both) / share(&premise)));
            prop_assert!(close(rule.lift(), share(&both) / share(&premise) / share(&conclusion)));
            prop_assert!(close(rule.leverage(), share(&both) - share(&premise) * share(&conclusion)));
            prop_assert!(expected.remove(&(both, premise)));
        }
        prop_assert!(expected.is_empty());
        for concept in lattice.concepts().take(20) {
            let generator = set(&concept.minimal_generator());
            prop_assert_eq!(table.closure(&generator), intent(concept));
            prop_assert!(generator.iter().all(|&id| table.support(&(&generator - &[id].into())) > concept.support()));
        }
    }

    #[test]
    fn the_exact_rules_lead_from_each_minimal_generator_to_its_closure(
        table in prop_oneof![5 => tables::small(), 1 => tables::tall()],
        least in least(),
        min_lift in prop_oneof![Just(0.0), 1.0..3.0],
        [aimed, grouped] in any::<[bool; 2]>(),
    ) {
        let lattice = Miner::new().min_support(least).lattice(table.context()).unwrap();
        let aim: Set = (0..table.attributes.min(aimed.into())).collect();
        let group: Set = (1..table.attributes.min(3)).collect();
        let mut expected = Vec::new();
        for premise in subsets(&(0..table.attributes).collect()) {
            let (support, conclusion) = (table.support(&premise), &table.closure(&premise) - &premise);
            let is_minimal = premise.iter().all(|&id| table.support(&(&premise - &[id].into())) > support);
            let lift = table.rows.len() as f64 / f64::from(table.support(&conclusion));
            let is_aimed = aim.is_subset(&conclusion) && !(grouped && group.is_disjoint(&conclusion));
            if u64::from(support) >= least.max(1) && is_minimal && !conclusion.is_empty() && is_aimed && lift >= min_lift {
                expected.push((premise, conclusion, support, lift));
            }
        }
        let concluding_any = Vec::from_iter(grouped.then(|| attribute_ids(&group)));
        let edges = Rules { min_lift, concluding: attribute_ids(&aim), concluding_any, ..Rules::default() };
        let exact = Rules { min_confidence: 1.0, ..edges.clone() };
        let row = |rule: Rule| (set(&rule.premise(&lattice)), set(&rule.conclusion(&lattice)), rule.support, rule.lift());
        let mut found: Vec<_> = lattice.rules(&exact).map(row).collect();
        for rows in [&mut found, &mut expected] {
            rows.sort_by(|a, b| a.0.cmp(&b.0));
        }
        prop_assert_eq!(&found, &expected);
        let both = Rules { exact: true, ..edges.clone() };
        prop_assert_eq!(lattice.rules(&both).count(), lattice.rules(&edges).count() + found.len());

        let glimpse = lattice.glimpse_exact(&edges, 3);
        prop_assert!(glimpse.found == found.len() || glimpse.found < found.len() && !glimpse.is_all);
        prop_assert!(glimpse.rules.into_iter().all(|rule| found.contains(&row(rule))));
    }

    #[test]
    fn the_measures_are_as_defined(mut table in tables::small(), least in least()) {
        table.rows.truncate(9);
        let lattice = Miner::new().min_support(least).lattice(table.context()).unwrap();
        let measures = lattice.measures();
        for concept in lattice.concepts() {
            let (id, own) = (concept.id(), intent(concept));
            let extent = table.extent(&own);
            let (keeping, losing): (Vec<_>, Vec<_>) = subsets(&extent).partition(|subset| table.common(subset) == own);
            let stability = keeping.len() as f64 / (1 << extent.len()) as f64;
            for bounds in [measures.stability(id), measures.stability_bounds(id)] {
                prop_assert!(bounds.lower - 1e-12 <= stability && stability <= bounds.upper + 1e-12, "{stability} {bounds:?}");
            }
            prop_assert!(measures.stability(id).is_exact() || !lattice.is_whole() || lattice.len() > 12);
            prop_assert_eq!(measures.delta(id) as usize, extent.len() - losing.iter().map(Set::len).max().unwrap_or(0));

            let crosses = table.rows.iter().enumerate().flat_map(|(object, row)| row.iter().map(move |id| (object, id)));
            let touching = crosses.filter(|(object, id)| extent.contains(object) || own.contains(id)).count();
            prop_assert!(close(measures.separation(id), (extent.len() * own.len()) as f64 / touching.max(1) as f64));
            let share = |set: &Set| f64::from(table.support(set)) / table.rows.len() as f64;
            let by_chance: f64 = own.iter().map(|&id| share(&[id].into())).product();
            let lift = if extent.is_empty() { 0.0 } else { share(&own) / by_chance };
            prop_assert!(close(measures.lift(id), lift));
        }
    }

    #[test]
    fn an_iceberg_has_the_measures_of_the_whole(table in tables::any_shape(), least in 1..4u64) {
        let [whole, iceberg] = [0, least].map(|least| Miner::new().min_support(least).lattice(table.context()).unwrap());
        let (all, some) = (whole.measures(), iceberg.measures());
        for (own, same) in iceberg.listing().into_iter().zip(whole.listing()).step_by(1 + iceberg.len() / 100) {
            prop_assert_eq!((some.delta(own), some.stability_bounds(own)), (all.delta(same), all.stability_bounds(same)));
        }
    }

    #[test]
    fn the_first_rules_are_the_start_of_all(table in tables::small(), count in 0..9usize, exact: bool) {
        let (miner, all) = (Miner::new(), Rules { exact, ..Rules::default() });
        let lattice = miner.lattice(table.context()).unwrap();
        for order in [RuleOrder::Leverage, RuleOrder::Confidence, RuleOrder::Lift, RuleOrder::Support] {
            let [first, mut every] = [count, usize::MAX].map(|count| miner.ranked_rules(&lattice, &all, order, count).unwrap());
            prop_assert_eq!(every.rules.len(), lattice.rules(&all).count());
            every.rules.truncate(count);
            prop_assert_eq!(first, every);
        }
        let highlights = miner.highlights(&lattice, &all, count).unwrap().rules;
        prop_assert!(highlights.len() <= count && highlights.iter().all(|rule| rule.lift() > 1.0));
    }

    #[test]
    fn a_selection_with_its_ancestors_is_what_is_retained(
        table in tables::small(),
        [by, order] in prop::array::uniform2(prop::sample::select(&Measure::ALL[..])),
        least in 0.0..1.5,
        count in prop::option::of(0..6usize),
    ) {
        let lattice = Miner::new().lattice(table.context()).unwrap();
        let criteria = Criteria { least: vec![(by, least)], order: Some(order), count, shown: Vec::new() };
        let (listing, measures) = (lattice.select(&criteria), lattice.measures());
        let passing = lattice.concepts().filter(|concept| concept.support() > 0 && measures.of(by, concept.id()).lower >= least);
        let mut values: Vec<_> = passing.map(|concept| measures.of(order, concept.id()).lower).collect();
        prop_assert_eq!(listing.passed(), values.len());
        values.sort_by(|a, b| b.total_cmp(a));
        values.truncate(count.unwrap_or(usize::MAX));
        prop_assert!(listing.concepts().iter().map(|&id| measures.of(order, id).lower).eq(values));

        let (closed, mut retained) = (listing.with_ancestors(), lattice.clone());
        retained.retain(lattice.select(&criteria).membership());
        prop_assert_eq!((closed.concepts(), closed.edge_count()), (&retained.listing()[..], retained.edge_count()));
    }

    #[test]
    fn the_aoc_poset_orders_the_object_and_attribute_concepts(table in tables::any_shape(), least in least(), top in prop::option::weighted(0.3, 0..12u64)) {
        let columns = (0..table.attributes).map(|attribute| table.closure(&[attribute].into()));
        let intents: BTreeSet<_> = table.rows.iter().cloned().chain(columns).collect();
        let supports = intents.iter().map(|intent| (intent.clone(), table.support(intent))).collect();
        let expected = Picture { supports, edges: Picture::covers(&intents) }.iceberg(least as u32, top);

        let miner = Miner::new().min_support(least);
        let context = table.context();
        let poset = top.map_or(miner, |top| miner.top(top)).aoc_poset(&context).unwrap();
        let supports: BTreeMap<_, _> = poset.nodes().map(|node| (set(node.intent), node.support)).collect();
        let edges = poset.nodes().flat_map(|node| node.upper_covers.iter().map(move |&upper| (node, upper as usize)));
        let edges: BTreeSet<_> = edges.map(|(node, upper)| (set(node.intent), set(poset.node(upper).intent))).collect();
        prop_assert_eq!((supports.len(), edges.len()), (poset.len(), poset.edge_count()));
        prop_assert_eq!(Picture { supports, edges }, expected);
    }
}
