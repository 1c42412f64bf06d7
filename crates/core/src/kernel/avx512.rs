//! The kernel for x86-64 processors with AVX-512: one register holds a block.

use std::arch::x86_64::*;
use std::mem::{MaybeUninit, transmute};

use super::{Block, Kernel, Squeeze, intrinsics};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = super::avx2::Avx2::detect().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vpopcntdq");
        present.then_some(Self(()))
    }

    intrinsics! {
        fn extract(word: u64, positions: u64) -> u64 { _pext_u64(word, positions) }
    }
}

impl Kernel for Avx512 {
    type Lanes = __m512i;
    type Mask = __mmask8;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512dq,avx512vl,avx512bw,avx512vpopcntdq")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found each of these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn bits(self, mask: u8) -> u8 {
        mask
    }

    #[inline(always)]
    fn squeeze(self, squeeze: Squeeze) {
        squeeze.word_by_word(
            #[inline(always)]
            |word, positions| self.extract(word, positions),
        );
    }

    intrinsics! {
        fn splat(word: u64) -> __m512i { _mm512_set1_epi64(word as i64) }
        fn load(block: &Block) -> __m512i { transmute::<Block, __m512i>(*block) }
        fn store(lanes: __m512i) -> Block { transmute::<__m512i, Block>(lanes) }
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn without(a: __m512i, b: __m512i) -> __m512i { _mm512_andnot_si512(b, a) }
        fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi64(a, b) }
        fn shift_left(a: __m512i, places: u32) -> __m512i {
            _mm512_sllv_epi64(a, _mm512_set1_epi64(places.into()))
        }
        fn shift_right(a: __m512i, places: u32) -> __m512i {
            _mm512_srlv_epi64(a, _mm512_set1_epi64(places.into()))
        }
        fn count_ones(a: __m512i) -> __m512i { _mm512_popcnt_epi64(a) }
        fn equal(a: __m512i, b: __m512i) -> u8 { _mm512_cmpeq_epi64_mask(a, b) }
        fn greater(a: __m512i, b: __m512i) -> u8 { _mm512_cmpgt_epi64_mask(a, b) }
        fn max(a: __m512i, b: __m512i) -> __m512i { _mm512_max_epi64(a, b) }
        fn greatest(lanes: __m512i) -> u64 { _mm512_reduce_max_epi64(lanes) as u64 }
        fn spread(mask: u8) -> __m512i { _mm512_movm_epi64(mask) }
        fn select(mask: u8, chosen: __m512i, other: __m512i) -> __m512i {
            _mm512_mask_blend_epi64(mask, other, chosen)
        }
        fn write_chosen(lanes: __m512i, chosen: u8, to: &mut [MaybeUninit<u64>; 8]) -> () {
            let front = _mm512_mask_compress_epi64(lanes, chosen, lanes);
            *to = transmute::<__m512i, [MaybeUninit<u64>; 8]>(front);
        }
    }
}
