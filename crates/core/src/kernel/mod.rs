//! Operations on eight words at once, for each kind of processor.
//!
//! The search is written once against [`Kernel`] and compiled for each implementation. A value of
//! a vector kernel's type can only be had from its `detect`, so holding one proves that the
//! processor has its instructions. All of the crate's `unsafe` is in this module.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
#[cfg(test)]
mod tests;

use std::mem::MaybeUninit;
use std::sync::OnceLock;

pub(crate) use portable::Portable;
#[cfg(target_arch = "x86_64")]
pub(crate) use {avx2::Avx2, avx512::Avx512};

pub(crate) const LANES: usize = 8;
pub(crate) type Block = [u64; LANES];

pub(crate) trait Kernel: Copy + Send + Sync + 'static {
    /// Eight words.
    type Lanes: Copy;
    /// A choice among the eight lanes.
    type Mask: Copy;
    /// A word's bit positions, prepared for [`Kernel::squeeze`].
    type Squeezer: Copy;

    /// Calls `work` with this kernel's instructions enabled. They reach only code that is inlined,
    /// which is why the search marks its functions `inline(always)`.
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
    fn count_ones(self, a: Self::Lanes) -> Self::Lanes;
    fn equal(self, a: Self::Lanes, b: Self::Lanes) -> Self::Mask;
    /// For values below 2^63.
    fn greater(self, a: Self::Lanes, b: Self::Lanes) -> Self::Mask;
    fn select(self, mask: Self::Mask, chosen: Self::Lanes, other: Self::Lanes) -> Self::Lanes;
    /// Bit `i` tells whether lane `i` is chosen.
    fn bits(self, mask: Self::Mask) -> u8;
    /// Writes the chosen lanes to the front of `to`, in order. The rest is unspecified.
    fn write_chosen(self, lanes: Self::Lanes, chosen: u8, to: &mut [MaybeUninit<u64>; LANES]);
    fn squeezer(self, positions: u64) -> Self::Squeezer;
    /// Gathers the word's bits at the prepared positions into its low end.
    fn squeeze(self, word: u64, squeezer: &Self::Squeezer) -> u64;

    #[inline(always)]
    fn is_zero(self, a: Self::Lanes) -> Self::Mask {
        self.equal(a, self.splat(0))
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

    /// All ones in the chosen lanes, and zero in the others.
    #[inline(always)]
    fn lanes_of(self, chosen: u8) -> Self::Lanes {
        let own = self.and(self.splat(chosen.into()), self.load(&[1, 2, 4, 8, 16, 32, 64, 128]));
        self.select(self.is_zero(own), self.splat(0), self.splat(u64::MAX))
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
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// A kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AnyKernel {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    Portable(Portable),
}

impl AnyKernel {
    /// The kernels that this processor can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kernels = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            Some(Self::Portable(Portable)),
        ];
        kernels.into_iter().flatten()
    }

    pub fn fastest() -> Self {
        static FASTEST: OnceLock<AnyKernel> = OnceLock::new();
        let is_quick = |kernel: &Self| match kernel {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(kernel) => !kernel.is_slow(),
            _ => true,
        };
        *FASTEST
            .get_or_init(|| Self::available().find(is_quick).unwrap_or(Self::Portable(Portable)))
    }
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
            AnyKernel::Portable($kernel) => $kernel.run(
                #[inline(always)]
                || $work,
            ),
        }
    }};
}
pub(crate) use with_kernel;

/// Defines kernel methods whose bodies call intrinsics.
#[cfg(target_arch = "x86_64")]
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
#[cfg(target_arch = "x86_64")]
use intrinsics;
