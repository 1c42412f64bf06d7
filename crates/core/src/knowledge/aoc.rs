//! The AOC-poset: only the concepts that introduce an object or an attribute, with their order.
//!
//! It has at most one node for each distinct row and column, and no other concept is ever made.

use std::cmp::Reverse;

use crate::context::Columns;
use crate::job::Job;
use crate::lists::Lists;
use crate::{AttributeId, Context, Diagram, Miner, ObjectId, Result};

/// A concept of an [`AocPoset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AocNode<'a> {
    /// Its attributes, rising.
    pub intent: &'a [AttributeId],
    /// Its number of objects.
    pub support: u32,
    /// The places of the next more general nodes, rising.
    pub upper_covers: &'a [u32],
}

/// The object concepts and attribute concepts of a context, ordered as in its lattice.
#[derive(Clone, Debug)]
pub struct AocPoset<'a> {
    context: &'a Context,
    min_support: u32,
    intents: Lists<AttributeId>,
    supports: Vec<u32>,
    upper: Lists<u32>,
}

impl AocPoset<'_> {
    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.supports.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.supports.is_empty()
    }

    /// The number of cover pairs of the poset. They need not be covers in the lattice.
    pub fn edge_count(&self) -> usize {
        self.upper.items().len()
    }

    /// The support threshold in force, or 0 if there is none.
    pub fn min_support(&self) -> u32 {
        self.min_support
    }

    /// The node at this place. Nodes come by falling support, then intent.
    pub fn node(&self, place: usize) -> AocNode<'_> {
        AocNode {
            intent: self.intents.get(place),
            support: self.supports[place],
            upper_covers: self.upper.get(place),
        }
    }

    /// The nodes, in order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = AocNode<'_>> + Clone {
        (0..self.len()).map(|place| self.node(place))
    }
}

impl Diagram for AocPoset<'_> {
    fn context(&self) -> &Context {
        self.context
    }

    fn node_count(&self) -> usize {
        self.len()
    }

    fn edge_count(&self) -> usize {
        AocPoset::edge_count(self)
    }

    fn support_at(&self, place: usize) -> u32 {
        self.supports[place]
    }

    fn intent_at(&self, place: usize, intent: &mut Vec<AttributeId>) {
        self.intents.get(place).clone_into(intent);
    }

    fn extent_at(&self, place: usize) -> Vec<ObjectId> {
        self.context.extent(self.intents.get(place))
    }

    fn upper_covers_at(&self, place: usize, covers: &mut Vec<u32>) {
        self.upper.get(place).clone_into(covers);
    }
}

impl Miner<'_> {
    /// The AOC-poset, built directly. A least support or `top` applies to its own nodes.
    pub fn aoc_poset<'c>(&self, context: &'c Context) -> Result<AocPoset<'c>> {
        let job = Job::new(self.lattice_resources());
        let closures = attribute_intents(context);
        let mut nodes: Vec<_> = context.distinct_rows().collect();
        nodes.extend(closures.iter().map(|intent| (&intent[..], 0)));
        // Shortest first, so that all nodes below one come after it.
        nodes.sort_by_key(|(intent, _)| intent.len());
        let (below, supports) = order(context.attribute_count(), &nodes, &job);
        job.outcome()?;

        let mut ranking: Vec<_> = (0..nodes.len() as u32).collect();
        ranking.sort_unstable_by_key(|&node| {
            (Reverse(supports[node as usize]), nodes[node as usize].0)
        });
        let least = self.size.min_support.of(context.object_count());
        let first_out = self.size.top.and_then(|top| ranking.get(usize::try_from(top).ok()?));
        let least = first_out.map_or(least, |&node| least.max(supports[node as usize] + 1));
        ranking.retain(|&node| supports[node as usize] >= least);
        job.found(ranking.len() as u64, 0);

        let (intents, upper) = Default::default();
        let mut poset = AocPoset { context, min_support: least, intents, supports: vec![], upper };
        let mut places = vec![0; nodes.len()];
        let above: Lists<u32> = below.transposed(nodes.len());
        let (mut passed, mut covers) = (vec![u32::MAX; nodes.len()], Vec::new());
        for (place, &node) in ranking.iter().enumerate() {
            places[node as usize] = place as u32;
            // From the nearest up, each node above is a cover unless it is above an earlier cover.
            for &upper in above.get(node as usize).iter().rev() {
                if passed[upper as usize] != node {
                    covers.push(places[upper as usize]);
                    above
                        .get(upper as usize)
                        .iter()
                        .for_each(|&higher| passed[higher as usize] = node);
                }
            }
            covers.sort_unstable();
            poset.upper.set(place, covers.drain(..));
            poset.intents.set(place, nodes[node as usize].0.iter().copied());
            poset.supports.push(supports[node as usize]);
        }
        job.outcome().map(|_| poset)
    }
}

/// The intents of the attribute concepts that are not also rows, each once.
fn attribute_intents(context: &Context) -> Vec<Vec<AttributeId>> {
    let rows: Vec<_> = context.distinct_rows().map(|(row, _)| row).collect();
    let columns =
        Columns::of(context.attribute_count(), rows.len(), rows.iter().copied().enumerate());
    // Each column folded into a word, which refutes most inclusions, and all among 64 rows.
    let mut folded = vec![0u64; context.attribute_count()];
    for (place, row) in rows.iter().enumerate() {
        row.iter().for_each(|id| folded[id.index()] |= 1 << (place % 64));
    }
    let is_inside = |part: AttributeId, whole: AttributeId| {
        folded[part.index()] & !folded[whole.index()] == 0
            && (rows.len() <= 64 || columns.is_inside(part, whole))
    };
    let closure = |attribute| match columns.first(attribute) {
        Some(first) => {
            rows[first].iter().copied().filter(|&other| is_inside(attribute, other)).collect()
        }
        None => Vec::new(),
    };
    let mut intents: Vec<Vec<_>> = context.attributes().map(closure).collect();
    intents.sort_unstable();
    intents.dedup();
    // Attributes that no object has all belong to the bottom.
    if let Some(unused) = intents.first_mut().filter(|intent| intent.is_empty()) {
        unused.extend(context.attributes());
    }
    intents.retain(|intent| !context.has_row(intent));
    intents
}

/// The nodes below each node, and its support, given their intents and weights, shortest first.
fn order(attributes: usize, nodes: &[(&[AttributeId], u32)], job: &Job) -> (Lists<u32>, Vec<u32>) {
    let columns =
        Columns::of(attributes, nodes.len(), nodes.iter().map(|&(intent, _)| intent).enumerate());
    let (mut below, mut supports, mut found) = (Lists::default(), Vec::new(), Vec::new());
    for level in nodes.chunk_by(|a, b| a.0.len() == b.0.len()) {
        let longer = supports.len() + level.len();
        for &(intent, weight) in level {
            columns.each_with(intent, longer..nodes.len(), |node| found.push(node as u32));
            supports.push(weight + found.iter().map(|&node| nodes[node as usize].1).sum::<u32>());
            job.spend(12 * found.len() as u64);
            below.set(supports.len() - 1, found.drain(..));
            if supports.len().is_multiple_of(256) && !job.found(0, 0) {
                return Default::default();
            }
        }
    }
    (below, supports)
}
