//! The tree over the blocks, by which a question reads little more than the ends of its ranges.
//!
//! A node of level `l` stands for `8^l` consecutive blocks, and is made once they are all full.
//! Its label says what positions and times they cover. In the rows model it may also have a
//! summary, the roll-up of their rows. Both follow from the blocks, and replace nothing.

use std::ops::ControlFlow;

use concepta_store::Shelf;

use super::History;
use super::block::{Block, Builder};
use super::codec::{Decoder, Encoder};
use super::error::{Result, ensure};
use super::ranges::{Overlap, Ranges};
use super::summary::{MOST_ROWS, Rollup, Summary};
use crate::{Model, Time};

const FAN_OUT: u64 = 8;

/// What some events cover. With no events, or no times, those fields are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The number of events.
    pub events: u64,
    /// The least position.
    pub start: u64,
    /// One more than the greatest position.
    pub end: u64,
    /// The least time.
    pub earliest: Time,
    /// The greatest time.
    pub newest: Time,
}

impl Span {
    /// What these events and some others cover.
    #[must_use]
    pub fn join(self, other: Self) -> Self {
        if self.events == 0 || other.events == 0 {
            return if self.events == 0 { other } else { self };
        }
        Self {
            events: self.events.saturating_add(other.events),
            start: self.start.min(other.start),
            end: self.end.max(other.end),
            earliest: self.earliest.min(other.earliest),
            newest: self.newest.max(other.newest),
        }
    }

    pub(super) fn encode(&self, out: &mut Encoder) {
        [self.events, self.start, self.end].into_iter().for_each(|number| out.number(number));
        [self.earliest, self.newest].into_iter().for_each(|time| out.signed(time));
    }

    pub(super) fn decode(input: &mut Decoder) -> Result<Self> {
        let (events, start, end) = (input.number()?, input.number()?, input.number()?);
        ensure(start <= end && end <= i64::MAX as u64)?;
        Ok(Self { events, start, end, earliest: input.signed()?, newest: input.signed()? })
    }
}

/// The node of level 0 that follows the full blocks is the tail.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node {
    pub level: u32,
    pub index: u64,
}

impl Node {
    pub fn block(index: u64) -> Self {
        Self { level: 0, index }
    }

    fn number(self) -> u64 {
        u64::from(self.level) << 56 | self.index
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        let first = self.index * FAN_OUT;
        (first..first + FAN_OUT).map(move |index| Self { level: self.level - 1, index })
    }

    /// The node above, if so many full blocks have made it.
    pub fn parent(self, blocks: u64) -> Option<Self> {
        let parent = Self { level: self.level + 1, index: self.index / FAN_OUT };
        (parent.index < blocks / FAN_OUT.pow(parent.level)).then_some(parent)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Label {
    pub span: Span,
    /// The stream of a block.
    pub stream: u64,
    /// The most distinct rows in any one block.
    rows: u64,
    /// The size of the blocks, and of the summaries of this node and all below it.
    pub block_bytes: u64,
    pub summary_bytes: u64,
    pub has_summary: bool,
}

impl Label {
    fn encode(&self) -> Vec<u8> {
        let mut out = Encoder::default();
        self.span.encode(&mut out);
        let Self { stream, rows, block_bytes, summary_bytes, has_summary, .. } = *self;
        for number in [stream, rows, block_bytes, summary_bytes, has_summary.into()] {
            out.number(number);
        }
        out.0
    }

    fn decode(input: &mut Decoder) -> Result<Self> {
        Ok(Self {
            span: Span::decode(input)?,
            stream: input.number()?,
            rows: input.number()?,
            block_bytes: input.number()?,
            summary_bytes: input.number()?,
            has_summary: input.flag()?,
        })
    }

    /// With more distinct rows than this, a summary would save too little.
    fn most_rows(&self) -> usize {
        MOST_ROWS.min((self.span.events / 16) as usize)
    }

    /// The room for all its summaries. Each level adds a little, so the lower cannot take it all.
    fn summary_room(&self, level: u32) -> u64 {
        (self.block_bytes / 32 * u64::from(6 + level)).max(1024 << level)
    }
}

/// A node that a question has to read.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub node: Node,
    pub label: Label,
    pub overlap: Overlap,
}

impl History {
    pub(super) fn label(&self, node: Node) -> Result<Label> {
        if node == Node::block(self.head.blocks) {
            return Ok(Label {
                span: self.head.tail,
                stream: self.head.stream,
                ..Label::default()
            });
        }
        Label::decode(&mut Decoder(&self.log.get(Shelf::Labels, node.number())?))
    }

    /// The nodes with none above them, in the order of their blocks, and then the tail.
    pub(super) fn roots(&self) -> Vec<Node> {
        let blocks = self.head.blocks;
        let levels = (0..=blocks.max(1).ilog(FAN_OUT)).rev().flat_map(|level| {
            let made = blocks / FAN_OUT.pow(level);
            (made - made % FAN_OUT..made).map(move |index| Node { level, index })
        });
        levels.chain([Node::block(blocks)]).collect()
    }

    /// The nodes that may have events in the ranges, in order. They are blocks, except those that
    /// lie wholly in the ranges and that `suffices` accepts.
    pub(super) fn parts(
        &self,
        ranges: &Ranges,
        suffices: impl Fn(&Label) -> bool,
    ) -> Result<Vec<Part>> {
        self.may_have(ranges)?;
        let (mut parts, mut pending) = (Vec::new(), self.roots());
        pending.reverse();
        while let Some(node) = pending.pop() {
            let label = self.label(node)?;
            match ranges.overlap(&label.span) {
                Overlap::None => {}
                overlap if node.level == 0 || overlap == Overlap::All && suffices(&label) => {
                    parts.push(Part { node, label, overlap });
                }
                _ => pending.extend(node.children().rev()),
            }
        }
        Ok(parts)
    }

    /// The blocks that may have events in the ranges, in order.
    pub(super) fn blocks(&self, ranges: &Ranges) -> Result<Vec<Part>> {
        self.parts(ranges, |_| false)
    }

    pub(super) fn block(&self, index: u64) -> Result<Block> {
        self.go_on()?;
        if index < self.head.blocks {
            self.decode_block(Shelf::Blocks, index)
        } else {
            self.tail().map(|tail| tail.block)
        }
    }

    /// The pieces of the tail, joined.
    pub(super) fn tail(&self) -> Result<Builder> {
        let mut tail = Builder::new(self.head.stream, self.head.settings.has_keys());
        for number in 0..self.head.pieces {
            let piece = self.decode_block(Shelf::Tail, number)?;
            tail.take(&piece, 0..piece.len(), 0);
        }
        ensure(tail.block.span() == self.head.tail).map(|()| tail)
    }

    fn decode_block(&self, shelf: Shelf, number: u64) -> Result<Block> {
        let record = self.log.get(shelf, number)?;
        let block = Block::decode(&record, self.vocabulary.attribute_count())?;
        let expected = |is_there| if is_there { block.len() } else { 0 };
        ensure(block.outline.times.len() == expected(self.head.settings.has_times))?;
        ensure(block.key_of.len() == expected(self.head.settings.has_keys())).map(|()| block)
    }

    pub(super) fn summary(&self, node: Node) -> Result<Summary> {
        self.go_on()?;
        let record = self.log.get(Shelf::Summaries, node.number())?;
        Summary::decode(&record, self.vocabulary.attribute_count())
    }

    /// Adds or replaces a full block. The nodes above it are left to [`History::roll_up`].
    pub(super) fn put_block(&self, index: u64, block: &Block) -> Result<()> {
        let record = block.encode();
        self.log.put(Shelf::Blocks, index, &record)?;
        let (span, stream, rows) = (block.span(), block.stream, block.rows.len() as u64);
        let label =
            Label { span, stream, rows, block_bytes: record.len() as u64, ..Label::default() };
        let summary = self.may_summarise(&label).then(|| Summary::of(block, 0..block.len()));
        self.put_node(Node::block(index), label, summary)
    }

    /// Makes a node from its children.
    pub(super) fn roll_up(&self, node: Node) -> Result<()> {
        let mut label = Label::default();
        for child in node.children() {
            let child = self.label(child)?;
            label.span = label.span.join(child.span);
            label.rows = label.rows.max(child.rows);
            label.block_bytes += child.block_bytes;
            label.summary_bytes += child.summary_bytes;
        }
        let mut rollup = Rollup::default();
        let is_small = self.may_summarise(&label)
            && self.gather(node, &mut rollup, label.most_rows())?.is_continue();
        self.put_node(node, label, is_small.then(|| rollup.finish()))
    }

    fn may_summarise(&self, label: &Label) -> bool {
        self.head.settings.model == Model::Rows
            && (1..=label.most_rows() as u64).contains(&label.rows)
    }

    /// Adds the rows below a node, until there are too many.
    fn gather(&self, node: Node, rollup: &mut Rollup, most: usize) -> Result<ControlFlow<()>> {
        for child in node.children() {
            if self.label(child)?.has_summary {
                rollup.add(&self.summary(child)?);
            } else if child.level == 0 {
                let block = self.block(child.index)?;
                rollup.add(&Summary::of(&block, 0..block.len()));
            } else if self.gather(child, rollup, most)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            if rollup.len() > most {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn put_node(&self, node: Node, mut label: Label, summary: Option<Summary>) -> Result<()> {
        let room = label.summary_room(node.level).saturating_sub(label.summary_bytes);
        match summary.map(|summary| summary.encode()).filter(|record| record.len() as u64 <= room) {
            Some(record) => {
                label.has_summary = true;
                label.summary_bytes += record.len() as u64;
                self.log.put(Shelf::Summaries, node.number(), &record)?;
            }
            None => drop(self.log.remove(Shelf::Summaries, node.number()..node.number() + 1)?),
        }
        Ok(self.log.put(Shelf::Labels, node.number(), &label.encode())?)
    }
}
