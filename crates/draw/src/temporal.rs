//! Temporal edges as arrows over the lattice.
//!
//! They join object concepts, which lie too low for the best-supported part to have them. So a
//! large lattice is cut down to the ends of the strongest edges and the joins of those.

use std::collections::BTreeSet;
use std::sync::Arc;

use concepta_core::{
    AttributeId, Context, Criteria, Diagram, Lattice, Listing, Miner, ObjectId, Result,
};
use concepta_stream::{Edge, State, Timeline, Transitions};
use foldhash::HashMap;

use crate::part::within_limit;
use crate::text::{self, grouped};
use crate::{Figure, Labels, Layout, Style};

type Intent = Vec<AttributeId>;

impl Figure {
    /// The strongest changes with the stays at their ends, as many as the style allows [arrows](Style::arrows) and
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
        let most = if whole.is_some() { usize::MAX } else { style.shown_of(u64::MAX) };
        let drawn = strongest(&transitions.edges, intent, style.arrows, most);
        let ends: BTreeSet<_> = drawn.iter().flat_map(|it| [it.from, it.to]).map(intent).collect();
        let joins;
        let lattice = match whole {
            Some(whole) => whole,
            None => {
                joins = miner.lattice(with_rows(context, &ends))?;
                &joins
            }
        };
        // The bottom of the joins alone is no join, unless it is an end.
        let is_spare = whole.is_none() && lattice.bottom().is_some_and(|it| it.support() == 0);
        let count = Some(lattice.len() - usize::from(is_spare));
        let nodes =
            Nodes { context, order: lattice.select(&Criteria { count, ..Criteria::default() }) };

        // An additive layout makes room for the ends' labels by stretching the whole picture.
        let layout = if style.layout == Layout::Auto { Layout::Layered } else { style.layout };
        let mut figure = Self::new(&nodes, &Style { layout, counts: true, ..style.clone() });
        let places: HashMap<_, _> =
            (0..nodes.node_count()).map(|it| (nodes.intent(it), it)).collect();
        for edge in &drawn {
            figure.arrow(places[&intent(edge.from)], places[&intent(edge.to)], edge.count);
        }
        if style.labels == Labels::Reduced {
            for end in &ends {
                let names = end.iter().map(|&id| context.attribute_name(id));
                figure
                    .spell_out(places[end], text::list(names.take(style.most_names()), end.len()));
            }
        }
        let passed: u64 = transitions.edges.iter().map(|edge| edge.count).sum();
        if passed < transitions.total {
            let [passed, total] = [passed, transitions.total].map(text::grouped);
            figure.note(format!(
                "Only edges with enough support count: {passed} of {total} transitions."
            ));
        }
        if drawn.len() < transitions.edges.len() {
            figure.note(omissions(&drawn, transitions));
        }
        if whole.is_none() {
            figure.note("Of the lattice, only the arrows' ends and their joins are drawn.");
        }
        Ok(figure)
    }
}

/// The strongest changes, and the stays at their ends. Stays mostly outnumber changes, and would
/// crowd them out, so other stays get only the arrows that are left. The ends have at most so many
/// joins, unless the first edge alone has more.
fn strongest(
    edges: &[Edge],
    intent: impl Fn(State) -> Intent,
    arrows: usize,
    most_joins: usize,
) -> Vec<&Edge> {
    let (stays, changes): (Vec<&Edge>, Vec<&Edge>) =
        edges.iter().partition(|edge| edge.from == edge.to);
    let (mut joins, mut drawn) = (BTreeSet::<Intent>::new(), Vec::new());
    for &edge in changes.iter().chain(&stays).take(arrows.min(Style::MOST_ARROWS)) {
        for end in [edge.from, edge.to].map(&intent) {
            let shared = |other: &Intent| {
                other.iter().copied().filter(|id| end.binary_search(id).is_ok()).collect()
            };
            let more: Vec<_> = joins.iter().map(shared).chain([end.clone()]).collect();
            joins.extend(more);
        }
        if joins.len() > most_joins && !drawn.is_empty() {
            break;
        }
        drawn.push(edge);
    }
    let ends: BTreeSet<_> = drawn.iter().flat_map(|edge| [edge.from, edge.to]).collect();
    drawn.truncate(changes.len());
    drawn.extend(stays.into_iter().filter(|stay| ends.contains(&stay.from)));
    drawn
}

fn omissions(drawn: &[&Edge], all: &Transitions) -> String {
    let is_change = |edge: &Edge| edge.from != edge.to;
    let changes = all.edges.iter().filter(|edge| is_change(edge)).count();
    let shown = drawn.iter().filter(|edge| is_change(edge)).count();
    let [shown, changes, stays, all_stays] =
        [shown, changes, drawn.len() - shown, all.edges.len() - changes]
            .map(|it| grouped(it as u64));
    let (counted, total) = (grouped(drawn.iter().map(|it| it.count).sum()), grouped(all.total));
    format!(
        "The {shown} strongest of {changes} changes, and {stays} of {all_stays} stays: \
         {counted} of {total} transitions."
    )
}

/// A context with the same attributes, and an object for each of these rows.
fn with_rows(context: &Context, rows: &BTreeSet<Intent>) -> Context {
    let mut other = Context::new();
    context.attributes().for_each(|id| _ = other.add_attribute(context.attribute_name(id)));
    rows.iter().for_each(|row| _ = other.add_object("", row));
    other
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
