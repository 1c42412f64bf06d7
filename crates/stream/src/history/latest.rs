//! The latest objects that have some attributes.
//!
//! In the rows model the tree is searched newest first. A roll-up gives the time of its newest
//! match, or shows that it has none, so only blocks that hold one of the latest are read.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use concepta_core::AttributeId;

use super::block::Block;
use super::error::Result;
use super::ranges::Overlap;
use super::rows::includes;
use super::summary::Tally;
use super::tree::{Node, Part};
use super::{History, Ranges};
use crate::Time;

/// An object that has the attributes asked about.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    /// Its greatest time, or 0 if events have none.
    pub time: Time,
    /// Its position, if it is one event: in the rows model.
    pub position: Option<u64>,
    /// Its key or entity. Empty in the rows model.
    pub key: String,
    /// Its attributes, rising, as ids in the vocabulary.
    pub attributes: Vec<AttributeId>,
}

/// A time, and then a place in the history.
type Rank = (Time, u64, u32);

/// The matches of the highest ranks so far.
pub(super) struct Newest {
    count: usize,
    kept: BinaryHeap<Reverse<(Rank, Match)>>,
}

impl Newest {
    pub fn new(count: usize) -> Self {
        Self { count, kept: BinaryHeap::new() }
    }

    #[inline]
    fn wants(&self, rank: Rank) -> bool {
        self.kept.len() < self.count || self.kept.peek().is_some_and(|least| least.0.0 < rank)
    }

    #[inline]
    pub fn offer<'a>(
        &mut self,
        rank: Rank,
        position: Option<u64>,
        key: impl FnOnce() -> &'a str,
        attributes: &[AttributeId],
    ) {
        if !self.wants(rank) {
            return;
        }
        // Most objects come newer than all before them, so the one that goes leaves its buffers.
        let oldest = (self.kept.len() == self.count).then(|| self.kept.pop()).flatten();
        let mut found = oldest.map_or_else(Match::default, |Reverse((_, oldest))| oldest);
        (found.time, found.position) = (rank.0, position);
        key().clone_into(&mut found.key);
        attributes.clone_into(&mut found.attributes);
        self.kept.push(Reverse((rank, found)));
    }

    /// Offers those of some events of a block whose rows match.
    fn offer_events(&mut self, block: u64, events: &Block, picked: &[u32], asked: &[AttributeId]) {
        let mut is_match = vec![None; events.rows.len()];
        for &index in picked.iter().rev() {
            let (at, outline) = (index as usize, &events.outline);
            let (number, rank) = (events.row_of[at], (outline.time(at), block, index));
            if self.wants(rank) {
                let row = events.rows.get(number);
                if *is_match[number as usize].get_or_insert_with(|| includes(row, asked)) {
                    self.offer(rank, Some(outline.position(at)), || "", row);
                }
            }
        }
    }

    pub fn finish(self) -> Vec<Match> {
        self.kept.into_sorted_vec().into_iter().map(|Reverse((_, found))| found).collect()
    }
}

/// A node that may hold one of the latest, and a rank that none of its matches exceeds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Lead {
    bound: Rank,
    node: Node,
    overlap: Overlap,
    has_unread_summary: bool,
}

impl History {
    /// The `latest` so many events of the ranges that have some rising attributes, the newest first.
    /// On the way, `count` gets rows that together have each event once, and says if they match.
    pub(super) fn find_events(
        &self,
        ranges: &Ranges,
        asked: &[AttributeId],
        latest: usize,
        mut count: impl FnMut(&[AttributeId], Tally) -> bool,
    ) -> Result<Vec<Match>> {
        let (mut newest, mut leads) = (Newest::new(latest), BinaryHeap::new());
        let mut matches = 0;
        for part in self.parts(ranges, |label| label.has_summary)?.iter().rev() {
            let (summary, events) = self.summary_of(ranges, part)?;
            let mut found = Tally::NONE;
            summary.iter().filter(|&(row, it)| count(row, it)).for_each(|(_, it)| found.add(it));
            matches += found.count;
            let Part { node, overlap, .. } = *part;
            let bound = (found.last, last_block(node), u32::MAX);
            match events {
                _ if found.count == 0 || !newest.wants(bound) => {}
                Some((block, picked)) => newest.offer_events(node.index, &block, &picked, asked),
                None => leads.push(Lead { bound, node, overlap, has_unread_summary: false }),
            }
        }
        // Knowing how many there are ends the search at the last of them.
        newest.count = matches.min(latest as u64) as usize;
        while let Some(lead) = leads.pop().filter(|lead| newest.wants(lead.bound)) {
            let Lead { bound: (_, block, index), node, overlap, .. } = lead;
            if lead.has_unread_summary {
                let summary = self.summary(node)?;
                let matches = summary.iter().filter(|(row, _)| includes(row, asked));
                let bound = matches.map(|(_, tally)| (tally.last, block, index)).max();
                leads.extend(bound.map(|bound| Lead { bound, has_unread_summary: false, ..lead }));
            } else if node.level > 0 {
                self.add_leads(node.children(), ranges, &mut leads)?;
            } else {
                let events = self.block(block)?;
                newest.offer_events(block, &events, &ranges.pick(&events.outline, overlap), asked);
            }
        }
        Ok(newest.finish())
    }

    fn add_leads(
        &self,
        nodes: impl IntoIterator<Item = Node>,
        ranges: &Ranges,
        leads: &mut BinaryHeap<Lead>,
    ) -> Result<()> {
        for node in nodes {
            let label = self.label(node)?;
            let overlap = ranges.overlap(&label.span);
            if overlap != Overlap::None {
                let bound = (label.span.newest, last_block(node), u32::MAX);
                leads.push(Lead { bound, node, overlap, has_unread_summary: label.has_summary });
            }
        }
        Ok(())
    }
}

fn last_block(node: Node) -> u64 {
    let last_child = (node.level > 0).then(|| node.children().next_back()).flatten();
    last_child.map_or(node.index, last_block)
}
