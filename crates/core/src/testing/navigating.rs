//! Navigation, representatives, queries and EA-lattices against their definitions.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::oracle::{Picture, Set, intent, rows};
use super::seeded;
use super::tables::{self, Table};
use crate::{AttributeId, ClosedSet, ConceptId, EaNode, Lattice, Miner, ObjectId};

pub fn attribute_ids(set: &Set) -> Vec<AttributeId> {
    set.iter().copied().map(AttributeId::new).collect()
}

pub fn subsets(set: &Set) -> impl Iterator<Item = Set> {
    (0..1u32 << set.len()).map(move |choice| {
        (0..)
            .zip(set)
            .filter(|(bit, _)| choice >> bit & 1 == 1)
            .map(|(_, &member)| member)
            .collect()
    })
}

fn maximal(sets: &BTreeSet<Set>) -> BTreeSet<Set> {
    sets.iter()
        .filter(|&set| !sets.iter().any(|other| set != other && set.is_subset(other)))
        .cloned()
        .collect()
}

fn minimal(sets: &BTreeSet<Set>) -> BTreeSet<Set> {
    sets.iter()
        .filter(|&set| !sets.iter().any(|other| set != other && other.is_subset(set)))
        .cloned()
        .collect()
}

impl Table {
    pub fn extent(&self, attributes: &Set) -> Set {
        (0..self.rows.len()).filter(|&object| attributes.is_subset(&self.rows[object])).collect()
    }

    pub fn common(&self, objects: &Set) -> Set {
        objects
            .iter()
            .fold((0..self.attributes).collect(), |common, &object| &common & &self.rows[object])
    }

    pub fn closure(&self, attributes: &Set) -> Set {
        self.common(&self.extent(attributes))
    }
}

fn intents(lattice: &Lattice, ids: &[ConceptId]) -> BTreeSet<Set> {
    let found: BTreeSet<_> = ids.iter().map(|&id| intent(lattice.concept(id))).collect();
    assert_eq!(found.len(), ids.len(), "no concept is given twice");
    found
}

pub fn least() -> impl Strategy<Value = u64> {
    prop_oneof![2 => Just(0), 1 => 1..4u64]
}

fn chosen(count: usize, bits: u64) -> Set {
    (0..count).filter(|index| bits >> (index % 64) & 1 == 1).take(7).collect()
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn meets_joins_filters_and_ideals_are_as_defined(table in prop_oneof![5 => tables::small(), 1 => tables::wide()], least in least()) {
        let lattice = Miner::new().min_support(least).lattice(table.context()).unwrap();
        let held: BTreeSet<_> = lattice.concepts().map(intent).collect();
        let if_held = |set: Set| held.contains(&set).then_some(set);
        for a in lattice.concepts().take(12) {
            for b in lattice.concepts() {
                let (x, y) = (intent(a), intent(b));
                prop_assert_eq!(lattice.meet(a.id(), b.id()).map(intent), if_held(table.closure(&(&x | &y))));
                prop_assert_eq!(intent(lattice.join(a.id(), b.id())), &x & &y);
                prop_assert_eq!(lattice.is_below(a.id(), b.id()), y.is_subset(&x));
            }
            let part = |is_in: fn(&Set, &Set) -> bool| held.iter().filter(|set| is_in(set, &intent(a))).cloned().collect();
            prop_assert_eq!(intents(&lattice, &lattice.filter(a.id())), part(Set::is_subset));
            prop_assert_eq!(intents(&lattice, &lattice.ideal(a.id())), part(Set::is_superset));
        }
        for (object, row) in table.rows.iter().enumerate() {
            prop_assert_eq!(lattice.object_concept(ObjectId::new(object)).map(intent), if_held(row.clone()));
            let above = held.iter().filter(|set| set.is_subset(row)).cloned().collect();
            prop_assert_eq!(intents(&lattice, &lattice.virtual_arcs(ObjectId::new(object))), maximal(&above));
        }
        for attribute in 0..table.attributes {
            let own = table.closure(&[attribute].into());
            prop_assert_eq!(lattice.attribute_concept(AttributeId::new(attribute)).map(intent), if_held(own));
        }
    }

    #[test]
    fn representatives_are_as_defined(table in tables::small(), least in least(), bits: u64) {
        let lattice = Miner::new().min_support(least).lattice(table.context()).unwrap();
        let held: BTreeSet<_> = lattice.concepts().map(intent).collect();
        let (attributes, objects) = (chosen(table.attributes, bits), chosen(table.rows.len(), bits >> 9));
        let object_ids: Vec<_> = objects.iter().copied().map(ObjectId::new).collect();
        for concept in lattice.concepts().map(Some).chain([None]) {
            let id = concept.map(|concept| concept.id());
            let lower = concept.map_or((0..table.attributes).collect(), intent);
            let meets = subsets(&attributes).map(|subset| table.closure(&subset));
            let mut meets: BTreeSet<_> = meets.filter(|meet| held.contains(meet) && *meet != lower && meet.is_subset(&lower)).collect();
            prop_assert_eq!(intents(&lattice, &lattice.air(&attribute_ids(&attributes), id)), maximal(&meets));
            meets.retain(|meet| meet.is_subset(&attributes));
            prop_assert_eq!(intents(&lattice, &lattice.eir(&attribute_ids(&attributes), id)), maximal(&meets));

            let upper = concept.map_or(table.closure(&Set::new()), intent);
            let joins = subsets(&objects).map(|subset| table.common(&subset));
            let mut joins: BTreeSet<_> = joins.filter(|join| held.contains(join) && *join != upper && upper.is_subset(join)).collect();
            prop_assert_eq!(intents(&lattice, &lattice.aer(&object_ids, id)), minimal(&joins));
            joins.retain(|join| table.extent(join).is_subset(&objects));
            prop_assert_eq!(intents(&lattice, &lattice.eer(&object_ids, id)), minimal(&joins));
        }
    }

    #[test]
    fn a_concepts_exact_representatives_are_its_covers(table in prop_oneof![tables::small(), tables::wide()]) {
        let lattice = Lattice::build(table.context()).unwrap();
        for concept in lattice.concepts() {
            let (eir, eer) = (lattice.eir(&concept.intent(), Some(concept.id())), lattice.eer(&concept.extent(), Some(concept.id())));
            prop_assert_eq!(intents(&lattice, &eir), intents(&lattice, concept.upper_covers()));
            prop_assert_eq!(intents(&lattice, &eer), intents(&lattice, concept.lower_covers()));
        }
    }

    #[test]
    fn a_context_answers_as_its_lattice_would(table in prop_oneof![tables::small(), tables::wide()], bits: u64) {
        let (context, asked) = (table.context(), chosen(table.attributes, bits & bits >> 11));
        let (whole, own) = (Picture::of_context(&context), table.closure(&asked));
        let checked = |found: Vec<ClosedSet>| -> BTreeSet<Set> {
            let sets: BTreeSet<Set> = found.iter().map(|concept| {
                let set = concept.intent.iter().map(|id| id.index()).collect();
                assert_eq!(concept.support, whole.supports[&set]);
                set
            }).collect();
            assert_eq!(sets.len(), found.len());
            sets
        };
        let ids = attribute_ids(&asked);
        prop_assert_eq!(checked(vec![context.closure(&ids)]), [own.clone()].into());
        prop_assert_eq!(checked(context.broader(&ids)), whole.edges.iter().filter(|edge| edge.0 == own).map(|edge| edge.1.clone()).collect());
        prop_assert_eq!(checked(context.narrower(&ids)), whole.edges.iter().filter(|edge| edge.1 == own).map(|edge| edge.0.clone()).collect());
        let meets = subsets(&asked).filter(|subset| !table.extent(subset).is_empty()).map(|subset| table.closure(&subset));
        prop_assert_eq!(checked(context.nearest(&ids)), maximal(&meets.collect()));
    }

    #[test]
    fn the_ea_lattice_is_that_of_the_extended_context(table in tables::small(), least in least()) {
        let lattice = Miner::new().min_support(least).lattice(table.context()).unwrap();
        let (objects, attributes) = (table.rows.len(), table.attributes);
        let mut extended = rows(lattice.context());
        extended.iter_mut().enumerate().for_each(|(object, row)| row.extend([attributes + object]));
        extended.extend((0..attributes).map(|attribute| Set::from([attribute])));
        let mut expected = Picture::defined(&extended, attributes + objects);
        for (set, support) in &mut expected.supports {
            *support = extended[..objects].iter().filter(|row| set.is_subset(row)).count() as u32;
        }

        let ea = lattice.ea();
        let with_private = |node| -> Set {
            let private = match node {
                EaNode::Atom(object) => object.index()..object.index() + 1,
                EaNode::Bottom => 0..objects,
                _ => 0..0,
            };
            ea.intent(node).iter().map(|id| id.index()).chain(private.map(|object| attributes + object)).collect()
        };
        let mut found = Picture::default();
        for (place, &node) in ea.nodes().iter().enumerate() {
            prop_assert_eq!(ea.extent(node).len(), ea.support(node) as usize);
            found.supports.insert(with_private(node), ea.support(node));
            found.edges.extend(ea.upper_covers(place).iter().map(|&cover| (with_private(node), with_private(ea.nodes()[cover as usize]))));
        }
        prop_assert_eq!((found.supports.len(), found.edges.len()), (ea.nodes().len(), ea.edge_count()));
        prop_assert_eq!(found, expected.iceberg(least as u32, None));
    }
}
