//! The kernel for x86-64 processors with AVX2 and BMI2: two registers hold a block.

use std::arch::x86_64::*;
use std::mem::{MaybeUninit, transmute};

use super::{Block, Kernel, Squeeze, intrinsics};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2 {
    has_quick_pext: bool,
}

type Pair = [__m256i; 2];

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then(|| Self { has_quick_pext: has_quick_pext() })
    }

    /// The kernel as it runs where `pext` is slow.
    #[cfg(test)]
    pub fn without_pext(self) -> Self {
        Self { has_quick_pext: false }
    }
}

/// AMD's processors before Zen 3 (family 0x19), and Hygon's that derive from them, emulate `pext` at
/// up to hundreds of cycles a word.
fn has_quick_pext() -> bool {
    let (signature, maker) = (__cpuid(1).eax, __cpuid(0).ebx.to_le_bytes());
    !matches!(&maker, b"Auth" | b"Hygo")
        || (signature >> 8 & 0xf) + (signature >> 20 & 0xff) >= 0x19
}

/// For each choice among four words, the 32-bit halves that bring the chosen ones to the front.
const FRONT: [[u32; 8]; 16] = {
    let mut table = [[0; 8]; 16];
    let mut choice = 0;
    while choice < 16 {
        let (mut rest, mut to) = (choice, 0);
        while rest != 0 {
            let from = usize::trailing_zeros(rest);
            (table[choice][to], table[choice][to + 1]) = (2 * from, 2 * from + 1);
            (rest, to) = (rest & (rest - 1), to + 2);
        }
        choice += 1;
    }
    table
};

macro_rules! both {
    ($operation:ident($($pair:ident),*)) => {
        [$operation($($pair[0]),*), $operation($($pair[1]),*)]
    };
}

impl Avx2 {
    intrinsics! {
        fn count_half(a: __m256i) -> __m256i {
            let ones = _mm256_broadcastsi128_si256(_mm_setr_epi8(
                0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,
            ));
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(ones, _mm256_and_si256(a, nibble));
            let high = _mm256_and_si256(_mm256_srli_epi64::<4>(a), nibble);
            let bytes = _mm256_add_epi8(low, _mm256_shuffle_epi8(ones, high));
            _mm256_sad_epu8(bytes, _mm256_setzero_si256())
        }
        fn extract(word: u64, positions: u64) -> u64 { _pext_u64(word, positions) }
        fn compress_half(half: __m256i, chosen: u8) -> [u64; 4] {
            let order = transmute::<[u32; 8], __m256i>(FRONT[usize::from(chosen & 15)]);
            transmute::<__m256i, [u64; 4]>(_mm256_permutevar8x32_epi32(half, order))
        }
    }
}

impl Kernel for Avx2 {
    type Lanes = Pair;
    type Mask = Pair;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found each of these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn count_ones(self, a: Pair) -> Pair {
        [self.count_half(a[0]), self.count_half(a[1])]
    }

    #[inline(always)]
    fn spread(self, mask: Pair) -> Pair {
        mask
    }

    #[inline(always)]
    fn write_chosen(self, lanes: Pair, chosen: u8, to: &mut [MaybeUninit<u64>; 8]) {
        let middle = (chosen & 15).count_ones() as usize;
        to[..4].copy_from_slice(&self.compress_half(lanes[0], chosen).map(MaybeUninit::new));
        let upper = self.compress_half(lanes[1], chosen >> 4).map(MaybeUninit::new);
        to[middle..middle + 4].copy_from_slice(&upper);
    }

    #[inline(always)]
    fn squeeze(self, squeeze: Squeeze) {
        if self.has_quick_pext {
            squeeze.word_by_word(
                #[inline(always)]
                |word, positions| self.extract(word, positions),
            );
        } else {
            squeeze.in_stages(self);
        }
    }

    intrinsics! {
        fn splat(word: u64) -> Pair { [_mm256_set1_epi64x(word as i64); 2] }
        fn load(block: &Block) -> Pair { transmute::<Block, Pair>(*block) }
        fn store(lanes: Pair) -> Block { transmute::<Pair, Block>(lanes) }
        fn and(a: Pair, b: Pair) -> Pair { both!(_mm256_and_si256(a, b)) }
        fn or(a: Pair, b: Pair) -> Pair { both!(_mm256_or_si256(a, b)) }
        fn without(a: Pair, b: Pair) -> Pair { both!(_mm256_andnot_si256(b, a)) }
        fn add(a: Pair, b: Pair) -> Pair { both!(_mm256_add_epi64(a, b)) }
        fn shift_left(a: Pair, places: u32) -> Pair {
            let places = [_mm256_set1_epi64x(places.into()); 2];
            both!(_mm256_sllv_epi64(a, places))
        }
        fn shift_right(a: Pair, places: u32) -> Pair {
            let places = [_mm256_set1_epi64x(places.into()); 2];
            both!(_mm256_srlv_epi64(a, places))
        }
        fn equal(a: Pair, b: Pair) -> Pair { both!(_mm256_cmpeq_epi64(a, b)) }
        fn greater(a: Pair, b: Pair) -> Pair { both!(_mm256_cmpgt_epi64(a, b)) }
        fn select(mask: Pair, chosen: Pair, other: Pair) -> Pair {
            both!(_mm256_blendv_epi8(other, chosen, mask))
        }
        fn bits(mask: Pair) -> u8 {
            let words = both!(_mm256_castsi256_pd(mask));
            let [low, high] = both!(_mm256_movemask_pd(words));
            (low | high << 4) as u8
        }
    }
}
