//! The way from a context to its concepts.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use crate::dual::Dual;
use crate::edit::Compression;
use crate::job::{Job, Resources};
use crate::kernel::AnyKernel;
use crate::search::{Count, Root, Supports, Tags, search};
use crate::threshold::Threshold;
use crate::{AttributeId, Context, Lattice, MinSupport, Progress, Result, Size};

/// The most concepts that a lattice may have unless [`Miner::limit`] says otherwise.
pub const DEFAULT_LIMIT: u64 = 10_000_000;

/// A search never stops to count before it has this many concepts.
const FORESIGHT: Threshold<u64> = Threshold { shipped: 1_000_000, small: 50 };

/// How a lattice is built. The result is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// Whichever suits the data.
    #[default]
    Auto,
    /// A search over the whole context, on all threads.
    Batch,
    /// One object after another, on one thread.
    AddAtom,
}

/// Finds a context's concepts: as a lattice, as a stream, or just their number.
///
/// ```
/// use concepta_core::{Context, Miner};
///
/// let context = Context::from_rows([("p", vec!["a", "b"]), ("q", vec!["b"])]);
/// assert_eq!(Miner::new().count(&context)?, 2);
/// assert_eq!(Miner::new().min_support(2).lattice(context)?.len(), 1);
/// # Ok::<(), concepta_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Miner<'a> {
    pub(crate) algorithm: Algorithm,
    pub(crate) size: Size,
    limit: Option<u64>,
    pub(crate) resources: Resources<'a>,
}

impl Default for Miner<'_> {
    fn default() -> Self {
        let kernel = AnyKernel::chosen();
        Self {
            algorithm: Algorithm::Auto,
            size: Size::default(),
            limit: None,
            resources: Resources {
                kernel,
                threads: 0,
                concepts: u64::MAX,
                bytes: u64::MAX,
                hook: None,
            },
        }
    }
}

impl<'a> Miner<'a> {
    /// Finds all concepts, on all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses how [`Miner::lattice`] works.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Keeps only the concepts with at least this support. The others are never searched.
    pub fn min_support(mut self, min_support: impl Into<MinSupport>) -> Self {
        self.size.min_support = min_support.into();
        self
    }

    /// Keeps the largest iceberg of at most `count` concepts: ties are in or out together.
    pub fn top(mut self, count: u64) -> Self {
        self.size.top = Some(count);
        self
    }

    /// Sets both `min_support` and `top`.
    pub fn size(self, size: Size) -> Self {
        Self { size, ..self }
    }

    /// Fails on more than this many concepts. A lattice has [`DEFAULT_LIMIT`] by default; counting
    /// and streaming have none.
    pub fn limit(self, concepts: u64) -> Self {
        Self { limit: Some(concepts), ..self }
    }

    /// Fails before a lattice needs more than about this much memory.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.resources.bytes = bytes;
        self
    }

    /// Uses at most this many threads. Zero, the default, means one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.threads = threads;
        self
    }

    /// Calls `hook` many times a second, from any thread. If it breaks, the work stops with
    /// [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn on_progress(mut self, hook: &'a (impl Fn(Progress) -> ControlFlow<()> + Sync)) -> Self {
        self.resources.hook = Some(hook);
        self
    }

    #[cfg(test)]
    pub(crate) fn kernel(mut self, kernel: AnyKernel) -> Self {
        self.resources.kernel = kernel;
        self
    }

    /// Builds the lattice, with its edges and supports.
    pub fn lattice(&self, context: impl Into<Arc<Context>>) -> Result<Lattice> {
        let context = context.into();
        let resources = self.lattice_resources();
        let min_support = self.threshold(&context)?;
        let mut lattice = match self.algorithm {
            Algorithm::AddAtom => Lattice::by_insertion(context, min_support, resources)?,
            Algorithm::Auto | Algorithm::Batch
                if let Some(dual) = Dual::if_quicker(&context, min_support) =>
            {
                let lattice = self.search_with_foresight(dual.context.clone(), 0, resources)?;
                dual.lattice(context, lattice, resources)?
            }
            Algorithm::Auto | Algorithm::Batch => {
                self.search_with_foresight(context, min_support, resources)?
            }
        };
        lattice.compression = Compression::by_size(self.size, min_support);
        Ok(lattice)
    }

    /// Counts the concepts, in memory independent of their number.
    pub fn count(&self, context: &Context) -> Result<u64> {
        let limit = self.limit.unwrap_or(u64::MAX);
        self.count_from(context, self.threshold(context)?, limit)
    }

    /// Calls `visit` with each concept's intent, rising, and support, until it breaks.
    ///
    /// The search runs on all threads, but the calls come on this one, in an order that the context alone decides. Memory is
    /// independent of the number of concepts. A limit is checked before the first call.
    pub fn for_each(
        &self,
        context: &Context,
        mut visit: impl FnMut(&[AttributeId], u32) -> ControlFlow<()>,
    ) -> Result<()> {
        self.visit_all(context, &mut visit)
    }

    /// [`Miner::threshold`], after a count if there is a limit to keep.
    pub(crate) fn checked_threshold(&self, context: &Context) -> Result<u32> {
        let min_support = self.threshold(context)?;
        if let Some(limit) = self.limit {
            self.count_from(context, min_support, limit)?;
        }
        Ok(min_support)
    }

    /// Checks a lattice that edits have grown against this miner's limits, and calls the hook. There
    /// must be memory for one more edit, which can double it.
    pub fn check(&self, lattice: &Lattice) -> Result<()> {
        let job = Job::new(self.lattice_resources());
        lattice.report(&job, None);
        job.outcome().map(drop)
    }

    pub(crate) fn lattice_resources(&self) -> Resources<'a> {
        // Concept ids have 32 bits, and a few are set aside.
        let concepts = self.limit.unwrap_or(DEFAULT_LIMIT).min(u64::from(u32::MAX / 2));
        Resources { concepts, ..self.resources }
    }

    fn search_with_foresight(
        &self,
        context: Arc<Context>,
        min_support: u32,
        resources: Resources,
    ) -> Result<Lattice> {
        let after = FORESIGHT.get().max(resources.concepts / 4);
        self.with_foresight(&context, min_support, after, resources, |resources| {
            Lattice::by_search(context.clone(), min_support, resources)
        })
    }

    pub(crate) fn count_from(
        &self,
        context: &Context,
        min_support: u32,
        limit: u64,
    ) -> Result<u64> {
        let job = Job::new(Resources { concepts: limit, ..self.resources });
        let dual = Dual::if_quicker(context, min_support);
        let context = dual.as_ref().map_or(context, |dual| &dual.context);
        let root = Root::new(context, Tags::new(context.attribute_count(), 0));
        search(&job, &root, || Count { min_support });
        job.outcome()
    }

    /// The least support that `min_support` and `top` let through. With `top`, it takes a search.
    pub fn threshold(&self, context: &Context) -> Result<u32> {
        let least = self.size.min_support.of(context.object_count());
        let Some(most) = self.size.top else { return Ok(least) };
        let (job, shared) = (Job::new(self.resources), AtomicU32::new(least));
        let root = Root::new(context, Tags::new(context.attribute_count(), 0));
        let sinks = search(&job, &root, || Supports::new(most, &shared));
        job.outcome()?;
        Ok(Supports::threshold(most, &shared, sinks))
    }
}
