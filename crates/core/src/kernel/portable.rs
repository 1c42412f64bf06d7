//! The kernel for any processor. The `wide` crate gives it the vectors that every processor of a
//! family has, such as SSE2, and plain words where there are none.

use std::mem::MaybeUninit;

use bytemuck::cast;
use wide::{u32x4, u64x2};

use super::{Block, Kernel};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

type Quad = [u64x2; 4];

/// Evaluates an expression for each pair of lanes of the named blocks.
macro_rules! each {
    (|$($quad:ident),*| $pair:expr) => {[
        { $(let $quad = $quad[0];)* $pair },
        { $(let $quad = $quad[1];)* $pair },
        { $(let $quad = $quad[2];)* $pair },
        { $(let $quad = $quad[3];)* $pair },
    ]};
}

/// Defines kernel methods, which must all be inlined.
macro_rules! methods {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result $body
    )*};
}

impl Kernel for Portable {
    type Lanes = Quad;
    type Mask = Quad;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    methods! {
        fn splat(word: u64) -> Quad { [u64x2::splat(word); 4] }
        fn load(block: &Block) -> Quad { cast(*block) }
        fn store(lanes: Quad) -> Block { cast(lanes) }
        fn and(a: Quad, b: Quad) -> Quad { each!(|a, b| a & b) }
        fn or(a: Quad, b: Quad) -> Quad { each!(|a, b| a | b) }
        fn without(a: Quad, b: Quad) -> Quad { each!(|a, b| a & !b) }
        fn add(a: Quad, b: Quad) -> Quad { each!(|a, b| a + b) }
        fn shift_left(a: Quad, places: u32) -> Quad { each!(|a| a << places) }
        fn shift_right(a: Quad, places: u32) -> Quad { each!(|a| a >> places) }
        fn count_ones(a: Quad) -> Quad { each!(|a| cast(a.to_array().map(|word| u64::from(word.count_ones())))) }
        fn equal(a: Quad, b: Quad) -> Quad { each!(|a, b| equal(a, b)) }
        // The difference is negative if the second is less.
        fn greater(a: Quad, b: Quad) -> Quad { each!(|a, b| u64x2::ZERO - ((b - a) >> 63u32)) }
        fn select(mask: Quad, chosen: Quad, other: Quad) -> Quad {
            each!(|mask, chosen, other| chosen & mask | other & !mask)
        }
        fn spread(mask: Quad) -> Quad { mask }
        fn bits(mask: Quad) -> u8 {
            let [a, b, c, d] = each!(|mask| mask.to_bitmask());
            (a | b << 2 | c << 4 | d << 6) as u8
        }
    }

    #[inline(always)]
    fn write_chosen(self, lanes: Quad, chosen: u8, to: &mut [MaybeUninit<u64>; 8]) {
        let mut next = 0;
        for (lane, word) in self.store(lanes).into_iter().enumerate() {
            to[next].write(word);
            next += usize::from(chosen >> lane & 1);
        }
    }
}

/// SSE2 compares only half words.
#[inline(always)]
fn equal(a: u64x2, b: u64x2) -> u64x2 {
    let halves: u64x2 = cast(cast::<_, u32x4>(a).simd_eq(cast::<_, u32x4>(b)));
    halves & (halves << 32u32 | halves >> 32u32)
}
