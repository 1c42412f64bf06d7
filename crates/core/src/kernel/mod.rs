//! Operations on eight words at once, for each kind of processor.
//!
//! The search is written once against [`Kernel`] and compiled for each implementation. A value of
//! an x86 kernel's type can only be had from its `detect`, so holding one proves that the
//! processor has its instructions. All of the crate's `unsafe` is in this module.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod choice;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod squeeze;
#[cfg(test)]
mod tests;

use std::mem::MaybeUninit;

pub(crate) use choice::AnyKernel;
pub use choice::kernel_name;
pub(crate) use squeeze::Squeeze;

pub(crate) const LANES: usize = 8;
pub(crate) type Block = [u64; LANES];

pub(crate) trait Kernel: Copy + Send + Sync + 'static {
    /// Eight words.
    type Lanes: Copy;
    /// A choice among the eight lanes.
    type Mask: Copy;

    /// Calls `work` with this kernel's instructions enabled. They reach only code that is inlined,
    /// which is why the search marks its functions `inline(always)`. Where that is forgotten, each
    /// instruction becomes a call, and `.ci/check-inlining` fails.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, word: u64) -> Self::Lanes;
    fn load(self, block: &Block) -> Self::Lanes;
    fn store(self, lanes: Self::Lanes) -> Block;
    fn and(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn or(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// The bits of `a` that `b` lacks.
    fn without(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// Wraps on overflow.
    fn add(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// `places` is below 64.
    fn shift_left(self, a: Self::Lanes, places: u32) -> Self::Lanes;
    /// `places` is below 64.
    fn shift_right(self, a: Self::Lanes, places: u32) -> Self::Lanes;
    fn count_ones(self, a: Self::Lanes) -> Self::Lanes;
    fn equal(self, a: Self::Lanes, b: Self::Lanes) -> Self::Mask;
    /// For values below 2^63.
    fn greater(self, a: Self::Lanes, b: Self::Lanes) -> Self::Mask;
    fn select(self, mask: Self::Mask, chosen: Self::Lanes, other: Self::Lanes) -> Self::Lanes;
    /// All ones in the chosen lanes, and zero in the others.
    fn spread(self, mask: Self::Mask) -> Self::Lanes;
    /// Bit `i` tells whether lane `i` is chosen.
    fn bits(self, mask: Self::Mask) -> u8;
    /// Writes the chosen lanes to the front of `to`, in order. The rest is unspecified.
    fn write_chosen(self, lanes: Self::Lanes, chosen: u8, to: &mut [MaybeUninit<u64>; LANES]);

    #[inline(always)]
    fn squeeze(self, squeeze: Squeeze) {
        squeeze.in_stages(self);
    }

    #[inline(always)]
    fn is_zero(self, a: Self::Lanes) -> Self::Mask {
        self.equal(a, self.splat(0))
    }

    /// All ones in the lanes that share no bit with `word`, and zero in the others.
    #[inline(always)]
    fn lacking(self, word: u64, lanes: Self::Lanes) -> Self::Lanes {
        self.spread(self.is_zero(self.and(self.splat(word), lanes)))
    }

    /// How many of each lane's bits are in `mask`.
    #[inline(always)]
    fn count_within(self, block: &Block, mask: u64) -> Self::Lanes {
        self.count_ones(self.and(self.load(block), self.splat(mask)))
    }

    /// For values below 2^63.
    #[inline(always)]
    fn max(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
        self.select(self.greater(a, b), a, b)
    }

    /// The greatest lane, for values below 2^63.
    #[inline(always)]
    fn greatest(self, lanes: Self::Lanes) -> u64 {
        self.store(lanes).into_iter().fold(0, u64::max)
    }

    /// The bits that any lane has.
    #[inline(always)]
    fn union(self, lanes: Self::Lanes) -> u64 {
        self.store(lanes).into_iter().fold(0, |all, lane| all | lane)
    }

    /// Writes the chosen lanes to the front of `to`, and may overwrite the rest of a block.
    #[inline(always)]
    fn put(self, to: &mut [u64], lanes: Self::Lanes, chosen: u8) {
        let to: &mut Block = to.first_chunk_mut().expect("there is room for a block");
        // SAFETY: the two types have one layout, and `write_chosen` writes only initialised words.
        self.write_chosen(lanes, chosen, unsafe { &mut *std::ptr::from_mut(to).cast() });
    }

    /// Appends the chosen lanes, without a branch on which they are.
    #[inline(always)]
    fn append(self, list: &mut Vec<u64>, lanes: Self::Lanes, chosen: u8) {
        list.reserve(LANES);
        let len = list.len();
        // SAFETY: room for a whole block was just reserved, and the new length covers only the
        // words that `write_chosen` initialises.
        unsafe {
            self.write_chosen(lanes, chosen, &mut *list.as_mut_ptr().add(len).cast());
            list.set_len(len + chosen.count_ones() as usize);
        }
    }
}

/// Asks for a value that will be read soon to be brought into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch has no effect but on timing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every ARM64 processor has this instruction, and it has no effect but on timing.
    unsafe {
        let address = std::ptr::from_ref(value);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}

/// Evaluates `$work` with `$kernel` bound to the concrete kernel, and its instructions enabled.
macro_rules! with_kernel {
    ($any:expr, |$kernel:ident| $work:expr) => {{
        use $crate::kernel::{AnyKernel, Kernel};
        match $any {
            #[cfg(target_arch = "x86_64")]
            AnyKernel::Avx512($kernel) => $kernel.run(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            AnyKernel::Avx2($kernel) => $kernel.run(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "aarch64")]
            AnyKernel::Neon($kernel) => $kernel.run(
                #[inline(always)]
                || $work,
            ),
            AnyKernel::Portable($kernel) => $kernel.run(
                #[inline(always)]
                || $work,
            ),
        }
    }};
}
pub(crate) use with_kernel;

/// Defines kernel methods whose bodies call intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: `self` proves that the processor has these instructions. The bodies use no
            // raw pointers, and transmute only between plain words of equal size.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use intrinsics;
