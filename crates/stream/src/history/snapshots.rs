//! Listing snapshots: the runs of events between the cuts that the blocks record.

use concepta_store::Shelf;

use super::block::Outline;
use super::codec::Decoder;
use super::error::{HistoryError, Result};
use super::ranges::Overlap;
use super::tree::{Node, Span};
use super::{History, Ranges};

impl History {
    /// Visits, in order, each snapshot that may have events in the ranges, until the visitor fails.
    /// The last of a store grows until the next begins. A saved file has one for each stream.
    pub fn snapshots<E: From<HistoryError>>(
        &self,
        ranges: &Ranges,
        mut visit: impl FnMut(Span) -> Result<(), E>,
    ) -> Result<(), E> {
        self.may_have(ranges)?;
        let mut end = |open: &mut Span| match std::mem::take(open) {
            span if ranges.overlap(&span) == Overlap::None => Ok(()),
            span => visit(span),
        };
        let (mut open, mut stream) = (Span::default(), None);
        for index in 0..=self.head.blocks {
            let label = self.label(Node::block(index))?;
            if stream.replace(label.stream) != Some(label.stream) {
                end(&mut open)?;
            }
            let (outline, mut from) = (self.outline(index)?, 0);
            for &cut in &outline.cuts {
                let is_before = |&at: &usize| outline.position(at) < cut as u64;
                let to = from + (from..outline.len).take_while(is_before).count();
                open = open.join(outline.span(from..to));
                end(&mut open)?;
                from = to;
            }
            open = open.join(outline.span(from..outline.len));
        }
        end(&mut open)
    }

    pub(super) fn outline(&self, index: u64) -> Result<Outline> {
        self.go_on()?;
        if index == self.head.blocks {
            return Ok(self.tail()?.block.outline);
        }
        Outline::decode(&mut Decoder(&self.log.get(Shelf::Blocks, index)?))
    }
}
