//! The best-supported part of a lattice that is too large to read.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use concepta_core::{
    AttributeId, Bounds, Context, Criteria, Diagram, Error, Lattice, Measure, Miner, ObjectId,
    Result, Size,
};
use foldhash::HashMap;

use crate::text::grouped;
use crate::{Figure, Style};

/// Concepts are counted up to this many, and no more are built for a picture.
const COUNTED: u64 = 1_000_000;
/// A lattice of at most this many concepts is built whole, which takes no time to speak of.
const BUILT: u64 = 10_000;

impl Figure {
    /// A diagram, or as many of its best-supported nodes as the [style](Style::nodes) allows, with a
    /// note that says so. All that is above a node is drawn with it, and ties go by place.
    pub fn best(diagram: &dyn Diagram, style: &Style) -> Self {
        let total = diagram.node_count() as u64;
        Self::part(diagram, style.shown_of(total), Total::Exactly(total), style)
    }

    /// Says that only the concepts with this support count, unless all have it.
    pub fn note_iceberg(&mut self, least: u64) {
        if least > 0 {
            self.note(format!("Only concepts with a support of {} or more count.", grouped(least)));
        }
    }

    fn part(diagram: &dyn Diagram, count: usize, total: Total, style: &Style) -> Self {
        let part = Part::best(diagram, count);
        let shown = part.node_count() as u64;
        let total = match total {
            Total::Exactly(total) if total == shown => return Self::new(diagram, style),
            Total::Exactly(total) => format!("of {} concepts", grouped(total)),
            Total::Above(least) => format!("of more than {} concepts", grouped(least)),
            Total::Unknown => "concepts of a larger lattice".into(),
        };
        let mut figure = Self::new(&part, style);
        figure.note(format!("The {} best-supported {total}.", grouped(shown)));
        figure
    }
}

#[derive(Clone, Copy, Debug)]
enum Total {
    Exactly(u64),
    Above(u64),
    Unknown,
}

/// As much of a context's lattice as a picture needs, however large the whole is.
///
/// ```
/// use concepta_core::{Context, Miner, Size};
/// use concepta_draw::{BestPart, Style};
///
/// let others = |row| (0..30).filter(move |&it| it != row).map(|it| it.to_string());
/// let context = Context::from_rows((0..30).map(|row| ("", others(row))));
/// let best = BestPart::new(context, &Miner::new(), Size::default(), &Style::default())?;
/// assert_eq!(best.figure().notes(), ["The 50 best-supported of more than 1,000,000 concepts."]);
/// # Ok::<(), concepta_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BestPart {
    lattice: Lattice,
    total: Total,
    shown: usize,
    /// The least support that its size allows.
    least: u64,
    style: Style,
}

impl BestPart {
    /// Counts the concepts of this size up to a million, and builds the best of them. The miner
    /// gives the algorithm, threads, memory and hook, but neither the size nor the limit.
    pub fn new(
        context: impl Into<Arc<Context>>,
        miner: &Miner,
        size: Size,
        style: &Style,
    ) -> Result<Self> {
        let (context, miner) = (context.into(), miner.size(Size::default()).limit(COUNTED));
        let least = u64::from(miner.size(size).threshold(&context)?);
        let total = within_limit(miner.min_support(least).count(&context))?;
        let shown = style.shown_of(total.unwrap_or(u64::MAX));
        let from = |support: u64| miner.min_support(support.max(least)).lattice(context.clone());
        let lattice = if total.is_some_and(|total| total <= BUILT) {
            from(least)?
        } else {
            // The concepts just under the threshold tie for the last places, unless they are legion.
            let threshold = u64::from(miner.top(shown as u64).threshold(&context)?);
            within_limit(from(threshold.saturating_sub(1)))?.map_or_else(|| from(threshold), Ok)?
        };
        let total = total.map_or(Total::Above(COUNTED), Total::Exactly);
        Ok(Self { lattice, total, shown, least, style: style.clone() })
    }

    /// The context that it is of.
    pub fn context(&self) -> &Context {
        self.lattice.context()
    }

    /// What [`Figure::best`] gives for the whole lattice.
    pub fn figure(&self) -> Figure {
        let best =
            self.lattice.select(&Criteria { count: Some(self.shown), ..Criteria::default() });
        self.noted(Figure::part(&best, self.shown, self.total, &self.style))
    }

    fn noted(&self, mut figure: Figure) -> Figure {
        figure.note_iceberg(self.least);
        figure
    }

    /// The same for its EA-lattice.
    pub fn ea_figure(&self) -> Figure {
        self.noted(match self.total {
            Total::Exactly(total) if total == self.lattice.len() as u64 => {
                Figure::best(&self.lattice.ea(), &self.style)
            }
            _ => Figure::part(&self.lattice.ea(), self.shown, Total::Unknown, &self.style),
        })
    }
}

/// `None` for a search that passed its limit.
pub(crate) fn within_limit<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::TooManyConcepts { .. }) => Ok(None),
        result => result.map(Some),
    }
}

/// An upward-closed part of a diagram.
struct Part<'a> {
    whole: &'a dyn Diagram,
    /// For each node, its place in the whole.
    places: Vec<usize>,
    covers: Vec<Vec<u32>>,
}

impl<'a> Part<'a> {
    fn best(whole: &'a dyn Diagram, count: usize) -> Self {
        let mut ranks = BinaryHeap::new();
        for place in 0..whole.node_count() {
            ranks.push((Reverse(whole.support_at(place)), place));
            if ranks.len() > count {
                ranks.pop();
            }
        }
        let mut part = Self { whole, places: Vec::new(), covers: Vec::new() };
        let mut taken = HashMap::default();
        for (_, place) in ranks.into_sorted_vec() {
            part.take(place, &mut taken);
        }
        part.places.truncate(count);
        part.covers.truncate(count);
        part
    }

    /// Adds a node after those above it, which in an EA-lattice can rank lower, by a tie.
    fn take(&mut self, place: usize, taken: &mut HashMap<usize, u32>) -> u32 {
        if let Some(&node) = taken.get(&place) {
            return node;
        }
        let mut covers = Vec::new();
        self.whole.upper_covers_at(place, &mut covers);
        covers.sort_unstable();
        covers.iter_mut().for_each(|cover| *cover = self.take(*cover as usize, taken));
        let node = self.places.len() as u32;
        taken.insert(place, node);
        self.places.push(place);
        self.covers.push(covers);
        node
    }
}

impl Diagram for Part<'_> {
    fn context(&self) -> &Context {
        self.whole.context()
    }

    fn node_count(&self) -> usize {
        self.places.len()
    }

    fn edge_count(&self) -> usize {
        self.covers.iter().map(Vec::len).sum()
    }

    fn support_at(&self, place: usize) -> u32 {
        self.whole.support_at(self.places[place])
    }

    fn intent_at(&self, place: usize, intent: &mut Vec<AttributeId>) {
        self.whole.intent_at(self.places[place], intent);
    }

    fn extent_at(&self, place: usize) -> Vec<ObjectId> {
        self.whole.extent_at(self.places[place])
    }

    fn upper_covers_at(&self, place: usize, covers: &mut Vec<u32>) {
        self.covers[place].clone_into(covers);
    }

    fn measures(&self) -> &[Measure] {
        self.whole.measures()
    }

    fn values_at(&self, place: usize) -> Vec<Bounds> {
        self.whole.values_at(self.places[place])
    }
}
