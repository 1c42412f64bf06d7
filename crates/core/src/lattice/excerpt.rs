//! Any few concepts of a context, in order, with no lattice built.

use crate::context::in_listing_order;
use crate::job::Job;
use crate::sorted::includes;
use crate::{AttributeId, ClosedSet, Context, Diagram, Miner, ObjectId, Result};

/// Some concepts of a context, by falling support and then by intent, with the edges of the order
/// among them. An edge can pass over concepts that are left out. Making one takes time quadratic in
/// the concepts, so it suits some hundreds.
///
/// ```
/// use concepta_core::{Context, Diagram, Excerpt};
///
/// let context = Context::from_rows([("duck", vec!["swims", "flies"]), ("carp", vec!["swims"])]);
/// let top = Excerpt::new(&context, vec![context.concept(&[])]);
/// assert!(top.node_count() == 1 && top.surroundings(0).has_more_below);
/// ```
pub struct Excerpt<'a> {
    context: &'a Context,
    concepts: Vec<ClosedSet>,
    /// For each place, those next above it, and whether they are its covers in the lattice.
    above: Vec<Vec<(u32, bool)>>,
}

/// How many of a concept's covers in the lattice an [`Excerpt`] has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surroundings {
    /// The number of its lower covers that are there.
    pub below: usize,
    /// The number of its upper covers that are there.
    pub above: usize,
    /// Whether it has other lower covers.
    pub has_more_below: bool,
    /// Whether it has other upper covers.
    pub has_more_above: bool,
}

impl<'a> Excerpt<'a> {
    /// Orders some concepts of this context. They may repeat.
    pub fn new(context: &'a Context, concepts: Vec<ClosedSet>) -> Self {
        let mut concepts = in_listing_order(concepts);
        concepts.dedup();
        let next_above = |(place, lower): (usize, &ClosedSet)| {
            let mut nearest = Vec::<(u32, bool)>::new();
            // Whatever lies between two concepts comes between them in the listing too.
            for (at, upper) in concepts[..place].iter().enumerate().rev() {
                let is_between = |&(other, _): &(u32, _)| {
                    includes(&concepts[other as usize].intent, &upper.intent)
                };
                if includes(&lower.intent, &upper.intent) && !nearest.iter().any(is_between) {
                    nearest.push((at as u32, context.is_cover(lower, upper)));
                }
            }
            nearest
        };
        let above = concepts.iter().enumerate().map(next_above).collect();
        Self { context, concepts, above }
    }

    /// The concepts, by their places.
    pub fn concepts(&self) -> &[ClosedSet] {
        &self.concepts
    }

    /// Whether the concept at one place covers that at another in the whole lattice.
    pub fn is_cover(&self, lower: usize, upper: usize) -> bool {
        self.above[lower].contains(&(upper as u32, true))
    }

    /// How much of what is next to a concept in the whole lattice is here.
    pub fn surroundings(&self, place: usize) -> Surroundings {
        let those = |is_in: &dyn Fn(usize) -> bool| -> Vec<_> {
            (0..self.concepts.len()).filter(|&at| is_in(at)).map(|at| &self.concepts[at]).collect()
        };
        let (below, above) =
            (those(&|at| self.is_cover(at, place)), those(&|at| self.is_cover(place, at)));
        Surroundings {
            below: below.len(),
            above: above.len(),
            has_more_below: self.context.has_more_below(&self.concepts[place], &below),
            has_more_above: self.context.has_more_above(&self.concepts[place], &above),
        }
    }

    /// The place of the last concept, and so of one with the least support, whose attributes are all
    /// among these rising ones.
    pub fn lowest_within(&self, attributes: &[AttributeId]) -> Option<usize> {
        self.concepts.iter().rposition(|concept| includes(attributes, &concept.intent))
    }
}

impl Diagram for Excerpt<'_> {
    fn context(&self) -> &Context {
        self.context
    }

    fn node_count(&self) -> usize {
        self.concepts.len()
    }

    fn edge_count(&self) -> usize {
        self.above.iter().map(Vec::len).sum()
    }

    fn support_at(&self, place: usize) -> u32 {
        self.concepts[place].support
    }

    fn intent_at(&self, place: usize, intent: &mut Vec<AttributeId>) {
        intent.clone_from(&self.concepts[place].intent);
    }

    fn extent_at(&self, place: usize) -> Vec<ObjectId> {
        self.context.extent(&self.concepts[place].intent)
    }

    fn upper_covers_at(&self, place: usize, covers: &mut Vec<u32>) {
        covers.clear();
        covers.extend(self.above[place].iter().map(|&(upper, _)| upper));
    }
}

impl Miner<'_> {
    /// The first `count` concepts of a listing, of those that pass the least support. Unlike
    /// [`Miner::top`], it cuts through ties. It takes a pass over the index of extents for each, and
    /// so suits some hundreds.
    pub fn leading(&self, context: &Context, count: usize) -> Result<Vec<ClosedSet>> {
        let job = Job::new(self.lattice_resources());
        let least = self.size.min_support.of(context.object_count());
        let mut best = vec![context.concept(&[])];
        best.retain(|top| top.support >= least && count > 0);
        // A concept is a cover of an earlier one, so each place is settled when its turn comes.
        let mut place = 0;
        while place < best.len() && job.found(0, 0) {
            let (concept, last) = (best[place].clone(), best.get(count - 1));
            for cover in context.covers_from(&concept, last.map_or(least, |last| last.support)) {
                match best.binary_search_by(|held| held.listing_order(&cover)) {
                    Ok(_) => {}
                    Err(at) if at < count => best.insert(at, cover),
                    Err(_) => break,
                }
                best.truncate(count);
            }
            place += 1;
        }
        job.outcome().map(|_| best)
    }
}
