//! Concepts chosen and ordered by their measures.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::{
    AttributeId, Bounds, Concept, ConceptId, Context, Diagram, Lattice, Measure, Measures, ObjectId,
};

/// The place of a concept that is not listed.
const ABSENT: u32 = u32::MAX;

/// Above this, a float no longer tells stabilities apart.
const ROUNDS_TO_ONE: f64 = 1.0 - 1e-12;

/// Which concepts are wanted, and in what order. The default is all, by falling support.
///
/// A bottom with no objects is perfectly stable and says nothing, so it reaches no least value,
/// and is last in any order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Criteria {
    /// The least value of some measures. Bounds pass if the lower one does.
    pub least: Vec<(Measure, f64)>,
    /// The measure whose highest values come first. Bounds go by the lower one, and stabilities
    /// that round to 1 by Δ. Other ties stay in the order of [`Lattice::listing`].
    pub order: Option<Measure>,
    /// Only so many, from the start of that order.
    pub count: Option<usize>,
    /// The measures to show with each concept.
    pub shown: Vec<Measure>,
}

/// Some of a lattice's concepts in an order, with the edges among them.
pub struct Listing<'a> {
    lattice: &'a Lattice,
    measures: Measures<'a>,
    shown: Vec<Measure>,
    concepts: Vec<ConceptId>,
    places: OnceLock<Vec<u32>>,
    passed: usize,
    undecided: usize,
}

impl Lattice {
    /// The concepts that meet the criteria. Measures are worked out on rayon's current pool.
    ///
    /// ```
    /// use concepta_core::{Context, Criteria, Lattice, Measure};
    ///
    /// let lattice = Lattice::build(Context::from_rows([("p", ["a"]), ("q", ["a"]), ("r", ["b"])]))?;
    /// let best = Criteria { order: Some(Measure::Separation), count: Some(1), ..Criteria::default() };
    /// assert!(lattice.concept(lattice.select(&best).concepts()[0]).attribute_names().eq(["a"]));
    /// # Ok::<(), concepta_core::Error>(())
    /// ```
    pub fn select(&self, criteria: &Criteria) -> Listing<'_> {
        let Criteria { least, order, count, shown } = criteria;
        let measures = self.measures();
        let has_objects = |id: ConceptId| self.nodes.support(id) > 0;
        let mut concepts = match *count {
            Some(count) if least.is_empty() && order.is_none() => self.best(count),
            _ => self.listing(),
        };
        let (mut passed, mut undecided) = (self.len(), 0);
        if !least.is_empty() {
            let verdict = |&id: &ConceptId| {
                least.iter().try_fold(true, |is_sure, &(measure, least)| {
                    let Bounds { lower, upper } = measures.of(measure, id);
                    (upper >= least && has_objects(id)).then_some(is_sure && lower >= least)
                })
            };
            let verdicts: Vec<_> = concepts.par_iter().map(verdict).collect();
            undecided = verdicts.iter().filter(|&&verdict| verdict == Some(false)).count();
            let mut verdicts = verdicts.into_iter();
            concepts.retain(|_| verdicts.next() == Some(Some(true)));
            passed = concepts.len();
        }
        if let Some(measure) = *order {
            let keyed = |&id: &ConceptId| {
                let value = if has_objects(id) { measures.of(measure, id).lower } else { -1.0 };
                let is_rounded = measure == Measure::Stability && value > ROUNDS_TO_ONE;
                (value, if is_rounded { measures.delta(id) } else { 0 }, id)
            };
            let mut keyed: Vec<_> = concepts.par_iter().map(keyed).collect();
            keyed.par_sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
            concepts = keyed.into_iter().map(|(.., id)| id).collect();
        }
        concepts.truncate(count.unwrap_or(usize::MAX));
        let (shown, places) = (shown.clone(), OnceLock::new());
        Listing { lattice: self, measures, shown, concepts, places, passed, undecided }
    }
}

impl<'a> Listing<'a> {
    /// The concepts, in order.
    pub fn concepts(&self) -> &[ConceptId] {
        &self.concepts
    }

    /// How many concepts reached the least values, whatever the count.
    pub fn passed(&self) -> usize {
        self.passed
    }

    /// How many were left out only because their bounds lie on both sides of a least value.
    pub fn undecided(&self) -> usize {
        self.undecided
    }

    /// Tells the concepts that are listed from the others, as [`Lattice::retain`] asks.
    pub fn membership(self) -> impl Fn(Concept) -> bool + use<> {
        let members = self.members();
        move |concept| members[concept.id().index()]
    }

    /// These concepts and all above them, by falling support. They are those that
    /// [`Lattice::retain`] keeps, but with the measures of the uncut lattice.
    #[must_use]
    pub fn with_ancestors(self) -> Self {
        let (mut is_kept, mut concepts) = (self.members(), self.lattice.listing());
        for &id in concepts.iter().rev() {
            if is_kept[id.index()] {
                let covers = self.lattice.concept(id).upper_covers();
                covers.iter().for_each(|cover| is_kept[cover.index()] = true);
            }
        }
        concepts.retain(|id| is_kept[id.index()]);
        Self { concepts, places: OnceLock::new(), ..self }
    }

    fn members(&self) -> Vec<bool> {
        self.places().iter().map(|&place| place != ABSENT).collect()
    }

    fn places(&self) -> &[u32] {
        self.places.get_or_init(|| {
            let mut places = vec![ABSENT; self.lattice.slots()];
            (0..).zip(&self.concepts).for_each(|(place, id)| places[id.index()] = place);
            places
        })
    }

    fn concept(&self, place: usize) -> Concept<'a> {
        self.lattice.concept(self.concepts[place])
    }

    fn covers(&self, place: usize) -> impl Iterator<Item = u32> {
        let (covers, places) = (self.concept(place).upper_covers(), self.places());
        covers.iter().map(|id| places[id.index()]).filter(|&place| place != ABSENT)
    }
}

impl Diagram for Listing<'_> {
    fn context(&self) -> &Context {
        self.lattice.context()
    }

    fn node_count(&self) -> usize {
        self.concepts.len()
    }

    fn edge_count(&self) -> usize {
        match self.concepts.len() {
            all if all == self.lattice.len() => self.lattice.edge_count(),
            some => (0..some).map(|place| self.covers(place).count()).sum(),
        }
    }

    fn support_at(&self, place: usize) -> u32 {
        self.concept(place).support()
    }

    fn intent_at(&self, place: usize, intent: &mut Vec<AttributeId>) {
        intent.clear();
        self.concept(place).attributes().for_each(|attribute| intent.push(attribute));
    }

    fn extent_at(&self, place: usize) -> Vec<ObjectId> {
        self.concept(place).extent()
    }

    fn upper_covers_at(&self, place: usize, covers: &mut Vec<u32>) {
        covers.clear();
        covers.extend(self.covers(place));
    }

    fn measures(&self) -> &[Measure] {
        &self.shown
    }

    fn values_at(&self, place: usize) -> Vec<Bounds> {
        self.shown.iter().map(|&measure| self.measures.of(measure, self.concepts[place])).collect()
    }
}
