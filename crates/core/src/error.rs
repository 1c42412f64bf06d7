//! Why a computation stopped without a result.

/// Why a computation stopped without a result. No result is ever cut short.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The lattice has more concepts than [`Miner::limit`](crate::Miner::limit) allows.
    #[error("the lattice has more than {limit} concepts")]
    TooManyConcepts {
        /// The limit in force.
        limit: u64,
    },
    /// The lattice needs more memory than [`Miner::memory`](crate::Miner::memory) allows.
    #[error("the lattice needs more than the {} MB of memory available", bytes / 1_000_000)]
    OutOfMemory {
        /// The budget in force.
        bytes: u64,
    },
    /// A merge cannot tell which of several objects with one name another table means.
    #[error("several objects of one table are named {name:?}, and another table has that name too")]
    AmbiguousName {
        /// The name.
        name: String,
    },
    /// What was given to [`Lattice::restore`](crate::Lattice::restore) is not a lattice.
    #[error("the saved concepts do not fit together: {0}")]
    Inconsistent(&'static str),
    /// A [`Summary`](crate::Summary) would count more objects than a context can have.
    #[error("there are more than {limit} objects")]
    TooManyObjects {
        /// The most that there can be.
        limit: u64,
    },
    /// What was given to [`Summary::from_bytes`](crate::Summary::from_bytes) is not a summary.
    #[error("not a summary: {0}")]
    NotASummary(&'static str),
    /// A search cannot be cut into shares, or a [`Share`](crate::Share) cannot be read or run.
    #[error("cannot share the search: {0}")]
    Unshareable(&'static str),
    /// The environment variable `CONCEPTA_KERNEL` names no [kernel](crate::kernel_name) of this processor.
    #[error("CONCEPTA_KERNEL is {name:?}, but this processor's kernels are: {}", available.join(", "))]
    UnknownKernel {
        /// The variable's value.
        name: String,
        /// The kernels that the processor has, fastest first.
        available: Vec<&'static str>,
    },
    /// The progress hook asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// The system would not start the worker threads.
    #[error("cannot start the worker threads: {0}")]
    Threads(String),
}

/// The result of a computation that can stop early.
pub type Result<T> = std::result::Result<T, Error>;
