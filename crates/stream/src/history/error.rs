//! Why history could not be recorded or read.

/// Why history could not be recorded or read. The messages follow the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HistoryError {
    /// The file could not be read or written.
    #[error(transparent)]
    Store(#[from] concepta_store::Error),
    /// A store was opened with other [`Settings`](crate::Settings) than it was made with.
    #[error("it was made with {stored}, not {given}")]
    Mismatch {
        /// The setting that it has, in words.
        stored: String,
        /// The one that was asked for.
        given: String,
    },
    /// Something needs times, and the events have none.
    #[error("its events have no times")]
    NoTimes,
    /// Something needs entities and buckets, and the events are in this other model.
    #[error("it has {0}, not the temporal one")]
    NotTemporal(crate::Model),
    /// A column is scaled as `entity`, and the rest of the temporal model is missing.
    #[error("the scales name an entity, which needs --entity, --time and --bucket")]
    NoBucket,
    /// Histories cannot be merged, for this reason.
    #[error("{0}")]
    Unmergeable(String),
    /// The ranges have more objects than a context can hold.
    #[error(
        "the ranges have over {} objects, which is more than a context holds",
        super::MOST_OBJECTS
    )]
    TooManyObjects,
    /// The context of the ranges needs more than the bytes that it was allowed.
    #[error(
        "the objects of the ranges need more than the {} MB of memory available; choose a shorter range",
        .0 / 1_000_000
    )]
    OutOfMemory(u64),
    /// The flag given to [`History::stop_on`](crate::History::stop_on) was set.
    #[error("cancelled")]
    Cancelled,
    /// Encoded events were damaged on their way to a store, or made for another model.
    #[error("it was sent events that are damaged, or were encoded for another store")]
    BadParcel,
    /// A recorder was used after a failure.
    #[error("an earlier write failed; the store is as it was at the last commit")]
    Stopped,
}

pub(super) type Result<T, E = HistoryError> = std::result::Result<T, E>;

pub(super) fn damaged(fault: &str) -> HistoryError {
    concepta_store::Error::Damaged(fault.into()).into()
}

/// Checks something about a record that passed its checksum, and so can fail only by design.
pub(super) fn ensure(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged("the values of a record do not fit together")) }
}
