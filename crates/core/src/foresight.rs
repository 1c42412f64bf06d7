//! Refuses a search that is bound to pass its limit, long before it has come that far.
//!
//! Counting is quicker than any other search and takes no memory. So a search that has come some
//! way stops to count. It does so early if counting turns out to be far quicker, as in dense data.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::job::Resources;
use crate::{Context, Error, Miner, Progress, Result};

/// The early count is tried this many times sooner than the one that is always made.
const SOONER: u64 = 4;

/// It goes on while it finds this many times the search's concepts in each slice of work.
const QUICKER: u64 = 8;

/// Its first slices make large tables, and are not judged.
const GRACE: u64 = 16;

impl Miner<'_> {
    /// Runs a search that calls its hook once a slice. Past `after` concepts, it stops to count.
    pub(crate) fn with_foresight<T>(
        &self,
        context: &Context,
        min_support: u32,
        after: u64,
        resources: Resources,
        search: impl FnOnce(Resources) -> Result<T>,
    ) -> Result<T> {
        let go_on = |progress| resources.hook.map_or(ControlFlow::Continue(()), |it| it(progress));
        // Gives `None` if it finds fewer than so many concepts a slice.
        let count = |least: u64| {
            let (slices, gave_up) = (AtomicU64::new(0), AtomicBool::new(false));
            let hook = |progress: Progress| {
                if progress.concepts < least * slices.fetch_add(1, Relaxed).saturating_sub(GRACE) {
                    gave_up.store(true, Relaxed);
                    return ControlFlow::Break(());
                }
                go_on(progress)
            };
            let count =
                || self.on_progress(&hook).count_from(context, min_support, resources.concepts);
            // On a thread of its own: a worker that waited for another pool would take on other
            // tasks meanwhile, and come here again.
            let counted = std::thread::scope(|scope| scope.spawn(count).join());
            let counted = counted.expect("counting does not panic");
            (!gave_up.into_inner() || counted != Err(Error::Cancelled)).then_some(counted)
        };
        let (slices, early, late) = (AtomicU64::new(0), OnceLock::new(), OnceLock::new());
        let hook = |progress: Progress| {
            let slices = 1 + slices.fetch_add(1, Relaxed);
            if progress.concepts > after / SOONER {
                let mut counted = early.get_or_init(|| count(QUICKER * progress.concepts / slices));
                if counted.is_none() && progress.concepts > after {
                    counted = late.get_or_init(|| count(0));
                }
                if let Some(Err(_)) = counted {
                    return ControlFlow::Break(());
                }
            }
            go_on(progress)
        };
        let found = search(Resources { hook: Some(&hook), ..resources });
        early.into_inner().flatten().or(late.into_inner().flatten()).transpose().and(found)
    }
}
