//! The kernel for ARM64 processors, which all have NEON: four registers hold a block.

use std::arch::aarch64::*;
use std::mem::{MaybeUninit, transmute};

use super::{Block, Kernel, intrinsics};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon;

type Quad = [uint64x2_t; 4];

/// For a pair whose first word is not chosen, and for one whose is: the bytes that bring the chosen
/// words to the front.
const FRONT: [[u64; 2]; 2] =
    [[0x0f0e_0d0c_0b0a_0908; 2], [0x0706_0504_0302_0100, 0x0f0e_0d0c_0b0a_0908]];

macro_rules! each {
    ($operation:ident($($quad:ident),*)) => {[
        $operation($($quad[0]),*),
        $operation($($quad[1]),*),
        $operation($($quad[2]),*),
        $operation($($quad[3]),*),
    ]};
}

impl Neon {
    intrinsics! {
        fn compress_pair(pair: uint64x2_t, chosen: u8) -> [u64; 2] {
            let order = transmute::<[u64; 2], uint8x16_t>(FRONT[usize::from(chosen & 1)]);
            transmute::<uint8x16_t, [u64; 2]>(vqtbl1q_u8(vreinterpretq_u8_u64(pair), order))
        }
    }
}

impl Kernel for Neon {
    type Lanes = Quad;
    type Mask = Quad;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn spread(self, mask: Quad) -> Quad {
        mask
    }

    #[inline(always)]
    fn write_chosen(self, lanes: Quad, chosen: u8, to: &mut [MaybeUninit<u64>; 8]) {
        let mut next = 0;
        for (pair, lanes) in lanes.into_iter().enumerate() {
            let chosen = chosen >> (2 * pair) & 3;
            to[next..next + 2]
                .copy_from_slice(&self.compress_pair(lanes, chosen).map(MaybeUninit::new));
            next += usize::from(chosen - (chosen >> 1));
        }
    }

    intrinsics! {
        fn splat(word: u64) -> Quad { [vdupq_n_u64(word); 4] }
        fn load(block: &Block) -> Quad { transmute::<Block, Quad>(*block) }
        fn store(lanes: Quad) -> Block { transmute::<Quad, Block>(lanes) }
        fn and(a: Quad, b: Quad) -> Quad { each!(vandq_u64(a, b)) }
        fn or(a: Quad, b: Quad) -> Quad { each!(vorrq_u64(a, b)) }
        fn without(a: Quad, b: Quad) -> Quad { each!(vbicq_u64(a, b)) }
        fn add(a: Quad, b: Quad) -> Quad { each!(vaddq_u64(a, b)) }
        fn shift_left(a: Quad, places: u32) -> Quad {
            let places = [vdupq_n_s64(places.into()); 4];
            each!(vshlq_u64(a, places))
        }
        fn shift_right(a: Quad, places: u32) -> Quad {
            let places = [vdupq_n_s64(-i64::from(places)); 4];
            each!(vshlq_u64(a, places))
        }
        fn count_ones(a: Quad) -> Quad {
            let bytes = each!(vreinterpretq_u8_u64(a));
            let counts = each!(vcntq_u8(bytes));
            let counts = each!(vpaddlq_u8(counts));
            let counts = each!(vpaddlq_u16(counts));
            each!(vpaddlq_u32(counts))
        }
        fn equal(a: Quad, b: Quad) -> Quad { each!(vceqq_u64(a, b)) }
        fn greater(a: Quad, b: Quad) -> Quad { each!(vcgtq_u64(a, b)) }
        fn select(mask: Quad, chosen: Quad, other: Quad) -> Quad {
            each!(vbslq_u64(mask, chosen, other))
        }
        fn bits(mask: Quad) -> u8 {
            // Each lane is narrowed to 16 bits, keeps its own bit of them, and all are added up.
            let [a, b, c, d] = each!(vreinterpretq_u32_u64(mask));
            let (low, high) = (vuzp1q_u32(a, b), vuzp1q_u32(c, d));
            let lanes = vuzp1q_u16(vreinterpretq_u16_u32(low), vreinterpretq_u16_u32(high));
            let own = transmute::<[u16; 8], uint16x8_t>([1, 2, 4, 8, 16, 32, 64, 128]);
            vaddvq_u16(vandq_u16(lanes, own)) as u8
        }
    }
}
