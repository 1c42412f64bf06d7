//! From events to objects, in the models where an object has several.
//!
//! An object is a key in a period. Each key has a slot for its latest period, so events that come
//! in order need no look-up but the key's. An object is passed on once no later event can fall in
//! its period, which the labels tell. So memory follows the keys and the disorder, not the objects.

use std::collections::hash_map::Entry;
use std::hint::black_box;
use std::ops::RangeInclusive;

use concepta_core::AttributeId;
use foldhash::HashMap;

use super::block::{Block, text};
use super::dictionary::Dictionary;
use super::error::{HistoryError, Result};
use super::period::{Periods, of_length};
use super::rows::{Rows, ones, unite};
use super::{History, Ranges};
use crate::{Model, Time};

/// The slots of so many events are read ahead in one short loop, so that their cache misses overlap.
const BATCH: usize = 256;

/// An object of some ranges, as the model makes it from their events.
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    key: &'a [u8],
    /// Its attributes, rising, as ids in the vocabulary.
    pub attributes: &'a [AttributeId],
    /// Its least time, or 0 if events have none. In the temporal model, that of its latest event.
    pub first: Time,
    /// Its greatest time. It differs from the least only in the pairs model.
    pub last: Time,
    /// How many events of the ranges come before its first.
    pub order: u64,
    /// In the temporal model, small numbers that stand for its key and its row during one visit.
    pub(crate) numbers: [u32; 2],
}

impl<'a> Object<'a> {
    /// Its key or entity. Empty in the rows model.
    pub fn key(&self) -> &'a str {
        text(self.key)
    }
}

/// How the events of one object combine.
trait Blend: Default {
    type State;
    /// Whether an object may have events of several streams.
    const SPANS_STREAMS: bool;

    /// Prepares for the rows of the next block.
    fn enter(&mut self, rows: &Rows);
    fn start(&self, rows: &Rows, row: u32, time: Time) -> Self::State;
    fn add(&self, state: &mut Self::State, rows: &Rows, row: u32, time: Time);
    /// The number of its row, if rows are numbered.
    fn row(_: &Self::State) -> u32 {
        0
    }
    /// The attributes, and the least and greatest time.
    fn finish(&mut self, state: Self::State) -> (&[AttributeId], Time, Time);
}

/// The pairs model. The first 64 attributes, which are often all, unite as one word.
#[derive(Default)]
struct Union {
    /// For each row of the block, its word.
    words: Vec<u64>,
    /// Whether any row of the block has more.
    has_others: bool,
    row: Vec<AttributeId>,
}

struct United {
    word: u64,
    others: Vec<AttributeId>,
    first: Time,
    last: Time,
}

impl Blend for Union {
    type State = United;
    const SPANS_STREAMS: bool = true;

    fn enter(&mut self, rows: &Rows) {
        let word = |row: &[AttributeId]| {
            let low = row.iter().take_while(|attribute| attribute.index() < 64);
            low.fold(0, |word, attribute| word | 1 << attribute.index())
        };
        self.words = rows.iter().map(word).collect();
        self.has_others = rows.items().iter().any(|attribute| attribute.index() >= 64);
    }

    fn start(&self, rows: &Rows, row: u32, time: Time) -> United {
        let mut state = United { word: 0, others: Vec::new(), first: time, last: time };
        self.add(&mut state, rows, row, time);
        state
    }

    #[inline]
    fn add(&self, state: &mut United, rows: &Rows, row: u32, time: Time) {
        let word = self.words[row as usize];
        state.word |= word;
        if self.has_others {
            unite(&mut state.others, &rows.get(row)[word.count_ones() as usize..]);
        }
        (state.first, state.last) = (state.first.min(time), state.last.max(time));
    }

    fn finish(&mut self, state: United) -> (&[AttributeId], Time, Time) {
        self.row.clear();
        self.row.extend(ones(state.word).map(AttributeId::new).chain(state.others));
        (&self.row, state.first, state.last)
    }
}

/// The temporal model.
#[derive(Default)]
struct Latest {
    rows: Dictionary<AttributeId>,
    /// For each row of the block, its number among all.
    numbers: Vec<u32>,
}

impl Blend for Latest {
    type State = (Time, u32);
    const SPANS_STREAMS: bool = false;

    fn enter(&mut self, rows: &Rows) {
        self.numbers = self.rows.add_all(rows);
    }

    #[inline]
    fn start(&self, _: &Rows, row: u32, time: Time) -> (Time, u32) {
        (time, self.numbers[row as usize])
    }

    #[inline]
    fn add(&self, state: &mut (Time, u32), rows: &Rows, row: u32, time: Time) {
        if time >= state.0 {
            *state = self.start(rows, row, time);
        }
    }

    #[inline]
    fn row(&(_, row): &(Time, u32)) -> u32 {
        row
    }

    #[inline]
    fn finish(&mut self, (time, row): (Time, u32)) -> (&[AttributeId], Time, Time) {
        (self.rows.sequences.get(row), time, time)
    }
}

struct Slot<S> {
    /// The last instant of its period.
    end: Time,
    order: u64,
    state: S,
}

struct Fold<B: Blend, P, V> {
    model: Model,
    blend: B,
    periods: Periods<P>,
    keys: Dictionary<u8>,
    /// For each key, the object of its latest period.
    latest: Vec<Option<Slot<B::State>>>,
    /// The other objects that may yet get an event, and how many were left by the last sweep.
    waiting: HashMap<(u32, Time), Slot<B::State>>,
    swept: usize,
    /// The number of events so far, and of those before the present stream.
    order: u64,
    stream_start: u64,
    visit: V,
}

impl<B: Blend, P: Fn(Time) -> RangeInclusive<Time>, V: FnMut(Object)> Fold<B, P, V> {
    /// Takes in some events of a block. No later block has a time before `horizon`.
    fn take(&mut self, block: &Block, picked: &[u32], mut horizon: Time) -> Result<()> {
        self.blend.enter(&block.rows);
        let keys = self.keys.add_all(&block.keys);
        self.latest.resize_with(self.keys.sequences.len(), || None);
        let mut horizons = vec![horizon; picked.len()];
        for (&index, least) in picked.iter().zip(&mut horizons).rev() {
            *least = horizon;
            horizon = horizon.min(block.outline.time(index as usize));
        }
        let key = |index: u32| keys[block.key_of[index as usize] as usize];
        for (picked, horizons) in picked.chunks(BATCH).zip(horizons.chunks(BATCH)) {
            for &index in picked {
                black_box(self.latest[key(index) as usize].as_ref().map(|slot| slot.end));
            }
            for (&index, &horizon) in picked.iter().zip(horizons) {
                let (row, time) =
                    (block.row_of[index as usize], block.outline.time(index as usize));
                self.add(key(index), &block.rows, row, time, horizon)?;
                self.order += 1;
            }
        }
        if let Some(&horizon) = horizons.last().filter(|_| self.waiting.len() > 2 * self.swept) {
            let done: Vec<_> = self.waiting.extract_if(|_, slot| slot.end < horizon).collect();
            done.into_iter().for_each(|((key, _), slot)| self.emit(key, slot));
            self.swept = self.waiting.len();
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, key: u32, rows: &Rows, row: u32, time: Time, horizon: Time) -> Result<()> {
        let end = *self.periods.of(time).end();
        let fresh = || Slot { end, order: self.order, state: self.blend.start(rows, row, time) };
        let slot = match &mut self.latest[key as usize] {
            Some(slot) if slot.end == end => slot,
            Some(slot) if slot.end > end => match self.waiting.entry((key, end)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(fresh());
                    return Ok(());
                }
            },
            latest => {
                match latest.replace(fresh()) {
                    Some(old) if old.end < horizon => self.emit(key, old),
                    Some(old) => drop(self.waiting.insert((key, old.end), old)),
                    None => {}
                }
                return Ok(());
            }
        };
        if !B::SPANS_STREAMS && slot.order < self.stream_start {
            return Err(self.clash(key, time));
        }
        self.blend.add(&mut slot.state, rows, row, time);
        Ok(())
    }

    #[cold]
    fn clash(&self, key: u32, time: Time) -> HistoryError {
        let key = text(self.keys.sequences.get(key));
        let name = self.model.object_name(key, self.model.bucket_of(time));
        HistoryError::Unmergeable(format!(
            "different streams have events of one entity in one bucket, {name:?}, \
             so neither is the later"
        ))
    }

    #[inline]
    fn emit(&mut self, key: u32, Slot { order, state, .. }: Slot<B::State>) {
        let (numbers, key) = ([key, B::row(&state)], self.keys.sequences.get(key));
        let (attributes, first, last) = self.blend.finish(state);
        (self.visit)(Object { key, attributes, first, last, order, numbers });
    }

    fn finish(mut self) {
        for ((key, _), slot) in std::mem::take(&mut self.waiting) {
            self.emit(key, slot);
        }
        for (key, slot) in (0..).zip(std::mem::take(&mut self.latest)) {
            slot.into_iter().for_each(|slot| self.emit(key, slot));
        }
    }
}

impl History {
    /// Visits each object that the events in the ranges make, in no fixed order.
    ///
    /// Time is linear in the events. Memory follows the keys and the distinct rows and, in the
    /// temporal model, the objects that a late event has yet to reach.
    pub fn objects(&self, ranges: &Ranges, mut visit: impl FnMut(Object)) -> Result<()> {
        match self.settings().model {
            Model::Pairs => self.pairs_per(ranges, |_| Time::MIN..=Time::MAX, visit),
            Model::Temporal { bucket } => self.fold::<Latest>(ranges, of_length(bucket), visit),
            Model::Rows => {
                let mut order = 0;
                self.events(ranges, |event| {
                    let (attributes, time) = (event.attributes, event.time.unwrap_or_default());
                    let (key, numbers) = Default::default();
                    visit(Object { key, attributes, first: time, last: time, order, numbers });
                    order += 1;
                    Ok(())
                })
            }
        }
    }

    /// The objects of the pairs model, made afresh in each period.
    pub(super) fn pairs_per(
        &self,
        ranges: &Ranges,
        period: impl Fn(Time) -> RangeInclusive<Time>,
        visit: impl FnMut(Object),
    ) -> Result<()> {
        self.fold::<Union>(ranges, period, visit)
    }

    fn fold<B: Blend>(
        &self,
        ranges: &Ranges,
        period: impl Fn(Time) -> RangeInclusive<Time>,
        visit: impl FnMut(Object),
    ) -> Result<()> {
        let parts = self.blocks(ranges)?;
        let mut horizons = vec![Time::MAX; parts.len()];
        for place in (1..parts.len()).rev() {
            horizons[place - 1] = horizons[place].min(parts[place].label.span.earliest);
        }
        let mut fold = Fold {
            model: self.settings().model,
            blend: B::default(),
            periods: Periods::new(period),
            keys: Dictionary::default(),
            latest: Vec::new(),
            waiting: HashMap::default(),
            swept: 0,
            order: 0,
            stream_start: 0,
            visit,
        };
        let mut stream = None;
        for (part, horizon) in parts.iter().zip(horizons) {
            let block = self.block(part.node.index)?;
            if stream.replace(block.stream) != Some(block.stream) {
                fold.stream_start = fold.order;
            }
            fold.take(&block, &ranges.pick(&block.outline, part.overlap), horizon)?;
        }
        fold.finish();
        Ok(())
    }
}
