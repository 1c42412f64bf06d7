//! Which kernel runs: the fastest that the processor has, unless `CONCEPTA_KERNEL` names another.

use std::sync::LazyLock;

#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};
use crate::{Error, Result};

static CHOSEN: LazyLock<Result<AnyKernel>> = LazyLock::new(|| {
    let name = std::env::var_os("CONCEPTA_KERNEL").unwrap_or_default();
    AnyKernel::named(&name.to_string_lossy())
});

/// The name of the kernel, or set of vector instructions, that this process searches with: `avx512`,
/// `avx2`, `neon` or `portable`. All give the same results.
///
/// It is the fastest that the processor has, unless the environment variable `CONCEPTA_KERNEL` names
/// another.
///
/// # Errors
/// If that variable names no kernel that this processor has. Searches then use the fastest.
pub fn kernel_name() -> Result<&'static str> {
    CHOSEN.clone().map(AnyKernel::name)
}

/// A kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AnyKernel {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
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
            #[cfg(all(target_arch = "x86_64", test))]
            Avx2::detect().map(|kernel| Self::Avx2(kernel.without_pext())),
            #[cfg(target_arch = "aarch64")]
            Some(Self::Neon(Neon)),
            Some(Self::Portable(Portable)),
        ];
        kernels.into_iter().flatten()
    }

    /// The kernel of this process.
    pub fn chosen() -> Self {
        let fastest = || Self::available().next().unwrap_or(Self::Portable(Portable));
        CHOSEN.as_ref().map_or_else(|_| fastest(), |&kernel| kernel)
    }

    /// An empty name stands for the fastest.
    pub(super) fn named(name: &str) -> Result<Self> {
        Self::available().find(|kernel| name.is_empty() || kernel.name() == name).ok_or_else(|| {
            let available = Self::available().map(Self::name).collect();
            Error::UnknownKernel { name: name.to_owned(), available }
        })
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            Self::Portable(_) => "portable",
        }
    }
}
