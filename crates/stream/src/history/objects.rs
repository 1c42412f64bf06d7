//! From events to objects, in as many passes as their keys need.

use std::cell::LazyCell;
use std::ops::RangeInclusive;

use concepta_core::AttributeId;

use super::blend::{Blend, Latest, Union};
use super::block::text;
use super::error::Result;
use super::fold::Fold;
use super::period::of_length;
use super::share::Share;
use super::{History, Ranges};
use crate::{Model, Time};

/// The memory for keys, unless another is given. It holds just under 2^20 short ones, beyond which
/// their arrays would double.
pub(super) const KEY_BYTES: usize = 80 << 20;

/// Which keys are held at once.
#[derive(Clone, Copy)]
pub(crate) enum Keys<'a> {
    /// Those that fit the budget.
    Bounded,
    /// All, for a visitor that keeps them anyway. After each block, this may refuse their bytes.
    All(&'a dyn Fn(usize) -> Result<()>),
}

/// An object of some ranges, as the model makes it from their events.
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    pub(super) key: &'a [u8],
    /// Its attributes, rising, as ids in the vocabulary.
    pub attributes: &'a [AttributeId],
    /// Its least time, or 0 if events have none. In the temporal model, that of its latest event.
    pub first: Time,
    /// Its greatest time. It differs from the least only in the pairs model.
    pub last: Time,
    /// How many events of the ranges come before its first.
    pub order: u64,
    /// In the temporal model, small numbers that stand for its key and its row, while
    /// [all keys](Keys::All) are held.
    pub(crate) numbers: [u32; 2],
}

impl<'a> Object<'a> {
    /// Its key or entity. Empty in the rows model.
    pub fn key(&self) -> &'a str {
        text(self.key)
    }
}

impl History {
    /// Sets about how much memory a question may take for keys: 80 MB by default. Where that is too
    /// little, it reads its ranges several times, each for a part of the keys.
    pub fn set_key_budget(&mut self, bytes: usize) {
        self.key_budget = bytes;
    }

    /// Lets keys that outgrow that budget take as many bytes as `room` then gives, if that is more.
    pub fn lend_keys(&mut self, room: fn() -> u64) {
        self.key_room = room;
    }

    /// Visits each object that the events in the ranges make, in no fixed order.
    ///
    /// Time is linear in the events, while the keys fit their [budget](Self::set_key_budget). In
    /// the temporal model, memory also follows the distinct rows.
    pub fn objects(&self, ranges: &Ranges, visit: impl FnMut(Object)) -> Result<()> {
        self.objects_holding(Keys::Bounded, ranges, visit)
    }

    pub(crate) fn objects_holding(
        &self,
        keys: Keys,
        ranges: &Ranges,
        mut visit: impl FnMut(Object),
    ) -> Result<()> {
        match self.settings().model {
            Model::Pairs => self.fold::<Union>(keys, ranges, |_| Time::MIN..=Time::MAX, visit),
            Model::Temporal { bucket } => {
                self.fold::<Latest>(keys, ranges, of_length(bucket), visit)
            }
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
        self.fold::<Union>(Keys::Bounded, ranges, period, visit)
    }

    fn fold<B: Blend>(
        &self,
        keys: Keys,
        ranges: &Ranges,
        period: impl Fn(Time) -> RangeInclusive<Time>,
        mut visit: impl FnMut(Object),
    ) -> Result<()> {
        let parts = self.blocks(ranges)?;
        let mut horizons = vec![Time::MAX; parts.len()];
        for place in (1..parts.len()).rev() {
            horizons[place - 1] = horizons[place].min(parts[place].label.span.earliest);
        }
        // A few keys may be too much alone, and halving them would leave most passes with none.
        let (room, few) = (LazyCell::new(self.key_room), 3 + (self.key_budget >> 20));
        let (mut shares, mut width) = (vec![Share::ALL], Share::ALL.width());
        while let Some(mut share) = shares.pop() {
            shares.extend(share.narrow(width));
            let mut fold = Fold::<B, _, _>::new(self.settings().model, &period, share, &mut visit);
            let mut most = self.key_budget;
            for (part, &horizon) in parts.iter().zip(&horizons) {
                if fold.skips(part) {
                    continue;
                }
                let block = self.block(part.node.index)?;
                fold.take(&block, &ranges.pick(&block.outline, part.overlap), horizon)?;
                if let Keys::All(check) = keys {
                    check(fold.bytes())?;
                } else if fold.bytes() > most && horizon < Time::MAX {
                    fold.let_go(horizon);
                    let budget = self.key_budget.max(usize::try_from(*room).unwrap_or(usize::MAX));
                    while fold.bytes() > budget / 4 * 3 && fold.key_count() > few {
                        let Some(rest) = fold.halve(horizon) else { break };
                        shares.push(rest);
                        width = fold.share.width();
                    }
                    most =
                        budget.min(2 * fold.bytes()).max(self.key_budget).max(fold.bytes() / 4 * 5);
                }
            }
            fold.finish();
        }
        Ok(())
    }
}
