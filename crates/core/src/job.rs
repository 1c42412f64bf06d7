//! One run of a computation: its threads, its budgets, and why it stopped.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::kernel::AnyKernel;
use crate::threshold::Threshold;
use crate::{Error, Result};

const WORTH_THREADS: Threshold<usize> = Threshold { shipped: 500_000, small: 0 };

/// How far a computation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The concepts found so far in this pass. `top` and `limit` can take a pass of their own.
    pub concepts: u64,
    /// The objects inserted so far, when AddAtom is at work.
    pub objects: Option<u64>,
}

pub(crate) type Hook<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// What a computation may use.
#[derive(Clone, Copy)]
pub(crate) struct Resources<'a> {
    pub kernel: AnyKernel,
    /// Zero means one for each core.
    pub threads: usize,
    pub concepts: u64,
    pub bytes: u64,
    pub hook: Option<Hook<'a>>,
}

pub(crate) struct Job<'a> {
    pub kernel: AnyKernel,
    resources: Resources<'a>,
    threads: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
    concepts: AtomicU64,
    bytes: AtomicU64,
    error: OnceLock<Error>,
}

impl<'a> Job<'a> {
    pub fn new(resources: Resources<'a>) -> Self {
        Self {
            kernel: resources.kernel,
            resources,
            threads: OnceLock::new(),
            pool: OnceLock::new(),
            concepts: 0.into(),
            bytes: 0.into(),
            error: OnceLock::new(),
        }
    }

    pub fn threads(&self) -> usize {
        *self.threads.get_or_init(|| match self.resources.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        })
    }

    /// This job's thread pool, unless the threads cannot be started.
    pub fn pool(&self) -> Option<&ThreadPool> {
        let pool = self.pool.get_or_init(|| {
            let pool = ThreadPoolBuilder::new().num_threads(self.threads()).build();
            pool.map_err(|cause| self.stop(Error::Threads(cause.to_string()))).ok()
        });
        pool.as_ref()
    }

    /// Runs `work` in that pool.
    pub fn in_parallel<R: Send>(&self, work: impl FnOnce() -> R + Send) -> Option<R> {
        Some(self.pool()?.install(work))
    }

    /// Whether the job was large enough to start threads.
    pub fn has_threads(&self) -> bool {
        self.pool.get().is_some()
    }

    /// Maps the parts in order while the job runs: in parallel if `work`, in rough nanoseconds, is
    /// worth starting threads for.
    pub fn map<T: Send, R: Send>(
        &self,
        parts: Vec<T>,
        work: usize,
        map: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        let map = |part| self.found(0, 0).then(|| map(part));
        if self.threads() > 1 && (work > WORTH_THREADS.get() || self.has_threads()) {
            self.in_parallel(|| parts.into_par_iter().with_max_len(1).filter_map(map).collect())
                .unwrap_or_default()
        } else {
            parts.into_iter().filter_map(map).collect()
        }
    }

    /// [`Job::map`] for parts of which each is worth a thread. A single one is mapped in any case.
    pub fn share_out<T: Send, R: Send>(
        &self,
        parts: impl ExactSizeIterator<Item = T>,
        map: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        match parts.len() {
            1 => parts.map(map).collect(),
            _ => self.map(parts.collect(), usize::MAX, map),
        }
    }

    /// Counts more memory, to be checked at the next report.
    #[inline]
    pub fn spend(&self, bytes: u64) {
        self.bytes.fetch_add(bytes, Relaxed);
    }

    /// Stops now if this much more memory would be too much.
    pub fn foresee(&self, bytes: u64) {
        if self.bytes.load(Relaxed).saturating_add(bytes) > self.resources.bytes {
            self.stop(Error::OutOfMemory { bytes: self.resources.bytes });
        }
    }

    /// Counts more concepts and their memory, and tells whether to go on.
    pub fn found(&self, concepts: u64, bytes: u64) -> bool {
        let concepts = self.concepts.fetch_add(concepts, Relaxed) + concepts;
        let bytes = self.bytes.fetch_add(bytes, Relaxed) + bytes;
        self.report(Progress { concepts, objects: None }, bytes)
    }

    /// Checks the budgets, calls the hook, and tells whether to go on.
    pub fn report(&self, progress: Progress, bytes: u64) -> bool {
        let Resources { concepts: limit, bytes: budget, hook, .. } = self.resources;
        if progress.concepts > limit {
            self.stop(Error::TooManyConcepts { limit });
        } else if bytes > budget {
            self.stop(Error::OutOfMemory { bytes: budget });
        } else if self.is_running() && hook.is_some_and(|hook| hook(progress).is_break()) {
            self.stop(Error::Cancelled);
        }
        self.is_running()
    }

    fn stop(&self, error: Error) {
        self.error.get_or_init(|| error);
    }

    pub fn is_running(&self) -> bool {
        self.error.get().is_none()
    }

    /// The number of concepts found, or the reason for stopping early.
    pub fn outcome(&self) -> Result<u64> {
        self.error.get().cloned().map_or(Ok(self.concepts.load(Relaxed)), Err)
    }
}
