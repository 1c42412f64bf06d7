//! Finds the members of the [`Floor`] that have the most in common with a row.
//!
//! A member's *cut* is the set of the row's attributes that it has. The cuts are put together from
//! the holders of those attributes alone, so the width of the context plays no part. The holders of
//! rare attributes are visited one by one, and those of common attributes are ruled out in bulk.

use super::{Floor, STRETCH};
use crate::edit::add_atom::Maximal;
use crate::edit::lenses::RowLens;
use crate::kernel::{Block, LANES};
use crate::{AttributeId, bits};

/// A set of places in the row.
trait Cut: Clone + PartialEq + AsRef<[u64]> + AsMut<[u64]> {}
impl<T: Clone + PartialEq + AsRef<[u64]> + AsMut<[u64]>> Cut for T {}

/// Slots whose cuts are maximal among those offered, one for each such cut.
struct Best<C> {
    cuts: Vec<C>,
    slots: Vec<u32>,
}

impl<C: Cut> Best<C> {
    #[inline]
    fn offer(&mut self, slot: u32, cut: &C) {
        if self.cuts.iter().any(|held| bits::is_subset(cut.as_ref(), held.as_ref())) {
            return;
        }
        for place in (0..self.cuts.len()).rev() {
            if bits::is_subset(self.cuts[place].as_ref(), cut.as_ref()) {
                self.cuts.swap_remove(place);
                self.slots.swap_remove(place);
            }
        }
        self.cuts.push(cut.clone());
        self.slots.push(slot);
    }
}

/// A common attribute of the row: its place there, and its holders.
type Common<'a> = (usize, &'a [Block]);

impl Floor {
    /// The members whose cuts by a row are maximal. `visits` is space that is all zeros, and is
    /// left so.
    pub(in crate::edit) fn nearest<L: RowLens>(
        &self,
        lens: &L,
        row: &[AttributeId],
        visits: &mut Vec<u32>,
    ) -> Maximal<L> {
        match row.len().div_ceil(64) {
            ..=1 => self.nearest_by(lens, row, visits, [0]),
            2 => self.nearest_by(lens, row, visits, [0; 2]),
            words => self.nearest_by(lens, row, visits, vec![0; words]),
        }
    }

    fn nearest_by<L: RowLens, C: Cut>(
        &self,
        lens: &L,
        row: &[AttributeId],
        visits: &mut Vec<u32>,
        empty: C,
    ) -> Maximal<L> {
        let holders = row.iter().map(|&attribute| &self.holders(attribute).bits[..]);
        let common: Vec<_> = holders.enumerate().filter(|(_, bits)| !bits.is_empty()).collect();
        let mut best = Best { cuts: Vec::with_capacity(32), slots: Vec::with_capacity(32) };
        if common.len() < row.len() {
            self.offer_rare(row, &common, visits, &empty, &mut best);
        }
        self.offer_common(&common, &empty, &mut best);
        let found = best.slots.iter().zip(&best.cuts).map(|(&slot, cut)| {
            let attributes = bits::ones(cut.as_ref()).map(|place| row[place]);
            (self.slots[slot as usize], lens.cut_of(attributes))
        });
        Maximal(found.collect())
    }

    /// Offers each member that has a rare attribute of the row.
    fn offer_rare<C: Cut>(
        &self,
        row: &[AttributeId],
        common: &[Common],
        visits: &mut Vec<u32>,
        empty: &C,
        best: &mut Best<C>,
    ) {
        visits.resize(visits.len().max(self.slots.len()), 0);
        let holders = row.iter().map(|&attribute| self.holders(attribute));
        let rare = holders.enumerate().filter(|(_, holders)| holders.bits.is_empty());
        // A slot's entry of `visits` is its place in `found`, counted from 1.
        let mut found = Vec::with_capacity(rare.clone().map(|(_, rare)| rare.list.len()).sum());
        for (place, holders) in rare {
            for &slot in &holders.list {
                let visit = &mut visits[slot as usize];
                if *visit == 0 {
                    found.push((slot, empty.clone()));
                    *visit = found.len() as u32;
                }
                bits::insert(found[*visit as usize - 1].1.as_mut(), place);
            }
        }
        for &(place, holders) in common {
            for (slot, cut) in &mut found {
                cut.as_mut()[place / 64] |= bit(holders, *slot) << (place % 64);
            }
        }
        // Most cuts lie in the same one as the cut before them, which is therefore tried first.
        let mut likely = None::<C>;
        for (slot, cut) in found {
            visits[slot as usize] = 0;
            let includes = |held: &C| bits::is_subset(cut.as_ref(), held.as_ref());
            if !likely.as_ref().is_some_and(includes) && self.is_in_use(slot) {
                best.offer(slot, &cut);
                likely = best.cuts.iter().find(|held| includes(held)).cloned();
            }
        }
    }

    /// Offers the members whose common attributes lie in no cut that was found before.
    fn offer_common<C: Cut>(&self, common: &[Common], empty: &C, best: &mut Best<C>) {
        let mut all = empty.clone();
        common.iter().for_each(|&(place, _)| bits::insert(all.as_mut(), place));
        // For each cut that matters, the common attributes that it lacks.
        let lacking = |cut: &C| {
            let mut lacking = all.clone();
            lacking.as_mut().iter_mut().zip(cut.as_ref()).for_each(|(all, cut)| *all &= !cut);
            lacking
        };
        let mut gaps = Vec::<C>::with_capacity(32);
        let note = |gaps: &mut Vec<C>, gap: C| {
            if !gaps.iter().any(|held| bits::is_subset(held.as_ref(), gap.as_ref())) {
                gaps.retain(|held| !bits::is_subset(gap.as_ref(), held.as_ref()));
                gaps.push(gap);
            }
        };
        best.cuts.iter().for_each(|cut| note(&mut gaps, lacking(cut)));
        let mut columns = vec![[0; LANES]; common.last().map_or(0, |&(place, _)| place + 1)];
        // The newest members go first: in sorted data they are the most like the row.
        for (stretch, &in_use) in self.in_use.iter().enumerate().rev() {
            if gaps.first() == Some(empty) {
                return;
            }
            for &(place, holders) in common {
                columns[place] = holders.get(stretch).copied().unwrap_or_default();
            }
            // A member adds something only if it has an attribute of every gap.
            let keep_filling = |open: Block, gap: &C| -> Block {
                let mut filling = [0; LANES];
                for (word, &places) in gap.as_ref().iter().enumerate() {
                    for column in bits::ones_of(places).map(|bit| &columns[64 * word + bit]) {
                        filling = std::array::from_fn(|lane| filling[lane] | column[lane]);
                    }
                }
                std::array::from_fn(|lane| open[lane] & filling[lane])
            };
            let mut open = gaps.iter().fold(in_use, keep_filling);
            while !is_empty(&open) {
                // Asking for one attribute after another leads to a cut that none here exceeds.
                let (mut chosen, mut cut) = (open, empty.clone());
                for &(place, _) in common {
                    let fewer = std::array::from_fn(|lane| chosen[lane] & columns[place][lane]);
                    if !is_empty(&fewer) {
                        chosen = fewer;
                        bits::insert(cut.as_mut(), place);
                    }
                }
                let member = bits::ones(&chosen).next().expect("some member is always left");
                best.offer((stretch * STRETCH + member) as u32, &cut);
                open = keep_filling(open, &lacking(&cut));
                note(&mut gaps, lacking(&cut));
            }
        }
    }
}

/// One if the slot is among the holders, and otherwise zero.
#[inline(always)]
fn bit(holders: &[Block], slot: u32) -> u64 {
    holders.as_flattened().get(slot as usize / 64).map_or(0, |word| word >> (slot % 64) & 1)
}

#[inline(always)]
fn is_empty(slots: &Block) -> bool {
    slots.iter().fold(0, |any, word| any | word) == 0
}
