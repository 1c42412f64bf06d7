//! Lattices computed straight from the definitions, and the comparison with them.

use std::collections::{BTreeMap, BTreeSet};

use crate::lattice::covers::Way;
use crate::{Concept, Context, Lattice};

pub type Set = BTreeSet<usize>;

/// A lattice, told by intents alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    pub supports: BTreeMap<Set, u32>,
    /// Lower and upper.
    pub edges: BTreeSet<(Set, Set)>,
}

pub fn intent(concept: Concept) -> Set {
    concept.attributes().map(|attribute| attribute.index()).collect()
}

pub fn rows(context: &Context) -> Vec<Set> {
    let row = |object| context.object_intent(object).iter().map(|id| id.index()).collect();
    context.objects().map(row).collect()
}

impl Picture {
    /// The intents are the intersections of rows, and the set of all attributes.
    pub fn defined(rows: &[Set], attributes: usize) -> Self {
        let mut intents = BTreeSet::from([(0..attributes).collect::<Set>()]);
        for row in rows.iter().collect::<BTreeSet<_>>() {
            let cuts: Vec<Set> = intents.iter().map(|intent| intent & row).collect();
            intents.extend(cuts);
        }
        let support = |intent: &Set| rows.iter().filter(|row| intent.is_subset(row)).count() as u32;
        let edges = Self::covers(&intents);
        Self {
            supports: intents.iter().map(|intent| (intent.clone(), support(intent))).collect(),
            edges,
        }
    }

    pub fn covers(intents: &BTreeSet<Set>) -> BTreeSet<(Set, Set)> {
        let mut by_size: Vec<_> = intents.iter().collect();
        by_size.sort_by_key(|intent| std::cmp::Reverse(intent.len()));
        let mut edges = BTreeSet::new();
        for (place, &lower) in by_size.iter().enumerate() {
            // Whatever lies between two intents is larger than the upper one, so it came earlier.
            let mut covers: Vec<&Set> = Vec::new();
            for &upper in by_size[place + 1..].iter().filter(|upper| upper.is_subset(lower)) {
                if !covers.iter().any(|between| upper.is_subset(between)) {
                    covers.push(upper);
                }
            }
            edges.extend(covers.into_iter().map(|upper| (lower.clone(), upper.clone())));
        }
        edges
    }

    pub fn of_context(context: &Context) -> Self {
        Self::defined(&rows(context), context.attribute_count())
    }

    /// The concepts that pass, and the edges among them.
    pub fn only(&self, passes: impl Fn(&Set, u32) -> bool) -> Self {
        let mut part = self.clone();
        part.supports.retain(|intent, &mut support| passes(intent, support));
        let held = &part.supports;
        part.edges.retain(|(lower, upper)| held.contains_key(lower) && held.contains_key(upper));
        part
    }

    /// The largest iceberg of at most `top` concepts, all with at least this support.
    pub fn iceberg(&self, min_support: u32, top: Option<u64>) -> Self {
        let size =
            |least| self.supports.values().filter(|&&support| support >= least).count() as u64;
        let least =
            (min_support..).find(|&least| top.is_none_or(|top| size(least) <= top)).unwrap();
        self.only(|_, support| support >= least)
    }

    /// What a lattice holds, after checking that it agrees with itself.
    pub fn of(lattice: &Lattice) -> Self {
        // A copy, so that looking does not change which covers the lattice keeps.
        let lattice = &lattice.clone();
        let pairs = |way| {
            let covers = move |concept: Concept| {
                let covers = lattice.covers.of(concept.id(), way).iter();
                covers
                    .map(|&cover| (intent(concept), intent(lattice.concept(cover))))
                    .collect::<Vec<_>>()
            };
            lattice.concepts().flat_map(covers).collect::<Vec<_>>()
        };
        let (up, down) = (pairs(Way::Up), pairs(Way::Down));
        let picture = Self {
            supports: lattice
                .concepts()
                .map(|concept| (intent(concept), concept.support()))
                .collect(),
            edges: up.iter().cloned().collect(),
        };
        assert_eq!(picture.supports.len(), lattice.len(), "intents are distinct");
        assert_eq!([up.len(), down.len(), picture.edges.len()], [lattice.edge_count(); 3]);
        assert_eq!(picture.edges, down.into_iter().map(|(upper, lower)| (lower, upper)).collect());
        let intents = picture.supports.keys();
        assert_eq!(
            lattice.top().map(intent).as_ref(),
            intents.clone().min_by_key(|intent| intent.len())
        );
        let full =
            intents.clone().find(|intent| intent.len() == lattice.context().attribute_count());
        assert_eq!(lattice.bottom().map(intent).as_ref(), full);
        picture
    }
}
