//! A block: a run of one stream's events, in columns.
//!
//! A block has its own dictionaries of rows and keys, so it is read alone, and nothing that a
//! writer holds grows with the stream. Its size does not depend on that of snapshots, which are
//! only cuts in it.

use std::hint::select_unpredictable;

use super::codec::{Decoder, Encoder};
use super::degrees::Degrees;
use super::dictionary::{Index, Sequences};
use super::error::{Result, ensure};
use super::rows::{self, Rows};
use super::tree::Span;
use crate::{Event, Time};

/// The most events in a block.
pub(super) const BLOCK_EVENTS: usize = 1 << 16;

/// A block with long rows or keys is full when its dictionaries take about this much.
const DICTIONARY_BYTES: usize = 8 << 20;

#[derive(Clone, Default)]
pub(super) struct Block {
    pub stream: u64,
    pub outline: Outline,
    pub rows: Rows,
    /// For each event, the number of its row.
    pub row_of: Vec<u32>,
    pub keys: Sequences<u8>,
    /// For each event, the number of its key. Empty in the rows model.
    pub key_of: Vec<u32>,
    degrees: Degrees,
}

/// Where a block's events lie. It comes first, and can be decoded alone.
#[derive(Clone, Default)]
pub(super) struct Outline {
    pub len: usize,
    start: u64,
    /// Empty while the positions are consecutive.
    positions: Vec<i64>,
    /// Empty if the events have no times.
    pub times: Vec<Time>,
    /// The positions at which snapshots begin, rising.
    pub cuts: Vec<i64>,
}

impl Outline {
    #[inline]
    pub fn position(&self, index: usize) -> u64 {
        self.positions.get(index).map_or(self.start + index as u64, |&position| position as u64)
    }

    /// An event's time, or 0 if events have none.
    #[inline]
    pub fn time(&self, index: usize) -> Time {
        self.times.get(index).copied().unwrap_or_default()
    }

    /// What these events cover.
    pub fn span(&self, events: std::ops::Range<usize>) -> Span {
        if events.is_empty() {
            return Span::default();
        }
        let times = self.times.get(events.clone()).unwrap_or(&[0]);
        let widen = |(least, most): (Time, Time), &time| (least.min(time), most.max(time));
        let (earliest, newest) = times.iter().fold((Time::MAX, Time::MIN), widen);
        let (start, end) = (self.position(events.start), self.position(events.end - 1) + 1);
        Span { events: events.len() as u64, start, end, earliest, newest }
    }

    #[inline]
    fn push(&mut self, position: u64, time: Option<Time>) {
        if self.len == 0 {
            self.start = position;
        }
        if position != self.start + self.len as u64 {
            let known = self.positions.len()..self.len;
            self.positions.extend(known.map(|index| (self.start + index as u64) as i64));
            self.positions.push(position as i64);
        }
        self.times.extend(time);
        self.len += 1;
    }

    fn encode(&self, out: &mut Encoder) {
        out.count(self.len);
        out.number(self.start);
        for series in [&self.positions, &self.times, &self.cuts] {
            out.count(series.len());
            out.series(series);
        }
    }

    pub fn decode(input: &mut Decoder) -> Result<Self> {
        let (len, start) = (input.count(BLOCK_EVENTS)?, input.number()?);
        let mut series = || input.count(BLOCK_EVENTS).and_then(|count| input.series(count));
        let (positions, times, cuts) = (series()?, series()?, series()?);
        let rises =
            |all: &[i64]| all.is_sorted_by(|a, b| a < b) && all.first().is_none_or(|&a| a >= 0);
        ensure([positions.len(), times.len()].iter().all(|&count| count == 0 || count == len))?;
        ensure(rises(&positions) && rises(&cuts) && start < 1 << 62)?;
        Ok(Self { len, start, positions, times, cuts })
    }
}

impl Block {
    pub fn len(&self) -> usize {
        self.outline.len
    }

    pub fn span(&self) -> Span {
        self.outline.span(0..self.len())
    }

    #[inline]
    pub fn event(&self, index: usize) -> Event<'_> {
        Event {
            position: self.outline.position(index),
            time: self.outline.times.get(index).copied(),
            key: self.key_of.get(index).map_or("", |&key| text(self.keys.get(key))),
            attributes: self.rows.get(self.row_of[index]),
            partial: self.degrees.get(index),
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Encoder::default();
        self.outline.encode(&mut out);
        out.number(self.stream);
        rows::encode(&self.rows, &mut out);
        encode_numbers(&self.row_of, &mut out);
        out.count(self.keys.len());
        if self.keys.len() > 0 {
            encode_keys(&self.keys, &mut out);
            encode_numbers(&self.key_of, &mut out);
        }
        self.degrees.encode(&mut out);
        out.0
    }

    /// A block over so many attributes.
    pub fn decode(record: &[u8], attributes: usize) -> Result<Self> {
        let input = &mut Decoder(record);
        let (outline, stream) = (Outline::decode(input)?, input.number()?);
        let rows = rows::decode(input, outline.len, attributes)?;
        let row_of = decode_numbers(input, outline.len, rows.len())?;
        let (keys, key_of) = match input.count(outline.len)? {
            0 => Default::default(),
            count => (decode_keys(input, count)?, decode_numbers(input, outline.len, count)?),
        };
        let degrees = Degrees::decode(input, outline.len, attributes)?;
        Ok(Self { stream, outline, rows, row_of, keys, key_of, degrees })
    }
}

pub(super) fn text(key: &[u8]) -> &str {
    str::from_utf8(key).expect("keys are checked when they are decoded")
}

/// A first use is written as 0, so that values that never repeat cost nothing here.
fn encode_numbers(numbers: &[u32], out: &mut Encoder) {
    let mut fresh = 0;
    let code = |&number: &u32| {
        let is_fresh = number == fresh;
        fresh += u32::from(is_fresh);
        select_unpredictable(is_fresh, 0, number + 1)
    };
    out.column(&numbers.iter().map(code).collect::<Vec<_>>());
}

fn decode_numbers(input: &mut Decoder, count: usize, distinct: usize) -> Result<Vec<u32>> {
    let (mut numbers, mut seen) = (input.column::<u32>(count)?, 0);
    for number in &mut numbers {
        // First uses come at random, so a branch would often be guessed wrongly.
        let is_fresh = *number == 0;
        seen += u32::from(is_fresh);
        *number = select_unpredictable(is_fresh, seen, *number) - 1;
    }
    let greatest = numbers.iter().fold(0, |greatest, &number| number.max(greatest));
    ensure(count == 0 || (greatest as usize) < distinct).map(|()| numbers)
}

/// Each key is written as how many bytes it shares with the one before, and the rest.
fn encode_keys(keys: &Sequences<u8>, out: &mut Encoder) {
    let (mut shared, mut lengths, mut rests) = (Vec::new(), Vec::new(), Vec::new());
    let mut previous: &[u8] = &[];
    for key in keys.iter() {
        let same = key.iter().zip(previous).take(255).take_while(|(a, b)| a == b).count();
        shared.push(same as u8);
        lengths.push(key.len() as u64);
        rests.extend_from_slice(&key[same..]);
        previous = key;
    }
    out.column(&shared);
    out.column(&lengths);
    out.count(rests.len());
    out.compressed(&rests);
}

fn decode_keys(input: &mut Decoder, count: usize) -> Result<Sequences<u8>> {
    let (shared, lengths) = (input.column::<u8>(count)?, input.column::<u64>(count)?);
    let rests = input.count(usize::MAX).and_then(|length| input.compressed(length))?;
    let (mut keys, mut key, mut rests) = (Sequences::default(), Vec::new(), &rests[..]);
    for (same, length) in shared.into_iter().zip(lengths) {
        key.truncate(same.into());
        let rest = (length as usize).checked_sub(key.len()).and_then(|end| rests.split_off(..end));
        ensure(rest.is_some())?;
        key.extend_from_slice(rest.unwrap_or_default());
        keys.push(&key);
    }
    ensure(keys.items().is_ascii() || keys.iter().all(|key| str::from_utf8(key).is_ok()))?;
    Ok(keys)
}

/// A block that takes events.
pub(super) struct Builder {
    pub block: Block,
    has_keys: bool,
    rows: Index,
    keys: Index,
}

impl Builder {
    pub fn new(stream: u64, has_keys: bool) -> Self {
        let block = Block { stream, ..Block::default() };
        Self { block, has_keys, rows: Index::default(), keys: Index::default() }
    }

    /// Adds an event whose position is above the last.
    #[inline]
    pub fn push(&mut self, event: Event) {
        let block = &mut self.block;
        block.degrees.push(block.outline.len, event.partial);
        block.outline.push(event.position, event.time);
        block.row_of.push(self.rows.add(&mut block.rows, event.attributes));
        if self.has_keys {
            block.key_of.push(self.keys.add(&mut block.keys, event.key.as_bytes()));
        }
    }

    /// Adds some events of another block, and its cuts from a position on.
    pub fn take(&mut self, block: &Block, events: impl Iterator<Item = usize>, cuts_from: u64) {
        events.for_each(|index| self.push(block.event(index)));
        let cuts = block.outline.cuts.iter().filter(|&&cut| cut as u64 >= cuts_from);
        self.block.outline.cuts.extend(cuts);
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        let Block { outline, rows, keys, degrees, .. } = &self.block;
        outline.len.max(outline.cuts.len()) >= BLOCK_EVENTS
            || size_of_val(rows.items()) + keys.items().len() + degrees.bytes() >= DICTIONARY_BYTES
    }
}
