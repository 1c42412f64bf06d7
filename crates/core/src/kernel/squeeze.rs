//! Gathers the bits at some positions of many words into their low ends, as x86's `pext` does.

use super::{Block, Kernel, LANES};

/// Some bits of some words, and where they go.
pub(crate) struct Squeeze<'a> {
    pub words: &'a [u64],
    /// The places of the words to take, in the low halves.
    pub chosen: &'a [u64],
    pub positions: u64,
    /// Each result is moved up by this much, which is below 64.
    pub shift: u32,
    /// Each result is joined to its word here.
    pub low: &'a mut [u64],
    /// What does not fit there is written here. It is unused if all does.
    pub high: &'a mut [u64],
}

impl Squeeze<'_> {
    #[inline(always)]
    fn overflows(&self) -> bool {
        self.shift + self.positions.count_ones() > 64
    }

    /// With a processor's own instruction.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn word_by_word(self, extract: impl Fn(u64, u64) -> u64) {
        let (overflows, Self { words, chosen, positions, shift, low, high }) =
            (self.overflows(), self);
        if overflows {
            for ((low, high), &place) in low.iter_mut().zip(high).zip(chosen) {
                let packed = extract(words[place as u32 as usize], positions);
                (*low, *high) = (*low | packed << shift, packed >> (64 - shift));
            }
        } else {
            for (low, &place) in low.iter_mut().zip(chosen) {
                *low |= extract(words[place as u32 as usize], positions) << shift;
            }
        }
    }

    /// Eight words at a time. A bit must move down by the number of gaps below it. Stage `s` moves,
    /// by 2^s, the bits for which that number has bit `s` set; no two ever collide.
    #[inline(always)]
    pub(super) fn in_stages<K: Kernel>(self, k: K) {
        let (overflows, Self { words, chosen, positions, shift, low, high }) =
            (self.overflows(), self);
        let (mut held, mut gaps, mut stages) = (positions, !positions << 1, [0; 6]);
        for (stage, moving) in stages.iter_mut().enumerate() {
            let odd = (0..6).fold(gaps, |parity, step| parity ^ parity << (1 << step));
            *moving = held & odd;
            held = held ^ *moving | *moving >> (1 << stage);
            gaps &= !odd;
        }
        for (block, chosen) in chosen.chunks(LANES).enumerate() {
            let mut taken: Block = [0; LANES];
            for (lane, taken) in taken.iter_mut().enumerate() {
                *taken = words[chosen[lane.min(chosen.len() - 1)] as u32 as usize];
            }
            let mut lanes = k.and(k.load(&taken), k.splat(positions));
            for (stage, &moving) in stages.iter().enumerate() {
                let moved = k.shift_right(k.and(lanes, k.splat(moving)), 1 << stage);
                lanes = k.or(k.without(lanes, k.splat(moving)), moved);
            }
            let (packed, places) = (k.store(lanes), block * LANES..block * LANES + chosen.len());
            low[places.clone()].iter_mut().zip(packed).for_each(|(low, it)| *low |= it << shift);
            if overflows {
                high[places]
                    .iter_mut()
                    .zip(packed)
                    .for_each(|(high, it)| *high = it >> (64 - shift));
            }
        }
    }
}
