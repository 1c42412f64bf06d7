//! Temporal edges as arrows over the lattice.
//!
//! They join object concepts, which lie too low for the best-supported part to have them. So a
//! large lattice is cut down to the ends of the strongest edges and the joins of those.

use std::collections::BTreeSet;
use std::sync::Arc;

use concepta_core::{
    AttributeId, Context, Criteria, Diagram, Lattice, Listing, Miner, ObjectId, Result,
};
use concepta_stream::{State, Timeline, Transitions};
use foldhash::HashMap;

use crate::part::within_limit;
use crate::text::grouped;
use crate::{Figure, Style};

type Intent = Vec<AttributeId>;

impl Figure {
    /// The strongest temporal edges, as many as the style allows [arrows](Style::arrows) and
    /// [nodes](Style::nodes) for, with notes on what is left out.
    ///
    /// `held` is the lattice that the timeline is [held in](Timeline::held_in), if any. Without one,
    /// no more concepts are built than can be drawn.
    pub fn transitions(
        timeline: &Timeline,
        transitions: &Transitions,
        held: Option<&Lattice>,
        style: &Style,
    ) -> Result<Self> {
        let (miner, own) = (Miner::new().threads(1), held.is_none());
        let own = own.then(|| Arc::new(timeline.context()));
        let small = own.clone().map(|it| miner.limit(style.most_whole() as u64).lattice(it));
        let small = small.map(within_limit).transpose()?.flatten();
        let whole = held.or(small.as_ref()).filter(|it| it.len() <= style.most_whole());
        let context = held.map(Lattice::context).or(own.as_deref()).expect("one was given or made");

        let intent = |state: State| {
            let names =
                timeline.intent(state).iter().map(|&id| timeline.vocabulary().attribute_name(id));
            let mut intent: Intent = names.filter_map(|name| context.attribute(name)).collect();
            intent.sort_unstable();
            intent
        };
        let strongest = transitions.edges.iter().take(style.arrows.min(Style::MOST_ARROWS));
        let mut ends: Vec<_> = strongest.map(|it| [intent(it.from), intent(it.to)]).collect();
        let joins;
        let lattice = match whole {
            Some(whole) => whole,
            None => {
                joins = miner.lattice(joinable(context, &mut ends, style.shown_of(u64::MAX)))?;
                &joins
            }
        };
        // The bottom of the joins alone is no join, unless it is an end.
        let is_spare = whole.is_none() && lattice.bottom().is_some_and(|it| it.support() == 0);
        let count = Some(lattice.len() - usize::from(is_spare));
        let nodes =
            Nodes { context, order: lattice.select(&Criteria { count, ..Criteria::default() }) };

        let mut figure = Self::new(&nodes, &Style { counts: true, ..style.clone() });
        let places: HashMap<_, _> =
            (0..nodes.node_count()).map(|it| (nodes.intent(it), it)).collect();
        for ([from, to], edge) in ends.iter().zip(&transitions.edges) {
            figure.arrow(places[from], places[to], edge.count);
        }
        if ends.len() < transitions.edges.len() {
            let counted: u64 = transitions.edges[..ends.len()].iter().map(|it| it.count).sum();
            let [shown, all, counted, total] =
                [ends.len() as u64, transitions.edges.len() as u64, counted, transitions.total]
                    .map(grouped);
            figure.note(format!(
                "The {shown} strongest of {all} temporal edges, with {counted} of {total} transitions."
            ));
        }
        if whole.is_none() {
            figure.note("Of the lattice, only the arrows' ends and their joins are drawn.");
        }
        Ok(figure)
    }
}

/// Keeps the first pairs whose joins are at most so many, and at least one pair. Gives a context
/// with their intents as rows.
fn joinable(context: &Context, pairs: &mut Vec<[Intent; 2]>, most: usize) -> Context {
    let mut joins = BTreeSet::<Intent>::new();
    let overflow = pairs.iter().position(|pair| {
        for intent in pair {
            let shared = |other: &Intent| {
                other.iter().copied().filter(|id| intent.binary_search(id).is_ok()).collect()
            };
            let more: Vec<_> = joins.iter().map(shared).chain([intent.clone()]).collect();
            joins.extend(more);
        }
        joins.len() > most
    });
    pairs.truncate(overflow.map_or(usize::MAX, |place| place.max(1)));
    let mut ends = Context::new();
    context.attributes().for_each(|id| _ = ends.add_attribute(context.attribute_name(id)));
    pairs.iter().flatten().for_each(|intent| _ = ends.add_object("", intent));
    ends
}

/// Intents in their order, with the objects that another context with the same attributes gives them.
struct Nodes<'a> {
    context: &'a Context,
    order: Listing<'a>,
}

impl Nodes<'_> {
    fn intent(&self, place: usize) -> Intent {
        let mut intent = Vec::new();
        self.intent_at(place, &mut intent);
        intent
    }
}

impl Diagram for Nodes<'_> {
    fn context(&self) -> &Context {
        self.context
    }

    fn node_count(&self) -> usize {
        self.order.node_count()
    }

    fn edge_count(&self) -> usize {
        self.order.edge_count()
    }

    fn support_at(&self, place: usize) -> u32 {
        self.context.support(&self.intent(place))
    }

    fn intent_at(&self, place: usize, intent: &mut Intent) {
        self.order.intent_at(place, intent);
    }

    fn extent_at(&self, place: usize) -> Vec<ObjectId> {
        self.context.extent(&self.intent(place))
    }

    fn upper_covers_at(&self, place: usize, covers: &mut Vec<u32>) {
        self.order.upper_covers_at(place, covers);
    }
}
