//! The union of the events of several histories, and saving it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::Write;
use std::vec;

use concepta_core::{AttributeId, FuzzySet, Size, graded};
use concepta_store::Shelf;

use super::block::Block;
use super::dictionary::same;
use super::error::{HistoryError, Result};
use super::head::{Head, Settings};
use super::tree::Part;
use super::writer::Writer;
use super::{History, Ranges};
use crate::{Event, Model};

impl History {
    /// The union of the events in some ranges of several histories, kept in the temporary folder.
    ///
    /// An event is known by its stream and position, so one that several have is there once. The
    /// result has times if all have, and the `scales` given: whether those of the inputs agree is
    /// for the caller to judge.
    ///
    /// # Errors
    /// If the models or buckets differ, or different streams have one entity in one bucket.
    ///
    /// # Panics
    /// If there is no input.
    pub fn merge(inputs: &[(&Self, &Ranges)], scales: &str) -> Result<Self> {
        let settings = Settings { scales: scales.into(), ..shared_settings(inputs)? };
        let mut writer = Writer::new(Self::blank(Head::new(settings, 0))?)?;
        let mut streams = Vec::<(u64, Vec<Cursor>)>::new();
        let union = &mut writer.history.vocabulary;
        let renumberings: Vec<_> = inputs
            .iter()
            .map(|(history, _)| union.receive_attributes(&history.vocabulary))
            .collect();
        for (&(history, ranges), ids) in inputs.iter().zip(&renumberings) {
            for parts in history.blocks(ranges)?.chunk_by(|a, b| a.label.stream == b.label.stream) {
                let (stream, cursor) =
                    (parts[0].label.stream, Cursor::new(history, ranges, ids, parts));
                match streams.iter_mut().find(|(known, _)| *known == stream) {
                    Some((_, cursors)) => cursors.push(cursor),
                    None => streams.push((stream, vec![cursor])),
                }
            }
            let pruned = &mut writer.history.head.pruned;
            let mut more = history.pruned(ranges);
            more.retain(|span| !pruned.contains(span));
            pruned.extend(more);
        }
        for (stream, cursors) in &mut streams {
            writer.turn_to(*stream)?;
            interleave(cursors, &mut writer)?;
        }
        writer.commit()?;
        let merged = writer.history;
        if streams.len() > 1 && matches!(merged.settings().model, Model::Temporal { .. }) {
            merged.objects(&Ranges::all(), |_| {})?;
        }
        Ok(merged)
    }

    /// Writes the events in the ranges as a snapshot's file, which [`History::open`] reads and which
    /// merges with any other. Its lattice is to be built under the criterion `size`.
    pub fn save(&self, ranges: &Ranges, size: Size, out: impl Write) -> Result<()> {
        if !(self.log.is_scratch() && ranges.is_all()) {
            let copy = Self::merge(&[(self, ranges)], &self.settings().scales)?;
            return copy.save(&Ranges::all(), size, out);
        }
        self.log.put(Shelf::Head, 0, &Head { size, ..self.head.clone() }.encode())?;
        Ok(self.log.export(out)?)
    }
}

fn shared_settings(inputs: &[(&History, &Ranges)]) -> Result<Settings> {
    let mut shared = inputs[0].0.settings().clone();
    for Settings { model, has_times, .. } in inputs.iter().map(|(history, _)| history.settings()) {
        if *model != shared.model {
            let (first, second) = (shared.model, model);
            return Err(HistoryError::Unmergeable(format!(
                "one has {first}, and another {second}"
            )));
        }
        shared.has_times &= has_times;
    }
    Ok(shared)
}

/// Writes the events of one stream by rising position.
fn interleave(cursors: &mut [Cursor], writer: &mut Writer) -> Result<()> {
    let mut next = BinaryHeap::new();
    for (place, cursor) in cursors.iter_mut().enumerate() {
        next.extend(cursor.advance()?.map(|position| Reverse((position, place))));
    }
    let has_times = writer.history.settings().has_times;
    let (mut row, mut holders) = (Vec::new(), Vec::new());
    let has_degrees = cursors.iter().any(|cursor| cursor.history.has_degrees());
    let (mut degrees, mut partial) = (FuzzySet::default(), Vec::new());
    while let Some(Reverse((position, first))) = next.pop() {
        holders.push(first);
        while let Some(&Reverse((_, place))) = next.peek().filter(|top| top.0.0 == position) {
            holders.push(place);
            next.pop();
        }
        let event = cursors[first].event();
        row.clear();
        degrees.clear();
        for cursor in holders.iter().map(|&place| &cursors[place]) {
            let twin = cursor.event();
            let is_same_key = same(twin.key.as_bytes(), event.key.as_bytes());
            if !is_same_key || has_times && twin.time != event.time {
                return Err(HistoryError::Unmergeable(format!(
                    "they are of one stream, but differ in the key or time of event {position}"
                )));
            }
            // One file can be read twice, for different columns.
            row.extend(twin.attributes.iter().map(|attribute| cursor.ids[attribute.index()]));
            if has_degrees {
                let theirs = graded(twin.attributes, twin.partial);
                degrees.extend(theirs.map(|(id, degree)| (cursor.ids[id.index()], degree)));
            }
        }
        partial.clear();
        partial.extend(degrees.partial());
        row.sort_unstable();
        row.dedup();
        let time = event.time.filter(|_| has_times);
        writer.push(Event { time, attributes: &row, partial: &partial, ..event })?;
        let head = &mut writer.history.head;
        head.next_position = head.next_position.max(position + 1);
        for place in holders.drain(..) {
            next.extend(cursors[place].advance()?.map(|position| Reverse((position, place))));
        }
    }
    Ok(())
}

/// The events of one stream in one input.
struct Cursor<'a> {
    history: &'a History,
    ranges: &'a Ranges,
    /// For each of its attributes, the id in the union.
    ids: &'a [AttributeId],
    parts: vec::IntoIter<Part>,
    block: Block,
    picked: vec::IntoIter<u32>,
    index: usize,
}

impl<'a> Cursor<'a> {
    fn new(
        history: &'a History,
        ranges: &'a Ranges,
        ids: &'a [AttributeId],
        parts: &[Part],
    ) -> Self {
        let (parts, block, picked) =
            (Vec::from(parts).into_iter(), Block::default(), Default::default());
        Self { history, ranges, ids, parts, block, picked, index: 0 }
    }

    /// Moves to the next event, and returns its position.
    fn advance(&mut self) -> Result<Option<u64>> {
        loop {
            if let Some(index) = self.picked.next() {
                self.index = index as usize;
                return Ok(Some(self.block.outline.position(self.index)));
            }
            self.block = Block::default();
            let Some(part) = self.parts.next() else { return Ok(None) };
            self.block = self.history.block(part.node.index)?;
            self.picked = self.ranges.pick(&self.block.outline, part.overlap).into_iter();
        }
    }

    fn event(&self) -> Event<'_> {
        self.block.event(self.index)
    }
}
