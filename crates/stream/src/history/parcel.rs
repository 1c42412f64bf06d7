//! Parcels: runs of events that are encoded away from the store that they are bound for.
//!
//! A parcel is a block whose positions begin at 0, with the names of the attributes that it uses
//! and the bad events that lay among its own. Only the store knows the true positions and ids.

use concepta_core::{AttributeId, Context, Graded, sort_partial};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::block::{Block, Builder};
use super::codec::{Decoder, Encoder};
use super::error::{HistoryError, Result};
use super::rows::Rows;
use super::{BadEvent, Settings};
use crate::Event;

/// A parcel is full when its bad events take about this much.
const BAD_BYTES: usize = 4 << 20;

/// What tells some good and bad events from others, in any order and however they are wrapped.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub rows: u64,
    /// The sum of the events' hashes. Stores keep it, so the hashes must not change.
    pub digest: u64,
}

impl Tally {
    /// That of a parcel, which is checked but not opened.
    pub fn of(parcel: &[u8]) -> Result<Self> {
        Self::read(parcel).map(|(tally, _)| tally)
    }

    fn read(parcel: &[u8]) -> Result<(Self, Decoder<'_>)> {
        let sound =
            parcel.split_last_chunk().filter(|(body, sum)| xxh3_64(body).to_le_bytes() == **sum);
        let mut input = Decoder(sound.ok_or(HistoryError::BadParcel)?.0);
        Ok((Self { rows: input.number()?, digest: input.number()? }, input))
    }

    pub fn add(&mut self, Self { rows, digest }: Self) {
        (self.rows, self.digest) = (self.rows + rows, self.digest.wrapping_add(digest));
    }

    /// Adds a block's events, given the hash of each attribute's name.
    fn add_block(&mut self, block: &Block, names: &[u64]) {
        let row =
            |ids: &[AttributeId]| ids.iter().map(|id| names[id.index()]).fold(0, u64::wrapping_add);
        let rows: Vec<_> = block.rows.iter().map(row).collect();
        for index in 0..block.len() {
            let Event { time, key, partial, .. } = block.event(index);
            let degrees = partial.iter().map(|(id, degree)| {
                xxh3_64_with_seed(&degree.get().to_le_bytes(), names[id.index()])
            });
            let row = degrees.fold(rows[block.row_of[index] as usize], u64::wrapping_add);
            let words = [row, time.unwrap_or_default() as u64, xxh3_64(key.as_bytes())];
            self.add(Self { rows: 1, digest: xxh3_64(words.map(u64::to_le_bytes).as_flattened()) });
        }
    }
}

/// A parcel that takes events.
pub(crate) struct Wrapper {
    open: Builder,
    bad: Encoder,
    tally: Tally,
}

impl Wrapper {
    pub fn new(has_keys: bool) -> Self {
        Self { open: Builder::new(0, has_keys), bad: Encoder::default(), tally: Tally::default() }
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
        self.tally.add(Tally { rows: 1, digest: xxh3_64(&bad.text) });
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.open.is_full() || self.bad.0.len() >= BAD_BYTES
    }

    /// The parcel, unless it would be empty.
    pub fn close(mut self, vocabulary: &Context) -> Option<Vec<u8>> {
        if self.open.block.len() == 0 && self.bad.0.is_empty() {
            return None;
        }
        let mut is_used = vec![false; vocabulary.attribute_count()];
        self.open.block.rows.items().iter().for_each(|id| is_used[id.index()] = true);
        let (mut names, mut out) = (Encoder::default(), Encoder::default());
        let mut hashes = vec![0; is_used.len()];
        for id in vocabulary.attributes().filter(|id| is_used[id.index()]) {
            names.count(id.index());
            names.bytes(vocabulary.attribute_name(id));
            hashes[id.index()] = xxh3_64(vocabulary.attribute_name(id).as_bytes());
        }
        self.tally.add_block(&self.open.block, &hashes);
        out.number(self.tally.rows);
        out.number(self.tally.digest);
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
    pub tally: Tally,
}

impl Parcel {
    /// Checks a parcel, and adds its attributes to a store's vocabulary.
    pub fn open(bytes: &[u8], settings: &Settings, vocabulary: &mut Context) -> Result<Self> {
        let (tally, mut input) = Tally::read(bytes)?;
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
        Ok(Self { block, ids, rows, bad, tally })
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
