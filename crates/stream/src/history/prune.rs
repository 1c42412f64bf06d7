//! Deleting history, which nothing else does.

use std::collections::BTreeSet;
use std::path::Path;

use concepta_store::Log;

use super::error::Result;
use super::ranges::Overlap;
use super::tree::{Node, Span};
use super::writer::Writer;
use super::{History, Ranges};

/// Deletes exactly the events in the ranges from a store, in one transaction, and returns what they
/// covered. The others keep their positions, the file shrinks, and [`History::pruned`] tells later
/// questions what they lack. Attributes and bad events stay.
///
/// # Errors
/// If the store has a [`Recorder`](crate::Recorder).
pub fn prune(path: impl AsRef<Path>, ranges: &Ranges) -> Result<Span> {
    let mut writer = Writer::new(History::new(Log::write(path, None)?)?)?;
    let (held, blocks) = (writer.history.held_back()?, writer.history.head.blocks);
    let (mut removed, mut stale) = (Span::default(), BTreeSet::new());
    for part in writer.history.blocks(ranges)? {
        let block = writer.history.block(part.node.index)?;
        let picked = ranges.pick(&block.outline, part.overlap);
        if picked.is_empty() {
            continue;
        }
        for index in picked.iter().map(|&index| index as usize) {
            let span = block.outline.span(index..index + 1);
            removed = removed.join(span);
            if held.binary_search(&span.start).is_ok() {
                writer.history.unmark(span.start..span.end)?;
            }
        }
        let stays = |&index: &usize| {
            part.overlap != Overlap::All && picked.binary_search(&(index as u32)).is_err()
        };
        let mut rest = writer.blank();
        rest.take(&block, (0..block.len()).filter(stays), 0);
        if part.node == Node::block(blocks) {
            writer.replace_open(rest)?;
        } else {
            writer.history.put_block(part.node.index, &rest.block)?;
            stale.extend(part.node.parent(blocks));
        }
    }
    // Nodes sort by level, so each is made after those below it.
    while let Some(node) = stale.pop_first() {
        writer.history.roll_up(node)?;
        stale.extend(node.parent(blocks));
    }
    if removed.events > 0 {
        writer.history.head.pruned.push(removed);
        writer.history.log.shrink()?;
        writer.commit()?;
    }
    Ok(removed)
}
