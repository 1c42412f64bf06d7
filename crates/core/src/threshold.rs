//! The sizes at which an algorithm changes its method, such as from one thread to many.
//!
//! An oracle can only check small contexts, which seldom reach the shipped values. So each
//! threshold also has a small value, which the environment variable `CONCEPTA_THRESHOLDS=small`
//! selects for a whole process. The tests run once with each set.

use std::sync::LazyLock;

static ARE_SMALL: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("CONCEPTA_THRESHOLDS").is_some_and(|set| set == "small"));

/// A size at which an algorithm changes its method.
#[derive(Clone, Copy, Debug)]
pub struct Threshold<T> {
    /// The value that is quickest on real data.
    pub shipped: T,
    /// A value that the contexts of the tests lie on both sides of.
    pub small: T,
}

impl<T> Threshold<T> {
    /// The value in force.
    #[inline(always)]
    pub fn get(self) -> T {
        if *ARE_SMALL { self.small } else { self.shipped }
    }
}
