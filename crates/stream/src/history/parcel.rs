//! Parcels: runs of events that are encoded away from the store that they are bound for.
//!
//! A parcel is a block whose positions begin at 0, with the names of the attributes that it uses
//! and the bad events that lay among its own. Only the store knows the true positions and ids.

use concepta_core::{AttributeId, Context, Graded, sort_partial};
use xxhash_rust::xxh3::xxh3_64;

use super::block::{Block, Builder};
use super::codec::{Decoder, Encoder};
use super::error::{HistoryError, Result};
use super::rows::Rows;
use super::{BadEvent, Settings};
use crate::Event;

/// A parcel is full when its bad events take about this much.
const BAD_BYTES: usize = 4 << 20;

/// A parcel that takes events.
pub(crate) struct Wrapper {
    open: Builder,
    bad: Encoder,
}

impl Wrapper {
    pub fn new(has_keys: bool) -> Self {
        Self { open: Builder::new(0, has_keys), bad: Encoder::default() }
    }

    /// The position that the next event has to have.
    pub fn next_position(&self) -> u64 {
        self.open.block.len() as u64
    }

    #[inline]
    pub fn push(&mut self, event: Event) {
        self.open.push(event);
    }

    pub fn reject(&mut self, bad: &BadEvent) {
        self.bad.bytes(bad.encode());
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.open.is_full() || self.bad.0.len() >= BAD_BYTES
    }

    /// The parcel, unless it would be empty.
    pub fn close(self, vocabulary: &Context) -> Option<Vec<u8>> {
        if self.open.block.len() == 0 && self.bad.0.is_empty() {
            return None;
        }
        let mut is_used = vec![false; vocabulary.attribute_count()];
        self.open.block.rows.items().iter().for_each(|id| is_used[id.index()] = true);
        let (mut names, mut out) = (Encoder::default(), Encoder::default());
        for id in vocabulary.attributes().filter(|id| is_used[id.index()]) {
            names.count(id.index());
            names.bytes(vocabulary.attribute_name(id));
        }
        for part in [names.0, self.bad.0] {
            out.count(part.len());
            out.compressed(&part);
        }
        out.0.extend(self.open.block.encode());
        out.number(xxh3_64(&out.0));
        Some(out.0)
    }
}

/// A parcel that has arrived.
pub(crate) struct Parcel {
    block: Block,
    /// The store's id for each of the parcel's.
    ids: Vec<AttributeId>,
    /// The block's rows in the store's ids.
    rows: Rows,
    pub bad: Vec<BadEvent>,
}

impl Parcel {
    /// Checks a parcel, and adds its attributes to a store's vocabulary.
    pub fn open(bytes: &[u8], settings: &Settings, vocabulary: &mut Context) -> Result<Self> {
        let sound =
            bytes.split_last_chunk().filter(|(body, sum)| xxh3_64(body).to_le_bytes() == **sum);
        let input = &mut Decoder(sound.ok_or(HistoryError::BadParcel)?.0);
        let mut part = || input.count(usize::MAX).and_then(|length| input.compressed(length));
        let (names, rejected) = (part()?, part()?);
        let (mut names, mut ids) = (Decoder(&names), Vec::new());
        while !names.0.is_empty() {
            ids.resize(names.count(concepta_io::limits::ATTRIBUTES)?, AttributeId::default());
            ids.push(vocabulary.add_attribute(names.text()?));
        }
        let (mut rejected, mut bad) = (Decoder(&rejected), Vec::new());
        while !rejected.0.is_empty() {
            bad.push(BadEvent::decode(rejected.bytes()?)?);
        }
        let block = Block::decode(input.0, ids.len())?;
        let expected =
            [settings.has_times, settings.has_keys()].map(|has| usize::from(has) * block.len());
        if [block.outline.times.len(), block.key_of.len()] != expected {
            return Err(HistoryError::BadParcel);
        }
        let (mut rows, mut row) = (Rows::default(), Vec::new());
        for theirs in block.rows.iter() {
            row.clear();
            row.extend(theirs.iter().map(|id| ids[id.index()]));
            row.sort_unstable();
            rows.push(&row);
        }
        Ok(Self { block, ids, rows, bad })
    }

    /// The number of its good events.
    pub fn events(&self) -> usize {
        self.block.len()
    }

    /// One of them, in the store's ids. Its degrees are put in `partial`.
    #[inline]
    pub fn event<'a>(&'a self, index: usize, partial: &'a mut Vec<Graded>) -> Event<'a> {
        let event = self.block.event(index);
        partial.clear();
        if !event.partial.is_empty() {
            partial
                .extend(event.partial.iter().map(|&(id, degree)| (self.ids[id.index()], degree)));
            sort_partial(partial);
        }
        Event { attributes: self.rows.get(self.block.row_of[index]), partial, ..event }
    }
}
