//! The kernel for any processor, in plain Rust that the compiler vectorises where it can.

use std::array::from_fn;
use std::mem::MaybeUninit;

use super::{Block, Kernel};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

macro_rules! lanewise {
    ($($name:ident: |$a:ident, $b:ident| $lane:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: Block, b: Block) -> Block {
            from_fn(|lane| {
                let ($a, $b) = (a[lane], b[lane]);
                $lane
            })
        }
    )*};
}

impl Kernel for Portable {
    type Lanes = Block;
    type Mask = Block;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    lanewise! {
        and: |a, b| a & b;
        or: |a, b| a | b;
        without: |a, b| a & !b;
        add: |a, b| a.wrapping_add(b);
        equal: |a, b| u64::from(a == b).wrapping_neg();
        greater: |a, b| u64::from(a > b).wrapping_neg();
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Block {
        [word; 8]
    }

    #[inline(always)]
    fn load(self, block: &Block) -> Block {
        *block
    }

    #[inline(always)]
    fn store(self, lanes: Block) -> Block {
        lanes
    }

    #[inline(always)]
    fn shift_left(self, a: Block, places: u32) -> Block {
        from_fn(|lane| a[lane] << places)
    }

    #[inline(always)]
    fn shift_right(self, a: Block, places: u32) -> Block {
        from_fn(|lane| a[lane] >> places)
    }

    #[inline(always)]
    fn count_ones(self, a: Block) -> Block {
        from_fn(|lane| a[lane].count_ones().into())
    }

    #[inline(always)]
    fn select(self, mask: Block, chosen: Block, other: Block) -> Block {
        self.or(self.and(chosen, mask), self.without(other, mask))
    }

    #[inline(always)]
    fn bits(self, mask: Block) -> u8 {
        (0..8).fold(0, |bits, lane| bits | mask[lane] & 1 << lane) as u8
    }

    #[inline(always)]
    fn spread(self, mask: Block) -> Block {
        mask
    }

    #[inline(always)]
    fn write_chosen(self, lanes: Block, chosen: u8, to: &mut [MaybeUninit<u64>; 8]) {
        let mut next = 0;
        for (lane, word) in lanes.into_iter().enumerate() {
            to[next].write(word);
            next += usize::from(chosen >> lane & 1);
        }
    }
}
