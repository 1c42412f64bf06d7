//! One pass from events to objects, in the models where an object has several.
//!
//! An object is a key in a period. Each key has a slot for its latest period, so events that come
//! in order need no look-up but the key's. An object is passed on once no later event can fall in
//! its period, which the labels tell. So memory follows the keys and the disorder, not the objects.

use std::collections::hash_map::Entry;
use std::hint::black_box;
use std::mem::take;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::blend::Blend;
use super::block::{Block, text};
use super::dictionary::Dictionary;
use super::error::{HistoryError, Result};
use super::objects::Object;
use super::period::Periods;
use super::ranges::Overlap;
use super::rows::Rows;
use super::share::{ELSEWHERE, Share};
use super::tree::Part;
use crate::{Model, Time};

/// The slots of so many events are read ahead in one short loop, so that their cache misses overlap.
const BATCH: usize = 256;

/// What finding a slot by its key takes, beside the key's text.
const ENTRY_BYTES: usize = 24;

struct Slot<S> {
    /// The last instant of its period.
    end: Time,
    order: u64,
    state: S,
}

pub(super) struct Fold<B: Blend, P, V> {
    model: Model,
    blend: B,
    periods: Periods<P>,
    /// The objects that this pass is to make.
    pub share: Share,
    keys: Dictionary<u8>,
    /// For each key, the object of its latest period.
    latest: Vec<Option<Slot<B::State>>>,
    /// The other objects that may yet get an event, and how many were left by the last sweep.
    waiting: HashMap<(u32, Time), Slot<B::State>>,
    swept: usize,
    /// The number of events so far, and of those before the present stream.
    order: u64,
    stream_start: u64,
    stream: Option<u64>,
    visit: V,
}

impl<B: Blend, P: Fn(Time) -> RangeInclusive<Time>, V: FnMut(Object)> Fold<B, P, V> {
    pub fn new(model: Model, period: P, share: Share, visit: V) -> Self {
        Self {
            model,
            blend: B::default(),
            periods: Periods::new(period),
            share,
            keys: Dictionary::default(),
            latest: Vec::new(),
            waiting: HashMap::default(),
            swept: 0,
            order: 0,
            stream_start: 0,
            stream: None,
            visit,
        }
    }

    /// Counts a whole block unread, if an earlier pass has made all of its objects.
    pub fn skips(&mut self, Part { label, overlap, .. }: &Part) -> bool {
        let is_done = *overlap == Overlap::All
            && *self.periods.of(label.span.newest).end() < self.share.since;
        if is_done {
            self.turn_to(label.stream);
            self.order += label.span.events;
        }
        is_done
    }

    fn turn_to(&mut self, stream: u64) {
        if self.stream.replace(stream) != Some(stream) {
            self.stream_start = self.order;
        }
    }

    /// Takes in some events of a block. No later block has a time before `horizon`.
    pub fn take(&mut self, block: &Block, picked: &[u32], horizon: Time) -> Result<()> {
        self.turn_to(block.stream);
        self.blend.enter(&block.rows);
        let keys = self.share.numbers(&block.keys, &mut self.keys);
        self.latest.resize_with(self.keys.sequences.len(), || None);
        let time = |&index: &u32| block.outline.time(index as usize);
        let mut after_batches = vec![horizon; picked.len().div_ceil(BATCH)];
        for (place, batch) in picked.chunks(BATCH).enumerate().skip(1).rev() {
            after_batches[place - 1] = batch.iter().map(time).fold(after_batches[place], Time::min);
        }
        let (mut own, mut horizons) = ([(0_u32, 0); BATCH], [0; BATCH]);
        for (batch, mut least) in picked.chunks(BATCH).zip(after_batches) {
            for (index, horizon) in batch.iter().zip(&mut horizons).rev() {
                (*horizon, least) = (least, least.min(time(index)));
            }
            let (start, mut count) = (self.order, 0);
            for (place, &index) in (0..).zip(batch) {
                let key = keys[block.key_of[index as usize] as usize];
                own[count] = (place, key);
                count += usize::from(key != ELSEWHERE);
            }
            for &(_, key) in &own[..count] {
                black_box(self.latest[key as usize].as_ref().map(|slot| slot.end));
            }
            for &(place, key) in &own[..count] {
                let (index, horizon) = (&batch[place as usize], horizons[place as usize]);
                self.order = start + u64::from(place);
                self.add(key, &block.rows, block.row_of[*index as usize], time(index), horizon)?;
            }
            self.order = start + batch.len() as u64;
        }
        if self.waiting.len() > 2 * self.swept {
            self.sweep(horizon);
        }
        Ok(())
    }

    fn sweep(&mut self, horizon: Time) {
        let done: Vec<_> = self.waiting.extract_if(|_, slot| slot.end < horizon).collect();
        done.into_iter().for_each(|((key, _), slot)| self.emit(key, slot));
        self.swept = self.waiting.len();
    }

    /// About how much memory its keys and objects take.
    pub fn bytes(&self) -> usize {
        let (keys, slot) = (&self.keys.sequences, size_of::<Option<Slot<B::State>>>());
        let entries = keys.len() + 2 * self.waiting.len();
        entries * (slot + ENTRY_BYTES) + keys.items().len() + self.blend.heap()
    }

    pub fn key_count(&self) -> usize {
        self.keys.sequences.len()
    }

    /// Passes on every object that ends before the horizon, and forgets the keys left with none.
    /// Their numbers change.
    pub fn let_go(&mut self, horizon: Time) {
        self.sweep(horizon);
        for key in 0..self.latest.len() {
            if let Some(slot) = self.latest[key].take_if(|slot| slot.end < horizon) {
                self.emit(key as u32, slot);
            }
        }
        // A key's waiting objects end before its latest, so they are gone if that is.
        if self.latest.iter().any(Option::is_none) {
            self.retain(|_| true);
        }
    }

    /// Leaves about half of its keys to another pass, after a [`Self::let_go`] at this horizon.
    pub fn halve(&mut self, horizon: Time) -> Option<Share> {
        let rest = self.share.halve(horizon)?;
        let share = self.share.clone();
        self.retain(|key| share.has(key));
        Some(rest)
    }

    fn retain(&mut self, stays: impl Fn(&[u8]) -> bool) {
        let old = take(&mut self.keys).sequences;
        let mut numbers = vec![ELSEWHERE; old.len()];
        for ((slot, key), number) in self.latest.iter_mut().zip(old.iter()).zip(&mut numbers) {
            if slot.is_some() && stays(key) {
                *number = self.keys.add(key);
            } else if let Some(slot) = slot.take() {
                self.blend.finish(slot.state);
            }
        }
        self.latest.retain(Option::is_some);
        for ((key, end), slot) in take(&mut self.waiting) {
            match numbers[key as usize] {
                ELSEWHERE => _ = self.blend.finish(slot.state),
                key => _ = self.waiting.insert((key, end), slot),
            }
        }
        self.swept = self.waiting.len();
    }

    #[inline]
    fn add(&mut self, key: u32, rows: &Rows, row: u32, time: Time, horizon: Time) -> Result<()> {
        let end = *self.periods.of(time).end();
        if end < self.share.since {
            return Ok(());
        }
        let mut fresh =
            || Slot { end, order: self.order, state: self.blend.start(rows, row, time) };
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

    pub fn finish(mut self) {
        for ((key, _), slot) in take(&mut self.waiting) {
            self.emit(key, slot);
        }
        for (key, slot) in (0..).zip(take(&mut self.latest)) {
            slot.into_iter().for_each(|slot| self.emit(key, slot));
        }
    }
}
