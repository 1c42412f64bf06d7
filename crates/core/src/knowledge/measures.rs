//! Measures of how much a concept matters.

use std::sync::OnceLock;

use crate::threshold::Threshold;
use crate::{AttributeId, ClosedSet, Concept, ConceptId, Context, Lattice, ObjectId, bits};

/// Stability is worked out exactly for at most about this many steps over the whole lattice.
const EXACT_STEPS: Threshold<usize> = Threshold { shipped: 20_000_000, small: 400 };

/// Bounds that are closer than this count as meeting.
const ROUNDING: f64 = 1e-12;

/// A cover that lacks this many objects leaves no trace in the bounds.
const FAR: u32 = 63;

/// A term this many halvings down is lost in a float's rounding.
const NEGLIGIBLE: u32 = 90;

/// A way to measure how much a concept matters. [`Measures`] has the definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// [`Measures::stability`], the only one that can be known by its bounds alone.
    Stability,
    /// [`Measures::delta`], a whole number.
    Delta,
    /// [`Measures::separation`]
    Separation,
    /// [`Measures::lift`]
    Lift,
}

impl Measure {
    /// All measures.
    pub const ALL: [Self; 4] = [Self::Stability, Self::Delta, Self::Separation, Self::Lift];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stability => "stability",
            Self::Delta => "delta",
            Self::Separation => "separation",
            Self::Lift => "lift",
        }
    }
}

/// What is known of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// It is at least this.
    pub lower: f64,
    /// It is at most this.
    pub upper: f64,
}

impl Bounds {
    fn exactly(value: f64) -> Self {
        Self { lower: value, upper: value }
    }

    /// Whether the bounds meet.
    pub fn is_exact(self) -> bool {
        self.lower == self.upper
    }
}

/// The measures of one lattice's concepts. They are those of the whole lattice, also where it is
/// compressed.
pub struct Measures<'a> {
    lattice: &'a Lattice,
    /// By id, the stabilities that could be worked out, and otherwise NaN.
    exact: OnceLock<Vec<f64>>,
}

impl Lattice {
    /// The measures of the concepts.
    pub fn measures(&self) -> Measures<'_> {
        Measures { lattice: self, exact: OnceLock::new() }
    }
}

#[inline]
fn halved(times: u32) -> f64 {
    if times > NEGLIGIBLE { 0.0 } else { f64::from_bits(u64::from(1023 - times) << 52) }
}

impl Measures<'_> {
    /// One measure of a concept.
    pub fn of(&self, measure: Measure, concept: ConceptId) -> Bounds {
        match measure {
            Measure::Stability => self.stability(concept),
            Measure::Delta => Bounds::exactly(self.delta(concept).into()),
            Measure::Separation => Bounds::exactly(self.separation(concept)),
            Measure::Lift => Bounds::exactly(self.lift(concept)),
        }
    }

    /// Calls `visit` with the number of objects that each lower cover lacks. Of those that lack
    /// [`FAR`] or more, all but the nearest may be left out.
    #[inline]
    fn drops(&self, concept: Concept, mut visit: impl FnMut(u32)) {
        if self.lattice.is_whole() {
            concept
                .lower_covers()
                .iter()
                .for_each(|&cover| visit(concept.support() - self.lattice.nodes.support(cover)));
        } else {
            let context = self.lattice.context();
            context
                .cover_losses(&concept.intent(), concept.support(), FAR)
                .into_iter()
                .for_each(visit);
        }
    }

    /// Δ-stability: the fewest objects that must go for the concept to gain an attribute. The
    /// bottom can gain none, and has its support.
    pub fn delta(&self, concept: ConceptId) -> u32 {
        let concept = self.lattice.concept(concept);
        let mut least = concept.support();
        self.drops(concept, |drop| least = least.min(drop));
        least
    }

    /// Bounds on stability from the lower covers alone.
    pub fn stability_bounds(&self, concept: ConceptId) -> Bounds {
        let mut drops = Drops::NONE;
        self.drops(self.lattice.concept(concept), |drop| drops.add(drop));
        drops.stability()
    }

    /// Stability: the share of the subsets of the extent that have just the intent in common.
    ///
    /// It is exact in a small whole lattice, and from the bottom of a large one as far up as a
    /// fraction of a second allows. Elsewhere it is the bounds, which often meet.
    pub fn stability(&self, concept: ConceptId) -> Bounds {
        let bounds = self.stability_bounds(concept);
        let exact = (!bounds.is_exact())
            .then(|| self.exact.get_or_init(|| self.work_out()).get(concept.index()));
        match exact.flatten() {
            Some(&exact) if !exact.is_nan() => Bounds::exactly(exact),
            _ => bounds,
        }
    }

    /// Each subset of an extent has in common the intent of just one concept at or below it.
    fn work_out(&self) -> Vec<f64> {
        let lattice = self.lattice;
        let mut exact =
            vec![f64::NAN; if lattice.is_whole() { lattice.slots() } else { return Vec::new() }];
        let (mut steps, mut reached, mut pending) = (0, vec![None; exact.len()], Vec::new());
        // On this thread alone: a worker that took on other tasks meanwhile could come here again.
        let mut rising: Vec<_> = lattice.nodes.ids().collect();
        rising.sort_unstable_by_key(|&id| lattice.nodes.support(id));
        // Whole levels of support, so that the result does not depend on the order of attributes.
        for level in rising.chunk_by(|&a, &b| lattice.nodes.support(a) == lattice.nodes.support(b))
        {
            for &id in level {
                let (support, mut elsewhere) = (lattice.nodes.support(id), Vec::new());
                pending.push(id);
                while let Some(next) = pending.pop() {
                    for &below in lattice.concept(next).lower_covers() {
                        let drop = support - lattice.nodes.support(below);
                        steps += 1;
                        if drop <= NEGLIGIBLE && reached[below.index()].replace(id) != Some(id) {
                            elsewhere.push(exact[below.index()] * halved(drop));
                            pending.push(below);
                        }
                    }
                }
                // In whole numbers, since the order of the covers must not show in the rounding.
                let sum: u128 = elsewhere.iter().map(|share| (share * SCALE) as u128).sum();
                exact[id.index()] = (1.0 - sum as f64 / SCALE).max(0.0);
                if steps > EXACT_STEPS.get() {
                    level.iter().for_each(|id| exact[id.index()] = f64::NAN);
                    return exact;
                }
            }
        }
        exact
    }

    /// The share that the concept's own crosses have of all those in its rows and columns, or 0 if
    /// there are none.
    pub fn separation(&self, concept: ConceptId) -> f64 {
        let concept = self.lattice.concept(concept);
        separation(self.lattice.context(), &concept.intent(), &concept.extent())
    }

    /// How many times more objects have the intent than would if its attributes were independent,
    /// or 0 if none has.
    pub fn lift(&self, concept: ConceptId) -> f64 {
        let concept = self.lattice.concept(concept);
        lift(self.lattice.context(), concept.attributes(), concept.support())
    }
}

impl Context {
    /// One measure of a concept, with no lattice built. Stability is [its
    /// bounds](Measures::stability_bounds).
    pub fn measure(&self, measure: Measure, ClosedSet { intent, support }: &ClosedSet) -> Bounds {
        let losses = || self.cover_losses(intent, *support, FAR).into_iter();
        match measure {
            Measure::Stability => {
                let mut drops = Drops::NONE;
                losses().for_each(|drop| drops.add(drop));
                drops.stability()
            }
            Measure::Delta => Bounds::exactly(losses().fold(*support, u32::min).into()),
            Measure::Separation => Bounds::exactly(separation(self, intent, &self.extent(intent))),
            Measure::Lift => Bounds::exactly(lift(self, intent.iter().copied(), *support)),
        }
    }
}

/// How many of a concept's lower covers lack each number of its objects.
struct Drops {
    counts: [u32; FAR as usize + 1],
    /// The numbers that occur, as bits.
    seen: u64,
}

impl Drops {
    const NONE: Self = Self { counts: [0; FAR as usize + 1], seen: 0 };

    #[inline]
    fn add(&mut self, drop: u32) {
        let drop = drop.min(FAR);
        self.counts[drop as usize] += 1;
        self.seen |= 1 << drop;
    }

    /// A subset fails if it lies in some cover. Lying in one makes it no less likely to lie in
    /// another, so the chances of missing each multiply to a lower bound.
    #[inline]
    fn stability(&self) -> Bounds {
        // By rising drop, since the order of the covers must not show in the rounding.
        let missing = |drop: usize| (0..self.counts[drop]).map(move |_| 1.0 - halved(drop as u32));
        let lower = bits::ones_of(self.seen).flat_map(missing).product();
        let upper = 1.0 - halved(self.seen.trailing_zeros());
        if upper - lower < ROUNDING { Bounds::exactly(lower) } else { Bounds { lower, upper } }
    }
}

fn separation(context: &Context, intent: &[AttributeId], extent: &[ObjectId]) -> f64 {
    let supports = context.attribute_supports();
    let own = extent.len() as u64 * intent.len() as u64;
    let in_rows: u64 = extent.iter().map(|&id| context.object_intent(id).len() as u64).sum();
    let in_columns: u64 = intent.iter().map(|id| u64::from(supports[id.index()])).sum();
    if own == 0 { 0.0 } else { own as f64 / (in_rows + in_columns - own) as f64 }
}

fn lift(context: &Context, intent: impl Iterator<Item = AttributeId>, support: u32) -> f64 {
    let (supports, objects) = (context.attribute_supports(), context.object_count() as f64);
    let factors = intent.map(|id| objects / f64::from(supports[id.index()]));
    match support {
        0 => 0.0,
        _ => factors.fold(f64::from(support) / objects, |lift, factor| lift * factor).min(f64::MAX),
    }
}

const SCALE: f64 = (1u128 << 100) as f64;
